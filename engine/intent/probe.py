"""Two linear classifiers: one gives a message its label, and one finds the sender's own text in it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from engine.intent.features import Array, States, Word, message_features, word_features

DATA = Path(__file__).parent / "data"
NO_MODEL = "n-grams"
"""Names the probe that needs no model."""

BEFORE, OPENS, INSIDE, RESUMES, AFTER = range(5)
"""A word's part: in the request before the text, first or later in the text, first or later after it."""


@dataclass(frozen=True, slots=True)
class Probe:
    labels: list[str]
    label_weights: Array
    """A column for each label. The last row is the bias."""
    part_weights: Array
    centre: Array
    """The mean of the training messages' `States.answer`."""

    @classmethod
    def load(cls, model: str) -> "Probe | None":
        """The one that was fitted to the model of that identity."""
        if not (path := DATA / f"{model}.npz").exists():
            return None
        with np.load(path) as stored:
            arrays = (stored[name].astype(np.float32) for name in ("label_weights", "part_weights", "centre"))
            return cls(json.loads(str(stored["about"]))["labels"], *arrays)

    def save(self, model: str, fingerprint: str) -> None:
        np.savez_compressed(
            DATA / f"{model}.npz",
            about=json.dumps({"model": model, "features": fingerprint, "labels": self.labels}),
            label_weights=self.label_weights,
            part_weights=self.part_weights,
            centre=self.centre,
        )

    def odds(self, words: Sequence[Word], states: States | None) -> Array:
        return np.exp(_log_softmax(message_features(words, states), self.label_weights))

    def span(self, words: Sequence[Word], states: States | None) -> tuple[int, int, float]:
        """The likeliest run of words to be the text, which may be empty but not all, and its probability."""
        scores, count = _log_softmax(word_features(words, states), self.part_weights), len(words)
        spans = [(0, 0), *((i, j) for i in range(count) for j in range(i + 1, count + 1) if j - i < count)]
        totals = scores[np.arange(count), np.array([parts(count, *span) for span in spans])].sum(axis=1)
        return *spans[int(totals.argmax())], float(1 / np.exp(totals - totals.max()).sum())


def parts(count: int, first: int, end: int) -> list[int]:
    """The part of each of `count` words, if those from `first` up to `end` are the text."""
    if first == end:
        return [BEFORE] * count
    return ([BEFORE] * first + [OPENS] + [INSIDE] * (end - first - 1) + [RESUMES] + [AFTER] * count)[:count]


def _log_softmax(features: Array, weights: Array) -> Array:
    scores = features @ weights[:-1] + weights[-1]
    normalised: Array = scores - np.logaddexp.reduce(scores, axis=-1, keepdims=True)
    return normalised
