"""Asks the language model about the few places where the search was unsure.

It sees each such place with a word or two on either side, once for each reading. Nothing else reaches it.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from engine import work
from engine.models.language import LanguageModel
from engine.resources import Resources
from engine.segment.alphabet import Cuts, fold, with_spaces
from engine.segment.genre import Genre
from engine.segment.lexicon import Lexicon
from engine.segment.rival import Rival

WORDS_BEFORE, WORDS_AFTER = 2, 2
LONGEST_SIDE = 30
LONGEST_RIVAL = 60
MOST_RIVALS = 5
MOST_TOKENS = 5_000
"""What one request may spend, however long its text. The closest calls come first."""
DOUBTS_PER_CALL = 16


@dataclass(frozen=True, slots=True)
class _Doubt:
    rivals: list[Rival]
    readings: list[str]
    """The one in hand, then each rival's."""
    rows: list[list[int]]


class Judge:
    """Get it with `resources.get(Judge)`."""

    def __init__(self, resources: Resources) -> None:
        self._model = model = resources.get(LanguageModel)
        self._lexicon = resources.get(Lexicon)
        self._primed = cache(lambda prompt: model.prefill(model.encode(prompt)))

    def reweigh(self, text: str, cuts: Cuts, rivals: Iterable[Rival], genre: Genre) -> list[Rival]:
        """The rivals that there was time for, with the model's opinion in their costs."""
        doubts = list(self._affordable(text, cuts, rivals, genre.ending))
        weighed = []
        for done in range(0, len(doubts), DOUBTS_PER_CALL):
            if done:
                work.report("Weighing doubtful words", done, len(doubts))
            batch = doubts[done : done + DOUBTS_PER_CALL]
            rows = [row for doubt in batch for row in doubt.rows]
            scores = self._model.score(self._primed(genre.prompt), rows)
            readings = (reading for doubt in batch for reading in doubt.readings)
            costs = (
                float(np.dot(genre.shape_costs, self._shape(reading)) - score.sum())
                for reading, score in zip(readings, scores, strict=True)
            )
            for doubt in batch:
                in_hand = next(costs)
                for rival in doubt.rivals:
                    weighed.append(
                        replace(rival, cost=genre.search_weight * rival.cost + next(costs) - in_hand)
                    )
        return weighed

    def _shape(self, reading: str) -> tuple[int, int, int, int]:
        words = re.findall("[a-z']+", fold(reading))
        unknown = [word for word in words if not self._lexicon.entry(word).known]
        stray = sum(len(word) == 1 and word not in "ai'" for word in words)
        return len(words), len(unknown), sum(map(len, unknown)), stray

    def _affordable(self, text: str, cuts: Cuts, rivals: Iterable[Rival], ending: str) -> Iterator[_Doubt]:
        spent = 0
        for group in sorted(_overlapping(rivals), key=lambda group: group[0].cost):
            start, end = _window(text, cuts, group)
            close = ending if end == len(text) and text[-1].isalnum() else ""
            readings = [_reading(text, cuts, start, end, rival) for rival in (None, *group)]
            rows = [self._model.encode(f" {reading}{close}") for reading in readings]
            spent += len({tuple(row[:length]) for row in rows for length in range(1, len(row))})
            if spent > MOST_TOKENS:
                return
            yield _Doubt(group, readings, rows)


def _overlapping(rivals: Iterable[Rival]) -> Iterator[list[Rival]]:
    """The cheapest rivals for each stretch of text, in order of cost."""
    groups: list[list[Rival]] = []
    reach = 0
    for rival in sorted(rivals, key=lambda rival: rival.start):
        if rival.end - rival.start > LONGEST_RIVAL:
            continue
        if not groups or rival.start >= min(reach, groups[-1][0].start + LONGEST_RIVAL):
            groups.append([])
        groups[-1].append(rival)
        reach = max(reach, rival.end)
    return (sorted(group, key=lambda rival: rival.cost)[:MOST_RIVALS] for group in groups)


def _window(text: str, cuts: Cuts, group: Sequence[Rival]) -> tuple[int, int]:
    """The rivals' stretch, widened by whole words."""
    start, end = min(rival.start for rival in group), max(rival.end for rival in group)
    low, high = max(start - LONGEST_SIDE, 0), min(end + LONGEST_SIDE, len(text))
    edges = [low, *(at for at in range(low + 1, high) if cuts[at] or text[at - 1].isspace()), high]
    first, last = np.searchsorted(edges, [start + 1, end])
    return edges[max(first - 1 - WORDS_BEFORE, 0)], edges[min(last + WORDS_AFTER, len(edges) - 1)]


def _reading(text: str, cuts: Cuts, start: int, end: int, rival: Rival | None) -> str:
    part = cuts[start:end].copy()
    if rival:
        rival.apply(part, start)
    return " ".join(with_spaces(text[start:end], part).split())
