"""Counts the n-grams of a stream of codes, by sorting, into the tables that `Counts` reads.

The stream's positions are grouped by their first token. Each batch of groups is then sorted one token
further for each order, and each run of equal values is one n-gram. Batches are independent and fit the
processor's cache, and their results go straight to the archive, so memory holds little but the stream.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from engine import work
from engine.ngram.archive import ArchiveWriter
from engine.ngram.encoding import Codes, steps
from engine.ngram.vocabulary import EDGE_CODE

Integers = NDArray[np.int64]

_PASS = 1 << 23
"""About how many positions one pass over the stream collects."""
_BATCH = 1 << 16
_THREADS = 2


@dataclass(frozen=True, slots=True)
class _Grams:
    """The n-grams of one order and one batch."""

    children: Integers
    """How many of them extend each n-gram of the order below."""
    columns: dict[str, Codes]


def write_counts(
    writer: ArchiveWriter, part: str, codes: Codes, vocabulary_size: int, order: int, min_count: int
) -> None:
    """Write one part's tables, without the n-grams rarer than `min_count`."""
    unigrams = np.zeros(vocabulary_size, np.int64)
    for step in steps(codes[:-1]):
        unigrams += np.bincount(step, minlength=vocabulary_size)
    counter = _Counter(codes, unigrams, order, min_count)
    continuations = np.zeros(vocabulary_size, np.int64)
    written = [0] * (order - 1)
    for n in range(1, order):
        writer.append(f"{part}/{n}/children", np.zeros(1, np.uint32))
    for levels, bigram_ends in counter.batches():
        np.add.at(continuations, bigram_ends, 1)
        for n, grams in enumerate(levels, 1):
            ends = written[n - 1] + np.cumsum(grams.children)
            writer.append(f"{part}/{n}/children", ends.astype(np.uint32))
            for name, column in grams.columns.items():
                writer.append(f"{part}/{n + 1}/{name}", column)
            written[n - 1] += len(grams.columns["codes"])
    writer.append(f"{part}/1/codes", np.arange(vocabulary_size, dtype=np.uint32))
    writer.append(f"{part}/1/counts", unigrams.astype(np.uint32))
    writer.append(f"{part}/1/continuations", continuations.astype(np.uint32))


class _Counter:
    def __init__(self, codes: Codes, unigrams: Integers, order: int, min_count: int) -> None:
        self._codes = codes
        self._unigrams = unigrams
        self._before = np.append(0, np.cumsum(unigrams))
        """How many positions hold a smaller code."""
        self._bits = len(unigrams).bit_length()
        self._order = order
        self._min_count = min_count

    def batches(self) -> Iterator[tuple[list[_Grams], Integers]]:
        """Each batch's n-grams from order 2 up, and the last tokens of all its bigrams."""
        pool = ThreadPoolExecutor(_THREADS)
        try:
            for group in self._split(range(len(self._unigrams)), _PASS):
                firsts = self._split(group, _BATCH)
                cuts = [self._before[first.start] - self._before[group.start] for first in firsts[1:]]
                results = pool.map(self._count, firsts, np.split(self._positions(group), cuts))
                for first, result in zip(firsts, results, strict=True):
                    work.report("Counting n-grams", int(self._before[first.stop]), len(self._codes) - 1)
                    yield result
        finally:
            pool.shutdown(cancel_futures=True)

    def _split(self, codes: range, size: int) -> list[range]:
        """Consecutive ranges of codes, each with about `size` positions or else with a single code.

        `EDGE_CODE` is always alone.
        """
        marks = np.arange(self._before[codes.start] + size, self._before[codes.stop], size)
        holders = np.searchsorted(self._before, marks, "right") - 1
        large = holders[self._unigrams[holders] > size]
        cuts = sorted(
            {
                codes.start,
                codes.stop,
                max(codes.start, EDGE_CODE + 1),
                *holders.tolist(),
                *(large + 1).tolist(),
            }
        )
        return [range(start, stop) for start, stop in pairwise(cuts)]

    def _positions(self, group: range) -> Integers:
        """Where the group's codes stand in the stream, ordered by code."""
        found = np.empty(self._before[group.stop] - self._before[group.start], np.int64)
        offset = filled = 0
        for step in steps(self._codes[:-1]):
            places = np.flatnonzero((step >= group.start) & (step < group.stop))
            found[filled : filled + len(places)] = step[places].astype(np.int64) << 32 | places + offset
            offset, filled = offset + len(step), filled + len(places)
        found.sort()
        found &= (1 << 32) - 1
        return found

    def _count(self, firsts: range, positions: Integers) -> tuple[list[_Grams], Integers]:
        parents = len(firsts)
        nodes = np.repeat(np.arange(parents), self._unigrams[firsts.start : firsts.stop])
        levels = []
        for n in range(2, self._order + 1):
            keys = nodes << self._bits | self._codes[n - 1 :].take(positions)
            if n < self._order:
                positions = positions.take(_sort(keys))
            else:
                keys.sort()
            new = _is_new(keys)
            starts = np.flatnonzero(new)
            counts = np.diff(starts, append=len(keys))
            grams = keys.take(starts)
            last = grams & (1 << self._bits) - 1
            columns = {"codes": last, "counts": counts}
            kept = counts >= self._min_count
            if n == 2:
                bigram_ends = last
            if n < self._order:
                nodes = np.cumsum(new) - 1
                # Nothing precedes a line's start, so the n-grams that open one keep their own counts.
                opening = firsts.start == EDGE_CODE
                columns["continuations"] = (
                    counts if opening else self._continuations(nodes, positions, starts)
                )
                goes_on = np.flatnonzero((kept & (last != EDGE_CODE)).take(nodes))
                nodes, positions = nodes.take(goes_on), positions.take(goes_on)
                if self._min_count > 1:
                    nodes = (np.cumsum(kept) - 1).take(nodes)
            stored = kept if self._min_count > 1 else slice(None)
            children = np.bincount(grams[stored] >> self._bits, minlength=parents)
            narrowed = {name: column[stored].astype(np.uint32) for name, column in columns.items()}
            levels.append(_Grams(children, narrowed))
            parents = len(narrowed["codes"])
        return levels, bigram_ends

    def _continuations(self, nodes: Integers, positions: Integers, starts: Integers) -> Integers:
        """How many different tokens precede each n-gram."""
        pairs = nodes << self._bits | self._codes.take(positions - 1)
        pairs.sort()
        seen = np.cumsum(_is_new(pairs))
        return np.diff(seen.take(starts), append=seen[-1:] + 1)


def _is_new(values: Integers) -> NDArray[np.bool_]:
    new = np.ones(len(values), np.bool_)
    np.not_equal(values[1:], values[:-1], out=new[1:])
    return new


def _sort(keys: Integers) -> Integers:
    """Sort in place and return the permutation.

    Where the keys leave room, their indices ride in the low bits, which is much faster than `argsort`.
    """
    bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits > 63:
        permutation = np.argsort(keys)
        keys[:] = keys[permutation]
        return permutation
    keys <<= bits
    keys |= np.arange(len(keys))
    keys.sort()
    permutation = keys & (1 << bits) - 1
    keys >>= bits
    return permutation
