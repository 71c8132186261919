"""N-best rescoring: the language model rereads the few places where the search was unsure.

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
from engine.segment.lexicon.alphabet import Cuts, fold, with_spaces
from engine.segment.lexicon.costs import WordCosts
from engine.segment.spaces.alternative import Alternative
from engine.segment.spaces.presets import Preset, ReadingCounts

WORDS_BEFORE, WORDS_AFTER = 2, 2
MAX_SIDE = 30
MAX_ALTERNATIVE = 60
MAX_ALTERNATIVES = 5
MAX_TOKENS = 5_000
"""What one request may spend, however long its text. The closest calls come first."""
LISTS_PER_BATCH = 16


@dataclass(frozen=True, slots=True)
class _NBest:
    """The n-best list for one ambiguous stretch of text."""

    alternatives: list[Alternative]
    readings: list[str]
    """The one in hand, then each alternative's."""
    rows: list[list[int]]


class Rescorer:
    """Get it with `resources.get(Rescorer)`."""

    def __init__(self, resources: Resources) -> None:
        self._model = model = resources.get(LanguageModel)
        self._lexicon = resources.get(WordCosts)
        self._primed = cache(lambda prompt: model.prefill(model.encode(prompt)))

    def rescore(
        self, text: str, cuts: Cuts, alternatives: Iterable[Alternative], preset: Preset
    ) -> list[Alternative]:
        """The alternatives that there was time for, with the model's opinion in their costs."""
        lists = list(self._affordable(text, cuts, alternatives, preset.ending))
        weighed = []
        for done in range(0, len(lists), LISTS_PER_BATCH):
            if done:
                work.report("Weighing doubtful words", done, len(lists))
            batch = lists[done : done + LISTS_PER_BATCH]
            rows = [row for nbest in batch for row in nbest.rows]
            scores = self._model.score(self._primed(preset.prompt), rows)
            readings = (reading for nbest in batch for reading in nbest.readings)
            costs = (
                float(np.dot(preset.shape_costs, self._shape(reading)) - score.sum())
                for reading, score in zip(readings, scores, strict=True)
            )
            for nbest in batch:
                in_hand = next(costs)
                for alternative in nbest.alternatives:
                    cost = preset.search_weight * alternative.cost + next(costs) - in_hand
                    weighed.append(replace(alternative, cost=cost))
        return weighed

    def _shape(self, reading: str) -> ReadingCounts:
        words = re.findall("[a-z']+", fold(reading))
        unknown = [word for word in words if not self._lexicon.entry(word).known]
        stray = sum(len(word) == 1 and word not in "ai'" for word in words)
        return ReadingCounts(len(words), len(unknown), sum(map(len, unknown)), stray)

    def _affordable(
        self, text: str, cuts: Cuts, alternatives: Iterable[Alternative], ending: str
    ) -> Iterator[_NBest]:
        spent = 0
        for group in sorted(_overlapping(alternatives), key=lambda group: group[0].cost):
            start, end = _window(text, cuts, group)
            close = ending if end == len(text) and text[-1].isalnum() else ""
            readings = [_reading(text, cuts, start, end, alternative) for alternative in (None, *group)]
            rows = [self._model.encode(f" {reading}{close}") for reading in readings]
            spent += len({tuple(row[:length]) for row in rows for length in range(1, len(row))})
            if spent > MAX_TOKENS:
                return
            yield _NBest(group, readings, rows)


def _overlapping(alternatives: Iterable[Alternative]) -> Iterator[list[Alternative]]:
    """The cheapest alternatives for each stretch of text, in order of cost."""
    groups: list[list[Alternative]] = []
    reach = 0
    for alternative in sorted(alternatives, key=lambda alternative: alternative.start):
        if alternative.end - alternative.start > MAX_ALTERNATIVE:
            continue
        if not groups or alternative.start >= min(reach, groups[-1][0].start + MAX_ALTERNATIVE):
            groups.append([])
        groups[-1].append(alternative)
        reach = max(reach, alternative.end)
    return (sorted(group, key=lambda alternative: alternative.cost)[:MAX_ALTERNATIVES] for group in groups)


def _window(text: str, cuts: Cuts, group: Sequence[Alternative]) -> tuple[int, int]:
    """The alternatives' stretch, widened by whole words."""
    start = min(alternative.start for alternative in group)
    end = max(alternative.end for alternative in group)
    low, high = max(start - MAX_SIDE, 0), min(end + MAX_SIDE, len(text))
    edges = [low, *(at for at in range(low + 1, high) if cuts[at] or text[at - 1].isspace()), high]
    first, last = np.searchsorted(edges, [start + 1, end])
    return edges[max(first - 1 - WORDS_BEFORE, 0)], edges[min(last + WORDS_AFTER, len(edges) - 1)]


def _reading(text: str, cuts: Cuts, start: int, end: int, alternative: Alternative | None) -> str:
    part = cuts[start:end].copy()
    if alternative:
        alternative.apply(part, start)
    return " ".join(with_spaces(text[start:end], part).split())
