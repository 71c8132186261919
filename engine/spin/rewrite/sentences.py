"""Cuts a text into the pieces that the writer is given: sentences, runs of them, or whole messages."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass

from engine.english.text import sentences
from engine.spin.analysis import Analysis

MAX_CHARACTERS = 360
"""A longer sentence is rewritten in pieces, which keeps time linear in the text."""
MIN_WRAPPED = 45
"""A line with fewer characters was ended on purpose, as in a list or an address, and not by wrapping."""

_MARKER = re.compile(r"\s*(?:(?:[-*+•–—>#]+|\d{1,3}[.)]|[a-z]\)|\[[ x]\])\s+)*")
_LINE_END = re.compile(r"\r\n|[\n\r\v\f\u2028\u2029\t]")
_UNENDED = re.compile(r"[\w,;] *\r?\n? *\Z")
_CUTS = [re.compile(pattern) for pattern in (r"[.?!;:]\s", r",\s(?=and|but|so)", r",\s", r"\s")]


@dataclass(frozen=True, slots=True)
class Source:
    """A piece to rewrite."""

    text: str
    start: int = 0
    locked: tuple[str, ...] = ()
    """What must stay as it is, though it may move."""
    terms: tuple[str, ...] = ()
    """Everyday words that have a technical sense in the whole text."""
    british: bool | None = None
    """Which spelling the whole text uses, if it shows."""
    goes_on: bool = False
    """Whether it may start in mid-sentence."""


def sources(analysis: Analysis, reach: int = 0, across_lines: bool = False) -> list[Source]:
    """The pieces that have a word which is not locked.

    Args:
        reach: Sentences on one line are joined up to this many characters, to be each other's context.
        across_lines: So are those on different lines.
    """
    text, starts, spans = analysis.text, [token.start for token in analysis.tokens], list[tuple[int, int]]()
    for start, end in _spans(text):
        tokens = analysis.tokens[bisect_left(starts, start) : bisect_left(starts, end)]
        if all(analysis.locked(token.start, token.end) for token in tokens if token.kind == "word"):
            continue
        gap = text[spans[-1][1] : start] if spans else ""
        if spans and end - spans[-1][0] <= reach and (across_lines or not gap.strip(" ")):
            start = spans.pop()[0]
        spans.append((start, end))
    return [source(analysis, *span) for span in spans]


def source(analysis: Analysis, start: int, end: int) -> Source:
    text = analysis.text[start:end]
    locked = (text[first:last].strip().rstrip(".,;:?!") for first, last in analysis.locked(start, end))
    goes_on = bool(_UNENDED.search(analysis.text, max(start - 8, 0), start))
    terms = analysis.terms(start, end)
    return Source(text, start, tuple(filter(None, locked)), terms, analysis.british, goes_on)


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
