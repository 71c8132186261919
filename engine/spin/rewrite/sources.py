"""Cuts a text into the sentences that the writer is given."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass

from engine.english.text import sentences
from engine.spin.analysis import Analysis

MAX_CHARACTERS = 360
"""A longer sentence is rewritten in pieces, which keeps time linear in the text."""
MAX_MESSAGE = 90
MIN_WRAPPED = 45
"""A line with fewer characters was ended on purpose, as in a list or an address, and not by wrapping."""

_MARKER = re.compile(r"\s*(?:(?:[-*+•–—>#]+|\d{1,3}[.)]|[a-z]\)|\[[ x]\])\s+)*")
_LINE_END = re.compile(r"\r\n|[\n\r\v\f\u2028\u2029\t]")
_CUTS = [re.compile(pattern) for pattern in (r"[.?!;:]\s", r",\s(?=and|but|so)", r",\s", r"\s")]


@dataclass(frozen=True, slots=True)
class Source:
    """A sentence to rewrite. All offsets but `start` count from its beginning."""

    text: str
    start: int
    locked: tuple[tuple[int, int], ...]
    """Spans that must stay as they are, though they may move."""
    free: frozenset[str]
    """Its ordinary words, in lower case: no names, numbers or negations."""
    british: bool | None = None
    """Which spelling the whole text uses, if it shows."""


def sources(analysis: Analysis, by_message: bool = False) -> list[Source]:
    """The sentences that have a word which is not locked.

    Args:
        by_message: Join short sentences on one line, since "lost it" means nothing alone.
    """
    text, starts, found = analysis.text, [token.start for token in analysis.tokens], []
    for start, end in _messages(text) if by_message else _spans(text):
        locked = analysis.locked(start, end)
        places = range(bisect_left(starts, start), bisect_left(starts, end))
        words = [analysis.tokens[at] for at in places if analysis.tokens[at].kind == "word"]
        if any(not analysis.locked(word.start, word.end) for word in words):
            free = frozenset(analysis.keys[at] for at in places if analysis.is_free(at))
            found.append(Source(text[start:end], start, tuple(locked), free, analysis.british))
    return found


def _messages(text: str) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    for start, end in _spans(text):
        if spans and text[spans[-1][1] : start] == " " and end - spans[-1][0] <= MAX_MESSAGE:
            start = spans.pop()[0]
        spans.append((start, end))
    return spans


def _spans(text: str) -> Iterator[tuple[int, int]]:
    for sentence in sentences(text):
        for start, end in _lines(text, *sentence):
            start = marker.end() if (marker := _MARKER.match(text, start, end)) else start
            while start < end:
                cut = end if end - start <= MAX_CHARACTERS else _cut(text, start)
                if piece := text[start:cut].strip():
                    first = text.index(piece, start)
                    yield first, first + len(piece)
                start = cut


def _lines(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The parts of a sentence between the line ends that are not mere wrapping."""
    line = max(text.rfind("\n", max(0, start - MIN_WRAPPED), start) + 1, start - MIN_WRAPPED)
    for found in _LINE_END.finditer(text, start, end):
        marker = _MARKER.match(text, found.end(), end)
        listed = bool(marker and marker[0].strip())
        if listed or found[0] == "\t" or found.start() - line < MIN_WRAPPED or text[found.start() - 1] == ":":
            yield start, found.start()
            start = found.end()
        line = found.end()
    yield start, end


def _cut(text: str, start: int) -> int:
    """The best place to end a piece, in the later two thirds of its reach."""
    for pattern in _CUTS:
        if cuts := list(pattern.finditer(text, start + MAX_CHARACTERS // 3, start + MAX_CHARACTERS)):
            return cuts[-1].end()
    return start + MAX_CHARACTERS
