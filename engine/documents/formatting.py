"""Which format an edit's new words take.

Words that replace others take their format. A formatted phrase that is deleted in one place and inserted in
another has moved, and takes its format along. Anything else is plain, unless it stands inside a phrase.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate, groupby
from typing import NamedTuple

from engine.documents.edits import TOKEN, Change, difference

MAX_MOVE = 600
"""In characters: the length of a long sentence."""
MAX_NEIGHBOURS = 12
"""How many runs or changes are searched on each side, which keeps the cost linear."""

Format = tuple[str, ...]
Span = tuple[int, int]


class Run(NamedTuple):
    """A stretch of text in one format, which lasts until the next run."""

    start: int
    format: Format | None
    """None between paragraphs."""


class Replacement(NamedTuple):
    start: int
    end: int
    fragments: list[tuple[str, int]]
    """The new text in parts, each with the offset of an old character whose format it takes."""


class Formatting:
    """A text and its runs. Neighbouring runs differ in format."""

    def __init__(self, text: str, runs: Sequence[Run]) -> None:
        self._text = text
        self._runs = runs
        self._starts = [*(run.start for run in runs), len(text)]

    def edits(self, changes: Sequence[Change]) -> list[Replacement]:
        """The changes with a format for all their new text. One that crosses runs may become several."""
        changes = [part for change in changes for part in self._refined(change)]
        # For each new character, the offset of the old one whose format it takes.
        origins: list[list[int | None]] = [[None] * len(change.new) for change in changes]
        moved = {run for at in range(len(changes)) for run in self._follow_moves(changes, at, origins)}
        for change, origin in zip(changes, origins, strict=True):
            self._inherit(change, origin, moved)
        return [
            Replacement(change.start, change.end, self._fragments(change, origin))
            for change, origin in zip(changes, origins, strict=True)
        ]

    def format_at(self, offset: int) -> Format | None:
        return self._runs[self._run_at(offset)].format if 0 <= offset < len(self._text) else None

    def _run_at(self, offset: int) -> int:
        return min(bisect_right(self._starts, offset), len(self._runs)) - 1

    def _stands_out(self, offset: int) -> bool:
        return self.format_at(offset) not in (None, self.format_at(self._plain(offset)))

    def _refined(self, change: Change) -> list[Change]:
        crosses = change.old and self._run_at(change.start) != self._run_at(change.end - 1)
        return difference(change.old, change.new, change.start) if crosses else [change]

    def _follow_moves(
        self, changes: Sequence[Change], at: int, origins: list[list[int | None]]
    ) -> Iterator[tuple[int, int]]:
        """Find where the phrases that a change deletes come back. Yields its start and their runs."""
        change = changes[at]
        near = range(max(at - MAX_NEIGHBOURS, 0), min(at + MAX_NEIGHBOURS + 1, len(changes)))
        for run in range(self._run_at(change.start), self._run_at(change.end - 1) + 1) if change.old else ():
            first, last = self._starts[run : run + 2]
            start, end = max(first, change.start), min(last, change.end)
            if 2 * (end - start) < last - first or not self._stands_out(start):
                continue
            phrase = [token.casefold() for token, _ in _tokens(self._text[start:end])]
            found = [
                (_longest_match(phrase, changes[other].new, origins[other]), other)
                for other in sorted(near, key=lambda other: abs(other - at))
                if abs(changes[other].start - start) <= MAX_MOVE
            ]
            (low, high), other = max(found, key=lambda match: match[0][1] - match[0][0], default=((0, 0), at))
            reworded_in_place = other == at and (start, end) == (change.start, change.end)
            if 2 * (high - low) > len(self._text[start:end].strip()) and not reworded_in_place:
                origins[other][low:high] = [start] * (high - low)
                yield change.start, run

    def _inherit(self, change: Change, origin: list[int | None], moved: set[tuple[int, int]]) -> None:
        """Spread the formats of the replaced words evenly over the new ones."""
        starts = (change.start + found.start() for found in TOKEN.finditer(change.old) if found["word"])
        old = [start for start in starts if (change.start, self._run_at(start)) not in moved]
        new = [found.span() for found in TOKEN.finditer(change.new) if found["word"]]
        new = [(start, end) for start, end in new if origin[start] is None]
        for index, (start, end) in enumerate(new if old else ()):
            origin[start:end] = [old[(2 * index + 1) * len(old) // (2 * len(new))]] * (end - start)

    def _fragments(self, change: Change, origin: list[int | None]) -> list[tuple[str, int]]:
        groups = [(offset, len(list(group))) for offset, group in groupby(origin)]
        around = [change.start - 1, *(offset for offset, _ in groups), change.end]
        fragments, at = [], 0
        for index, (offset, size) in enumerate(groups):
            if offset is None:
                offset = self._between(around[index] or 0, around[index + 2] or 0, change.start)
            fragments.append((change.new[at : at + size], offset))
            at += size
        return fragments

    def _between(self, left: int, right: int, near: int) -> int:
        """The format of what is inserted between two characters: theirs if they share it, or else plain."""
        if self.format_at(left) is not None and self.format_at(left) == self.format_at(right):
            return left
        plain = self._plain(near)
        return next((side for side in (left, right) if self.format_at(side) == self.format_at(plain)), plain)

    def _plain(self, offset: int) -> int:
        """The start of the least formatted run nearby in the same paragraph."""
        here = self._run_at(offset)
        if self._runs[here].format is None and here:
            here -= 1
        runs = [here]
        for step, limit in (
            (-1, max(here - MAX_NEIGHBOURS, -1)),
            (1, min(here + MAX_NEIGHBOURS, len(self._runs))),
        ):
            for run in range(here + step, limit, step):
                if self._runs[run].format is None:
                    break
                runs.append(run)
        return self._starts[min(runs, key=lambda run: sum(map(len, self._runs[run].format or ())))]


def _tokens(text: str) -> list[tuple[str, Span]]:
    return [(found[0], found.span()) for found in TOKEN.finditer(text)]


def _longest_match(phrase: list[str], text: str, origin: list[int | None]) -> Span:
    """Where the longest stretch of a phrase's tokens stands in a text, among those with no format yet."""
    tokens = _tokens(text)
    free = [token.casefold() if origin[start] is None else "" for token, (start, _) in tokens]
    _, first, size = SequenceMatcher(None, phrase, free, autojunk=False).find_longest_match()
    return (tokens[first][1][0], tokens[first + size - 1][1][1]) if size else (0, 0)


def carry(text: str, changes: Sequence[Change], spans: Sequence[Span]) -> list[list[Span]]:
    """Where each formatted span of a text lies once the changes are made. A span may be split, or lost."""
    if not (text and spans):
        return [[] for _ in spans]
    edges = sorted({0, *(edge for span in spans for edge in span if edge < len(text))})
    covering: list[list[int]] = [[] for _ in edges]
    for number, (start, end) in enumerate(spans):
        for run in range(bisect_left(edges, start), bisect_left(edges, end)):
            covering[run].append(number)
    runs = [Run(edge, tuple(map(str, numbers))) for edge, numbers in zip(edges, covering, strict=True)]

    stretches: list[tuple[int, int]] = []  # Each one's length, and the offset whose format it has.
    done = 0
    for edit in [*Formatting(text, runs).edits(changes), Replacement(len(text), len(text), [])]:
        for edge in [*edges[bisect_right(edges, done) : bisect_left(edges, edit.start)], edit.start]:
            stretches.append((edge - done, done))
            done = edge
        stretches += [(len(new), origin) for new, origin in edit.fragments]
        done = edit.end

    carried: list[list[Span]] = [[] for _ in spans]
    for (size, origin), end in zip(stretches, accumulate(size for size, _ in stretches), strict=True):
        for number in covering[bisect_right(edges, origin) - 1] if size else ():
            found, start = carried[number], end - size
            found.append((found.pop()[0] if found and found[-1][1] == start else start, end))
    return carried
