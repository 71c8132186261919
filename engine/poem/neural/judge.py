"""The judge: a finished line's score, by a linear model that is fitted to labelled lines of the writer.

The writer has read the request and some verse, and forgives what verse forgives. So a second model reads
each line as prose, where a word that is there for its rhyme, or a sentence cut short, stands out.
`evaluation/poem/fit.py` writes the weights. Scores are scaled to nats, so that they add to the beam's.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import pairwise
from statistics import fmean

import numpy as np

from engine.models.language import LanguageModel
from engine.poem.neural.reader import Floats, Node, read, root
from engine.poem.neural.vocabulary import Vocabulary
from engine.poem.word_classes import FUNCTION, LIGHT, stem

FULL_STOPS = (".", "?", "!")
PAUSES = (",", ";", *FULL_STOPS)
_REPETITION = 6.0
_UNEXPECTED = -12.0
_NEAR = 28
"""Words within which a reader notices a repetition."""

Features = dict[str, float]


@dataclass(frozen=True, slots=True)
class Reading:
    """A line, as the writer has read it."""

    before: tuple[str, ...]
    text: str
    mark: str
    nodes: Sequence[Node]
    """One for each token of `text`."""
    mark_log_prob: float
    """Of the line break, where there is no mark."""


class LineJudge:
    """Judges the lines of one poem. `second` is the model that reads them as prose.

    `expected` is the adapter's log-probability that each word ends a line; None where there is no adapter.
    """

    def __init__(
        self, second: LanguageModel, request: str, vocabulary: Vocabulary, expected: Floats | None
    ) -> None:
        self._second, self._vocabulary, self._expected = second, vocabulary, expected
        self._root = root(second, second.prefill(second.encode(f"A note about {request}:")))
        self._pauses = [second.encode(mark)[0] for mark in PAUSES]
        self._prose: dict[tuple[str, str], Features] = {}

    def score(self, readings: Sequence[Reading]) -> list[float]:
        return [_weigh(features) for features in self.features(readings)]

    def screen(self, lines: Sequence[tuple[str, str]]) -> list[float]:
        """The part of each score that costs the writer nothing, given the line before and the line."""
        return [_weigh(features) for features in self._read_as_prose(lines)]

    def features(self, readings: Sequence[Reading]) -> list[Features]:
        prose = self._read_as_prose([("".join(each.before[-1:]), each.text) for each in readings])
        return [self._read_as_verse(each) | second for each, second in zip(readings, prose, strict=True)]

    def _read_as_verse(self, reading: Reading) -> Features:
        log_probs = np.array([node.log_prob for node in reading.nodes])
        known = [at for at in self._vocabulary.find(reading.text) if at is not None]
        found = {
            "log_prob": log_probs.sum(),
            "opening": log_probs[:2].sum(),
            "last_entropy": reading.nodes[-1].entropy,
            "mark": reading.mark_log_prob,
            "rarity": self._vocabulary.rarity[known].sum(),
            "pauses": sum(map(reading.text.count, PAUSES)),
            "run_on": not reading.mark,
        }
        if self._expected is not None:
            found |= {
                "expected": max(self._expected[known[-1]], _UNEXPECTED),
                "words": len(known),
                "last_token": log_probs[-1],
                "least": log_probs[2:].min(initial=0),
                "entropy": fmean(node.entropy for node in reading.nodes),
            }
        return {name: float(value) for name, value in found.items()}

    def _read_as_prose(self, lines: Sequence[tuple[str, str]]) -> list[Features]:
        new = [pair for pair in dict.fromkeys(lines) if pair not in self._prose]
        texts = [self._second.encode(_as_prose(*pair)) for pair in new]
        for pair, end in zip(new, read(self._second, ((self._root, text) for text in texts)), strict=True):
            last = len(self._second.encode(" " + pair[1].rpartition(" ")[2]))
            self._prose[pair] = {
                "prose_last_word": sum(node.log_prob for node in end.path(last)),
                "prose_pause": float(np.logaddexp.reduce(end.next[self._pauses])),
            }
        return [self._prose[pair] for pair in lines]


def repetition(said: Sequence[str]) -> float:
    """What the last of these words costs, in nats, by repeating the others."""
    word, near = said[-1], said[-_NEAR - 1 : -1]
    share = 0.5 * (len(said) > 2 and (said[-2], word) in pairwise(near))
    if word not in FUNCTION:
        share += 1.0 if stem(word) in map(stem, near) else 0.4 * (stem(word) in map(stem, said[:-1]))
    elif word not in LIGHT:
        share += 0.35 * (word in near)
    elif word != "the":
        share += 0.1 * near[-10:].count(word)
    return _REPETITION * share


def _as_prose(before: str, line: str) -> str:
    if before and not before.endswith(FULL_STOPS) and not line.startswith(("I ", "I'")):
        line = line[0].lower() + line[1:]
    return f" {before} {line}" if before else f" {line}"


def _weigh(features: Mapping[str, float]) -> float:
    return sum(fitted()["weights"].get(name, 0) * value for name, value in features.items())


@cache
def fitted() -> dict[str, dict[str, float]]:
    """The features' `weights`, and each stock rhyme's share of the writer's `endings`, by one word of it."""
    tables: dict[str, dict[str, float]] = json.loads(
        (files("engine.poem") / "data" / "judge.json").read_bytes()
    )
    return tables
