"""SubRip and WebVTT subtitles. The cues' text reads as running prose, since a sentence may span cues."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from engine.documents.edits import Change, apply_within
from engine.documents.layout import Layout
from engine.errors import InputError
from engine.files import File

PAUSE_SECONDS = 5
"""A silence this long ends a paragraph."""
INSTANT = 0.05
"""In seconds. A cue or a gap this short cannot be seen."""
MAX_ROLLING = 4
"""In lines."""

_TIME = r"(?:\d{1,3}:)?\d{1,2}:\d{1,2}[.,:]\d{1,3}"
_TIMING = re.compile(rf"[ \t]*({_TIME})[ \t]*-->[ \t]*({_TIME}).*")
_LINE = re.compile(r"([^\r\n]*)(?:\r\n|\r|\n|\Z)")
_OPENING = re.compile(rf"\A\s*(?:WEBVTT|(?:\d+\s+)?{_TIME}[ \t]*-->)")
_MARKUP = re.compile(r"<(/?)([A-Za-z]+)[^<>]*+>|<[\d:.]++>|\{\\[^{}]*+\}|(?P<sound>\[[^\[\]]*+\]|[♪♫])")
_WORD_TIMES = re.compile(r"<[\d:.]++>|</?c(?:\.[\w.]++)?>")
_SPEAKER = re.compile(r"[ \t]*(?:-+|>>|&gt;&gt;|(?=<v[ .]))[ \t]*")


def is_subtitles(text: str) -> bool:
    return bool(_OPENING.match(text)) and "-->" in text


@dataclass(frozen=True, slots=True)
class _Cue:
    start: float
    stop: float
    lines: list[re.Match[str]]


def read(file: File, layout: Layout) -> None:
    cues = _cues(layout.load(file, "subtitles"))
    if not cues:
        raise InputError(f"{file.name} has no lines of times, such as 00:00:01,000 --> 00:00:03,000.")
    done = 0
    spans: list[tuple[int, int]] = []  # Where each line of the last cue was first shown.
    for last, cue in pairwise([_Cue(0, 0, []), *cues]):
        if cue.start - last.stop >= PAUSE_SECONDS:
            layout.end_paragraph(done)
        spans = spans[len(spans) - _repeated(last, cue) :]
        layout.echoes += [(*span, *_words(line)) for span, line in zip(spans, cue.lines, strict=False)]
        for line in cue.lines[len(spans) :]:
            start, end = _words(line)
            if _SPEAKER.match(line[1]):
                layout.end_paragraph(done)
            layout.add_break(done, start, " ")
            _add_line(layout, start, done := end)
            spans.append((start, end))


def with_echoes(layout: Layout, changes: Sequence[Change]) -> list[Change]:
    """Changes to the source, with the same for each later showing of a changed line."""
    echoed, starts = list(changes), [change.start for change in changes]
    for start, end, first, last in layout.echoes:
        if found := changes[bisect_left(starts, start) : bisect_right(starts, end)]:
            line, old = layout.source[start:end], layout.source[first:last]
            new = apply_within(layout.source, start, end, found)
            echoed.append(Change(first, last, old, new if line == old else _WORD_TIMES.sub("", new)))
    return sorted(echoed, key=lambda change: change.start)


def _cues(source: str) -> list[_Cue]:
    lines = list(_LINE.finditer(source))
    timings = [_TIMING.fullmatch(line[1]) for line in lines]
    cues, in_cue = [], False
    for line, timing, next_timing in zip(lines, timings, [*timings[1:], None], strict=True):
        if timing:
            cues.append(_Cue(_seconds(timing[1]), _seconds(timing[2]), []))
            in_cue = True
        elif not line[1] or (next_timing and line[1].strip().isdigit()):
            in_cue = False
        elif in_cue and line[1].strip():
            cues[-1].lines.append(line)
    return cues


def _repeated(last: _Cue, cue: _Cue) -> int:
    """How many lines a cue opens with that only stay on the screen, as they do in rolling captions."""
    old, new = ([_WORD_TIMES.sub("", line[1]).split() for line in each.lines] for each in (last, cue))
    is_said_again = old == new and min(last.stop - last.start, cue.stop - cue.start) > INSTANT
    if is_said_again or cue.start - last.stop > INSTANT:
        return 0
    sizes = range(1, min(MAX_ROLLING, len(old), len(new)) + 1)
    return max((size for size in sizes if old[-size:] == new[:size]), default=0)


def _words(line: re.Match[str]) -> tuple[int, int]:
    """Where a line's text stands, after any sign of a new speaker."""
    speaker = _SPEAKER.match(line[1])
    start = line.start() + (speaker.end() if speaker else len(line[1]) - len(line[1].lstrip()))
    return start, max(line.start() + len(line[1].rstrip()), start)


def _add_line(layout: Layout, start: int, end: int) -> None:
    for found in _MARKUP.finditer(layout.source, start, end):
        layout.add_escaped(start, found.start())
        start = found.end()
        if found["sound"]:
            layout.add(*found.span(), "code")
        elif found[1]:
            layout.close(*found.span(), found[2].lower())
        elif found[2]:
            layout.open(*found.span(), found[2].lower(), found[0])
    layout.add_escaped(start, end)


def _seconds(time: str) -> float:
    *whole, fraction = re.split("[:.,]", time)
    return sum(int(part) * 60**place for place, part in enumerate(reversed(whole))) + float(f".{fraction}")
