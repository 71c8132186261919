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

Floats = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class Weights:
    model: str
    """The writer that they were fitted to."""
    prompts: str
    """A digest of what that writer was told."""
    features: dict[str, float]
    probe: list[float]
    """Its scores, like the features', are in grades from 0 to 2, but for a constant."""
    poor_ending: float
    """The score that the best of a rhymed poem's endings fails to reach one time in three."""


class Judge:
    """Get it with `resources.get(Judge)`."""

    def __init__(self, resources: Resources) -> None:
        self.weights = Weights(**json.loads(WEIGHTS.read_bytes()))
        self._sounds = resources.get(Pronunciations)

    def free(self, lines: Sequence[str], rules: Rules, states: Floats | None) -> float:
        weights = self.weights
        score = sum(weights.features.get(k, 0) * v for k, v in features(lines, rules, self._sounds).items())
        return score if states is None else score + self.sense(states)

    def sense(self, states: Floats) -> float:
        return float(probed(states) @ self.weights.probe)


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
    """The probe's input: the writer's mean state at the question. Its states within the poem tell less."""
    question = states[-PROBE_TOKENS:]
    mean: Floats = (question / np.linalg.norm(question, axis=1, keepdims=True)).mean(axis=0)
    return mean
