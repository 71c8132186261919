"""The judge of whole poems: a few features, and a linear probe on the default writer's middle layer.

`evaluation/poem/fit_whole.py` fits it to model-labelled poems: the writer's free verse, and the poet's
quatrains with each of their endings.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from itertools import combinations
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from engine.english.frequencies import frequency
from engine.english.pronunciation import Pronunciations
from engine.poem.rules import Rules
from engine.poem.source import words
from engine.poem.word_classes import FUNCTION, stem
from engine.resources import Resources

WEIGHTS = files("engine.poem") / "data" / "whole.json"
PROBE, PROBE_TOKENS = "\n\nDoes it all make sense?", 6
"""What the writer reads after a poem, and how many tokens that adds."""
LAST_LINE_TOKENS = 10

Floats = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class Weights:
    model: str
    """The writer that they were fitted to."""
    prompts: str
    """A digest of what that writer was told."""
    features: dict[str, float]
    free: list[float]
    ending: list[float]
    """The probes: for free verse, and for a rhymed poem's last line. Both give grades from 0 to 2."""
    ending_bias: float


class Judge:
    """Get it with `resources.get(Judge)`."""

    def __init__(self, resources: Resources) -> None:
        self.weights = Weights(**json.loads(WEIGHTS.read_bytes()))
        self._sounds = resources.get(Pronunciations)

    def free(self, lines: Sequence[str], rules: Rules, states: Floats | None) -> float:
        weights = self.weights
        score = sum(weights.features.get(k, 0) * v for k, v in features(lines, rules, self._sounds).items())
        if states is not None:
            score += float(probed(states) @ weights.free)
        return score

    def ending(self, states: Floats) -> float:
        return float(probed(states) @ self.weights.ending) + self.weights.ending_bias


def features(lines: Sequence[str], rules: Rules, sounds: Pronunciations) -> dict[str, float]:
    said = words(" ".join(lines))
    content = [word for word in said if word not in FUNCTION] or said
    ends = [sound.rhyme for line in lines for word in words(line)[-1:] if (sound := sounds.get(word))]
    return {
        "debt": rules.debt(lines) / 10,
        "lines": len(lines),
        "line_words": len(said) / len(lines),
        "repeated": len(content) - len(set(map(stem, content))),
        "rarity": -fmean(np.log10(frequency(word) + 1e-8) for word in content),
        "rhymes": sum(one == other for one, other in combinations(ends, 2)),
        "similes": said.count("like"),
    }


def probed(states: Floats) -> Floats:
    """The probes' input: the writer's state over the poem, over its last line, and at the question."""
    unit = states / np.linalg.norm(states, axis=1, keepdims=True)
    poem, question = np.split(unit, [max(len(unit) - PROBE_TOKENS, 1)])
    return np.concatenate([poem.mean(axis=0), poem[-LAST_LINE_TOKENS:].mean(axis=0), question.mean(axis=0)])
