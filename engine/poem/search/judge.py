"""The judge: a finished line's score, by a linear model that is fitted to labelled lines of the writer.

The writer has read the request and some verse, and forgives what verse forgives. So each line is also read as
prose, where a word that is there for its rhyme, or a sentence cut short, stands out: by the quick model, and
by the writer without its adapter. With the adapter, a linear probe reads the writer's hidden state too.
`evaluation/poem/fit.py` writes the weights. Scores are scaled to nats, so that they add to the beam's.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import pairwise

import numpy as np

from engine.models.language import LanguageModel
from engine.poem.search.reader import Node, read, root
from engine.poem.search.vocabulary import Vocabulary
from engine.poem.word_classes import FUNCTION, LIGHT, stem

FULL_STOPS = (".", "?", "!")
PAUSES = (",", ";", *FULL_STOPS)
_REPETITION = 6.0
_NEAR = 28
"""Words within which a reader notices a repetition."""
_STANZA = 4

Features = dict[str, float]
Passage = tuple[str, ...]
"""Lines, of which the last is to be judged."""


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


@dataclass(frozen=True, slots=True)
class Weights:
    few_shot: Features
    adapted: Features
    probe: list[float]
    """For each channel of the adapted writer's hidden state at a line's end."""
    endings: dict[str, float]
    """Each stock rhyme's share of the writer's rhymes, by one word of it."""


class ProseReader:
    """Reads lines as the sentences of a note. Its features' names start with `name`."""

    def __init__(self, model: LanguageModel, request: str, name: str) -> None:
        self._model, self._name = model, name
        self._root = root(model, model.prefill(model.encode(f"A note about {request}:")))
        self._pauses = [model.encode(mark)[0] for mark in PAUSES]
        self._known: dict[Passage, Features] = {}
        self._latest: list[Node] = []
        """Kept so that the next passages, which mostly go on from these, are not read from their start."""

    def features(self, passages: Sequence[Passage]) -> list[Features]:
        model, new = self._model, [each for each in dict.fromkeys(passages) if each not in self._known]
        texts = [model.encode(_as_prose(passage)) for passage in new]
        self._latest = read(model, ((self._root, text) for text in texts))
        for passage, text, end in zip(new, texts, self._latest, strict=True):
            count = len(text) - len(model.encode(_as_prose(passage[:-1])))
            log_probs = [node.log_prob for node in end.path(count)]
            last = len(model.encode(" " + passage[-1].rpartition(" ")[2]))
            found = {
                "log_prob": sum(log_probs),
                "opening": sum(log_probs[:2]),
                "last_word": sum(log_probs[-last:]),
                "pause": float(np.logaddexp.reduce(end.next[self._pauses])),
                "last_entropy": end.entropy,
            }
            self._known[passage] = {f"{self._name}_{name}": value for name, value in found.items()}
        return [self._known[passage] for passage in passages]


class LineJudge:
    """Judges the lines of one poem. `adapted` is the writer, if it writes with its adapter."""

    def __init__(
        self, quick: LanguageModel, adapted: LanguageModel | None, request: str, vocabulary: Vocabulary
    ) -> None:
        self._adapted, self._vocabulary = adapted, vocabulary
        self._quick = ProseReader(quick, request, "prose")
        self._base = ProseReader(adapted, request, "base") if adapted else None

    def score(self, readings: Sequence[Reading]) -> list[float]:
        measured = self.features(readings)
        if not (self._adapted and readings):
            return [_weigh(features, fitted().few_shot) for features in measured]
        probed = self._adapted.features([each.nodes[-1].state for each in readings]) @ fitted().probe
        return [_weigh(f, fitted().adapted) + float(p) for f, p in zip(measured, probed, strict=True)]

    def screen(self, lines: Sequence[tuple[str, str]]) -> list[float]:
        """The quick model's part of each score, given the line before and the line."""
        return [_weigh(features, fitted().few_shot) for features in self._quick.features(lines)]

    def features(self, readings: Sequence[Reading]) -> list[Features]:
        quick = self._quick.features([("".join(each.before[-1:]), each.text) for each in readings])
        found = [self._read_as_verse(each) | prose for each, prose in zip(readings, quick, strict=True)]
        if self._base:
            base = self._base.features([(*_stanza(each.before), each.text) for each in readings])
            found = [features | prose for features, prose in zip(found, base, strict=True)]
        return found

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
        return {name: float(value) for name, value in found.items()}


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


def _stanza(before: Passage) -> Passage:
    """The lines of the quatrain in hand, and the one before it."""
    return before[max(len(before) // _STANZA * _STANZA - 1, 0) :]


def _as_prose(lines: Passage) -> str:
    prose = ""
    for line in filter(None, lines):
        goes_on = prose and not prose.endswith(FULL_STOPS) and not line.startswith(("I ", "I'"))
        prose += f" {line[0].lower()}{line[1:]}" if goes_on else f" {line}"
    return prose


def _weigh(features: Mapping[str, float], weights: Mapping[str, float]) -> float:
    return sum(weights.get(name, 0) * value for name, value in features.items())


@cache
def fitted() -> Weights:
    return Weights(**json.loads((files("engine.poem") / "data" / "judge.json").read_bytes()))
