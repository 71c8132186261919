"""SubRip and WebVTT subtitles. The cues' text reads as running prose, since a sentence may span cues."""

import re

from engine.documents.layout import Layout
from engine.errors import InputError
from engine.files import File

PAUSE_SECONDS = 5
"""A silence this long ends a paragraph."""

_TIME = r"(?:\d{1,3}:)?\d{1,2}:\d{1,2}[.,:]\d{1,3}"
_TIMING = re.compile(rf"[ \t]*({_TIME})[ \t]*-->[ \t]*({_TIME}).*")
_LINE = re.compile(r"([^\r\n]*)(?:\r\n|\r|\n|\Z)")
_OPENING = re.compile(rf"\A\s*(?:WEBVTT|(?:\d+\s+)?{_TIME}[ \t]*-->)")
_MARKUP = re.compile(r"<(/?)([A-Za-z]+)[^<>]*+>|<[\d:.]++>|\{\\[^{}]*+\}|(?P<sound>\[[^\[\]]*+\]|[♪♫])")
_SPEAKER = re.compile(r"[ \t]*(?:-+|>>|&gt;&gt;|(?=<v[ .]))[ \t]*")


def is_subtitles(text: str) -> bool:
    return bool(_OPENING.match(text)) and "-->" in text


def read(file: File, layout: Layout) -> None:
    source = layout.load(file, "subtitles")
    lines = list(_LINE.finditer(source))
    timings = [_TIMING.fullmatch(line[1]) for line in lines]
    if not any(timings):
        raise InputError(f"{file.name} has no lines of times, such as 00:00:01,000 --> 00:00:03,000.")
    in_cue, last_stop, done = False, 0.0, 0
    for line, timing, next_timing in zip(lines, timings, [*timings[1:], None], strict=True):
        if timing:
            if _seconds(timing[1]) - last_stop >= PAUSE_SECONDS:
                layout.end_paragraph(done)
            in_cue, last_stop = True, _seconds(timing[2])
        elif not line[1] or (next_timing and (line[1].strip().isdigit() or not in_cue)):
            in_cue = False
        elif in_cue and line[1].strip():
            start = line.start() + len(line[1]) - len(line[1].lstrip())
            if speaker := _SPEAKER.match(source, line.start(), line.end(1)):
                layout.end_paragraph(done)
                start = speaker.end()
            layout.add_break(done, start, " ")
            done = max(line.start() + len(line[1].rstrip()), start)
            _add_line(layout, start, done)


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
