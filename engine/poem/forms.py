"""Verse forms, as data."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle

from engine.errors import InputError

DEFAULT_FORM, FREE_VERSE = "quatrain", "free"
MAX_LINES = 32
UNRHYMED = "-"
EX = "ex"
"""English has no everyday words in X, so an acrostic makes do with "eXcept" and its kin."""

BEAT, OFFBEAT, FREE = "/", "x", "."
"""The marks of scansion, one for each syllable of a line."""
PICKUP = "?"
"""An offbeat that may be left out, at the start of a line."""
PENTAMETER, TETRAMETER, TRIMETER = "x/" * 5, "x/" * 4, "x/" * 3
_LONG_ANAPESTS, _SHORT_ANAPESTS = "?x/xx/xx/", "?x/xx/"


@dataclass(frozen=True, slots=True)
class Form:
    scheme: str
    """A letter per line, alike where lines rhyme; `-` for no rhyme; a space between stanzas."""
    metres: tuple[str, ...] = (PENTAMETER,)
    """The scansion of each line, repeated as needed."""
    fixed: bool = False
    """Whether the number of lines is part of the form."""
    acrostic: bool = False
    """Whether the lines' initials spell the topic."""
    lines: int | None = None
    """The usual length, where that is not the scheme's."""


FORMS = {
    "quatrain": Form("abab"),
    "couplet": Form("aa"),
    FREE_VERSE: Form("-" * MAX_LINES, lines=6),
    "blank": Form("----", lines=8),
    "sonnet": Form("abab cdcd efef gg", fixed=True),
    "woods": Form("aaba bbcb ccdc dddd", metres=(TETRAMETER,), fixed=True),
    "ballad": Form("-a-a", metres=(TETRAMETER, TRIMETER), lines=8),
    "limerick": Form("aabba", metres=(*[_LONG_ANAPESTS] * 2, *[_SHORT_ANAPESTS] * 2), fixed=True),
    "haiku": Form("---", metres=(FREE * 5, FREE * 7, FREE * 5), fixed=True),
    "acrostic": Form("----", metres=(TETRAMETER,), fixed=True, acrostic=True),
}


@dataclass(frozen=True, slots=True)
class Line:
    """What one line of a poem must be."""

    metre: str
    rhyme: str
    """A name shared by the lines that rhyme with this one; empty if none does."""
    initial: str = ""
    """What its first word must start with, if anything."""


Stanza = tuple[Line, ...]


def plan(name: str, lines: int | None, topic: str) -> list[Stanza]:
    """The stanzas of a form, given by name or as a rhyme scheme, cut or repeated to `lines` lines."""
    form = _find(name)
    initials = _letters(topic) if form.acrostic else ""
    usual = len(initials) or form.lines or len(form.scheme.replace(" ", ""))
    if form.fixed and lines not in (None, usual):
        raise InputError(f"This {name} form has {usual} lines. Leave `lines` out, or choose another form.")
    count = usual if lines is None else lines
    if not 1 <= count <= MAX_LINES:
        raise InputError(f"A poem can have 1 to {MAX_LINES} lines, not {count}.")
    rhymes = _rhymes(form.scheme, count)
    every = [rhyme for stanza in rhymes for rhyme in stanza]
    metres, letters = cycle(form.metres), (EX if letter == "x" else letter for letter in initials)
    return [
        tuple(
            Line(next(metres), rhyme if every.count(rhyme) > 1 else "", next(letters, "")) for rhyme in stanza
        )
        for stanza in rhymes
    ]


def nearest_form(name: str, stanzas: Sequence[Stanza]) -> str:
    """The named form that is most like a plan, which may come from a scheme or have an unusual length."""
    name, lines = name.strip().lower(), [line for stanza in stanzas for line in stanza]
    if name in FORMS and name not in ("quatrain", "couplet", FREE_VERSE):
        return name
    if len(lines) > 2 and not any(line.rhyme for line in lines):
        return "blank"
    return "couplet" if len(lines) <= 2 else "quatrain" if len(lines) <= 6 else "sonnet"


def _find(name: str) -> Form:
    name = " ".join(name.lower().split())
    if name in FORMS:
        return FORMS[name]
    scheme = re.sub(r"[ ,/]+", " ", name).strip()
    # A scheme brings its letters in by the alphabet, which tells "abba" from a misspelt "sonet".
    letters = "".join(dict.fromkeys(re.sub(r"[- x]", "", scheme)))
    if not scheme or not "abcdefghijklmnopqrstuvw".startswith(letters):
        raise InputError(
            f"There is no such form. Use one of: {', '.join(FORMS)}; or a rhyme scheme, like abba or aab/ccb."
        )
    return Form(scheme.replace("x", UNRHYMED))


def _letters(topic: str) -> str:
    letters = re.sub(r"[^a-z]", "", unicodedata.normalize("NFKD", topic.casefold()))
    if not 1 <= len(letters) <= MAX_LINES:
        raise InputError(f"An acrostic spells its topic, which needs 1 to {MAX_LINES} letters from A to Z.")
    return letters


def _rhymes(scheme: str, count: int) -> list[list[str]]:
    """Each line's rhyme, by stanza. Every repeat of the scheme has rhymes of its own."""
    stanzas: list[list[str]] = []
    for repeat in range(count):
        for stanza in scheme.split():
            if taken := stanza[: count - sum(map(len, stanzas))]:
                stanzas.append(["" if letter == UNRHYMED else f"{letter}{repeat}" for letter in taken])
    if len(stanzas) > 1 and len(stanzas[-1]) == 1:
        stanzas[-2:] = [stanzas[-2] + stanzas[-1]]
    return stanzas
