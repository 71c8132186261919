"""Finds quotations, however they are marked, nested or left open."""

import re
from collections.abc import Iterator

from engine.english.text import paragraphs

_DOUBLE = re.compile(r"""["“”„‟«»‹›「」『』＂]|(?<!`)``(?![^`]*`)|''|&(?:quot|[lr]dquo|[lr]aquo|#34);""")
_SINGLE = re.compile(
    r"""(?<![\w'])['‘‚](?!\d0s|(?:em|til|tis|twas|cause|bout|n)\b)(?=[^\s'])  # Not '90s or 'em.
    | (?<=[^\s'])(?<!\bo)(?<!\bol|\bya)['’‘](?![\w'])  # Nor ol'.""",
    re.VERBOSE | re.IGNORECASE,
)
_OPENING = re.compile(r"[.…(\[*_'‘\"“$£€#@¿¡-]{0,4}\w")
_INCHES = re.compile(r"\d")
_APOSTROPHE = re.compile(r"[\dsnSN]")
"""What a lone mark may follow and be no quotation's end: the boys' house, goin' home."""


def quotations(text: str) -> Iterator[tuple[int, int]]:
    """Spans that may overlap. Where the marks leave doubt, more is taken to be quoted."""
    for start, end in paragraphs(text):
        paragraph = f" {text[start:end]} "
        for marks, innocent in ((_DOUBLE, _INCHES), (_SINGLE, _APOSTROPHE)):
            for first, last in _quoted(paragraph, marks, innocent):
                yield start + max(0, first - 1), min(end, start + last - 1)


def _quoted(paragraph: str, marks: re.Pattern[str], innocent: re.Pattern[str]) -> Iterator[tuple[int, int]]:
    """An opening mark reaches to the next closing one, and a spare closing mark back to the one before.

    That covers nesting, and a quotation that an apostrophe seemed to end, with no count of depth.
    """
    opened, closed, doubtful = None, 0, False
    for mark in marks.finditer(paragraph):
        before = paragraph[mark.start() - 1]
        if not before.isalnum() and _OPENING.match(paragraph, mark.end()):
            opened = mark.start() if opened is None else opened
        elif opened is None and (before.isspace() or paragraph[mark.end()].isalnum()):
            opened = mark.start()
        elif opened is not None or doubtful or not innocent.match(before):
            yield closed if opened is None else opened, mark.end()
            opened, closed, doubtful = None, mark.end(), bool(innocent.match(before))
    if opened is not None:
        yield opened, len(paragraph)
