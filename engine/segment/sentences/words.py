"""A text as paragraphs of words, each with the white space and the marks that it already has."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from engine import work
from engine.english.words import ABBREVIATIONS, CLOSERS, STOPS, word_set
from engine.segment.sentences.truecase import is_bare

_WORD = re.compile(r"""(\s*)(["'“‘(\[]*)(\S*?)([.,;:?!…"'”’)\]]{,8})(?!\S)""")
_NEVER_LAST = word_set("the an of my your their its our than nor whose mr mrs ms dr st prof")
_INITIALS = re.compile(r"(?:\w\.)+\w")


@dataclass(frozen=True, slots=True)
class SpacedWord:
    space: str
    """What precedes it."""
    opening: str
    text: str
    closing: str
    bare: bool
    """Whether its form is ours to choose."""

    @property
    def is_abbreviation(self) -> bool:
        return self.closing == "." and (
            self.text.lower() in ABBREVIATIONS or bool(_INITIALS.fullmatch(self.text))
        )

    @property
    def ends_sentence(self) -> bool:
        return self.closing.rstrip(CLOSERS).endswith(STOPS) and not self.is_abbreviation

    @property
    def takes_mark(self) -> bool:
        """Whether a stop or a comma may be added."""
        return not self.closing and self.text[-1:].isalnum() and self.text.lower() not in _NEVER_LAST

    @property
    def written(self) -> str:
        return f"{self.space}{self.opening}{self.text}{self.closing}"


class MarkedForm(NamedTuple):
    mark: str
    """What is added after the word before."""
    form: str


def paragraphs_of(text: str) -> list[list[SpacedWord]]:
    """A blank line ends a paragraph. A single line break may fall anywhere in a sentence."""
    paragraphs: list[list[SpacedWord]] = []
    for space, opening, core, closing in _WORD.findall(text.rstrip()):
        if opening or core or closing:
            if not paragraphs or space.count("\n") > 1:
                paragraphs.append([])
            paragraphs[-1].append(SpacedWord(space, opening, core, closing, is_bare(core)))
    return paragraphs


def cheapest_breaks(
    count: int, longest: int, break_cost: Callable[[int], float], span_cost: Callable[[int, int], float]
) -> list[int]:
    """Where to cut `count` items into spans of at most `longest`, by dynamic programming.

    A break costs by the item that it stands before, and a span by its start and end.
    """
    best = [(0.0, 0)]
    for end in range(1, count + 1):
        work.checkpoint()
        cost, starts = break_cost(end) if end < count else 0, range(max(end - longest, 0), end)
        best.append(min((best[start][0] + span_cost(start, end) + cost, start) for start in starts))
    breaks, at = [], best[-1][1]
    while at:
        breaks.append(at)
        at = best[at][1]
    return breaks


def punctuated(
    words: Sequence[SpacedWord], choices: Sequence[MarkedForm], last_mark: str
) -> list[SpacedWord]:
    """Words in their chosen forms, each with the mark that was chosen to follow it."""
    last = words[-1]
    finished = last.closing.strip(CLOSERS) or not last.text[-1:].isalnum() or "/" in last.text
    marks = [*(choice.mark for choice in choices[1:]), "" if finished else last_mark]
    return [
        SpacedWord(word.space, word.opening, choice.form, word.closing + mark, bare=False)
        for word, choice, mark in zip(words, choices, marks, strict=True)
    ]
