"""The judge: a logistic regression that gives the probability that a rewrite is wrong.

`evaluation/spin/fit.py` fits it to labelled candidates of the default writer: once with a linear probe on
that writer's states, and once without, for any other writer.
"""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files

import numpy as np

from engine.models.cross_encoder import CrossEncoder
from engine.resources import Resources
from engine.spin.lexicon import Words
from engine.spin.rewrite import features
from engine.spin.rewrite.features import Features, Floats

WEIGHTS = files("engine.spin") / "data" / "judge.json"


@dataclass(frozen=True, slots=True)
class Weights:
    model: str
    """The writer that they were fitted to."""
    prompts: str
    """A digest of what that writer was told."""
    plain: Features
    probed: Features
    probe: list[float]


def describe(resources: Resources, mode: str, pairs: Sequence[tuple[str, str]]) -> list[Features]:
    """The features of each text and its rewrite."""
    words = resources.get(Words)
    inferred = resources.get(CrossEncoder).classify([each for pair in pairs for each in (pair, pair[::-1])])
    return [
        {mode: 1.0} | features.lexical(*pair, words) | features.entailment(*inferred[2 * at : 2 * at + 2])
        for at, pair in enumerate(pairs)
    ]


class Judge:
    """Get it with `resources.get(Judge)`."""

    def __init__(self, _: Resources) -> None:
        self.weights = Weights(**json.loads(WEIGHTS.read_bytes()))
        self._probe = np.array(self.weights.probe, np.float32)

    def risk(self, described: Features, writer: str, states: Floats | None) -> float:
        weights = self.weights.plain
        if states is not None and writer == self.weights.model:
            weights = self.weights.probed
            described = described | {"probe": float(features.probed(states) @ self._probe)}
        score = weights["bias"] + sum(weights.get(name, 0) * value for name, value in described.items())
        return 1 / (1 + math.exp(-score))
