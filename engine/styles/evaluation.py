"""How well a style predicts text that it was not trained on."""

import heapq
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from engine import work
from engine.english import text
from engine.errors import InputError
from engine.ngram import Model

_CONTEXT_CHARACTERS = 1000


@dataclass(frozen=True, slots=True)
class Evaluation:
    """Shares are of the words tried."""

    words: int
    top1: float
    top3: float
    unknown: float
    """The share that the style has never seen."""


def evaluate(
    model: Model, suggest: Callable[[str], Sequence[str]], blocks: Iterable[str], limit: int
) -> Evaluation:
    """Ask `suggest` for up to `limit` of the text's words, each given the line before it."""
    cases = _sample(_cases(blocks), limit)
    if not cases:
        raise InputError("There are no words to predict. Give a file with lines of two words or more.")
    first = among = unknown = 0
    for done, (before, word) in enumerate(cases):
        work.report("Predicting", done, len(cases))
        suggested = [text.key(suggestion) for suggestion in suggest(before)]
        first += word in suggested[:1]
        among += word in suggested[:3]
        unknown += not model.probabilities([], [word])[0]
    return Evaluation(len(cases), first / len(cases), among / len(cases), unknown / len(cases))


def _cases(blocks: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each word that follows a space within a line, and the text before it."""
    for block in blocks:
        for line in map(str.strip, block.split("\n")):
            for word in text.words(line):
                if word.start and line[word.start - 1].isspace():
                    yield line[max(0, word.start - _CONTEXT_CHARACTERS) : word.start], text.key(word.text)


def _sample(cases: Iterable[tuple[str, str]], size: int) -> list[tuple[str, str]]:
    """An even sample, always the same one, in one pass."""
    draw = random.Random(0).random
    return heapq.nsmallest(size, cases, key=lambda _: draw())
