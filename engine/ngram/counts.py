"""The n-gram counts of one text, as a trie in sorted arrays.

Level `n` lists the n-grams in order. For each it holds the last token's code, the count, the number of
different tokens seen before it (Kneser and Ney's continuation count), and where its extensions start
in the next level. No n-gram runs across the end of a line.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from engine.ngram.archive import Archive

Column = NDArray[np.uint32]

_SLOW_TO_RANK = 200
_KEPT_RANKINGS = 32


@dataclass(frozen=True, slots=True)
class Level:
    codes: Column
    counts: Column
    continuations: Column
    """At the highest order, the counts again."""
    children: Column
    """One entry longer than the level; empty at the highest order."""


class Followers:
    """The tokens seen after one context, in order of code, and their counts."""

    __slots__ = ("_leaders", "codes", "counts", "total")

    def __init__(self, codes: Column, counts: Column) -> None:
        self.codes = codes
        self.counts = counts
        self.total = int(np.add.reduce(counts, dtype=np.uint32))
        self._leaders: dict[tuple[range, int], tuple[list[int], int]] = {}

    def leaders(self, among: range, many: int) -> tuple[list[int], int]:
        """The `many` commonest codes within `among`, and the highest count among those left out."""
        if found := self._leaders.get((among, many)):
            return found
        start = bisect_left(self.codes.data, among.start)
        stop = bisect_left(self.codes.data, among.stop, start)
        codes, counts = self.codes[start:stop], self.counts[start:stop]
        if len(codes) <= many:
            found = codes.tolist(), 0
        else:
            ranked = (~counts).argpartition(many)
            found = codes[ranked[:many]].tolist(), int(counts[ranked[many]])
        if len(codes) > _SLOW_TO_RANK:
            if len(self._leaders) >= _KEPT_RANKINGS:
                self._leaders.clear()
            self._leaders[among, many] = found
        return found

    def counts_of(self, codes: Column) -> Column:
        places = self.codes.searchsorted(codes)
        counts: Column = self.counts.take(places, mode="clip") * (
            self.codes.take(places, mode="clip") == codes
        )
        return counts


class Counts:
    def __init__(self, archive: Archive, part: str) -> None:
        self.order: int = archive.facts["order"]
        self.levels = [_level(archive, f"{part}/{n}", n == self.order) for n in range(1, self.order + 1)]
        self.followers = lru_cache(1 << 11)(self._followers)

    def extensions(self, context: Sequence[int]) -> slice:
        """Where the n-grams that add one token to `context` lie in `levels[len(context)]`."""
        if len(context) >= self.order:
            return slice(0, 0)
        start, stop = 0, len(self.levels[0].codes)
        for level, code in zip(self.levels, context, strict=False):
            codes, children = level.codes.data, level.children.data
            place = bisect_left(codes, code, start, stop)
            if place == stop or codes[place] != code:
                return slice(0, 0)
            start, stop = children[place], children[place + 1]
        return slice(start, stop)

    def _followers(self, context: tuple[int, ...], continuations: bool = False) -> Followers | None:
        """What followed `context`, by count or by continuation count; None if nothing did."""
        found = self.extensions(context)
        if found.start == found.stop:
            return None
        level = self.levels[len(context)]
        return Followers(level.codes[found], (level.continuations if continuations else level.counts)[found])

    def middles(self, left: int, right: int) -> tuple[Column, Column]:
        """The codes seen between two others, and how often. The order must be 3 or more."""
        pairs = self.extensions([left])
        starts = self.levels[1].children[pairs.start : pairs.stop + 1]
        places = np.flatnonzero(self.levels[2].codes[starts[0] : starts[-1]] == right) + starts[0]
        middles = starts.searchsorted(places.astype(np.uint32), "right") - 1
        return self.levels[1].codes[pairs][middles], self.levels[2].counts[places]

    def grams(self, n: int, places: NDArray[np.intp]) -> Column:
        """The codes of the n-grams at `places` in level `n`, one row each."""
        columns = [self.levels[n - 1].codes[places]]
        for level in reversed(self.levels[: n - 1]):
            places = level.children.searchsorted(places.astype(np.uint32), "right") - 1
            columns.append(level.codes[places])
        return np.column_stack(columns[::-1])


def _level(archive: Archive, name: str, highest: bool) -> Level:
    codes, counts = archive[f"{name}/codes"], archive[f"{name}/counts"]
    if highest:
        return Level(codes, counts, counts, codes[:0])
    return Level(codes, counts, archive[f"{name}/continuations"], archive[f"{name}/children"])
