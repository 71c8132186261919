"""Scansion: where a word may stand in a line."""

from collections.abc import Sequence
from math import inf

from engine.poem.forms import BEAT, FREE, OFFBEAT, PICKUP
from engine.poem.word_classes import ARTICLES, DETERMINERS, FUNCTION, LIGHT, LINKS

_INVERTED_OPENING = 1.0
_STRESS_OFF_BEAT = 1.5


def strain(word: str, stress: str, metre: str, at: int) -> float:
    """The metrical cost, in nats, of a word that starts at syllable `at` of the metre, counted from 0.

    It is 0 for a natural fit, and infinite where the line would no longer scan.
    """
    marks = metre[at : at + len(stress)]
    if len(marks) < len(stress):
        return inf
    if FREE in marks:
        return 0.0
    opening = metre[at:].startswith(OFFBEAT + BEAT + OFFBEAT + BEAT) and at == 0
    if len(stress) == 1:
        if marks == BEAT:
            return _on_beat(word)
        return 0.0 if word in FUNCTION else _INVERTED_OPENING if opening else _STRESS_OFF_BEAT
    if (BEAT, "1") in zip(marks, stress, strict=True):
        return 0.0
    return _INVERTED_OPENING if opening and stress == "10" else inf


def line_strain(spoken: Sequence[tuple[str, str]], metre: str) -> float:
    """The metrical cost of a whole line, given as its words and their stresses."""
    at = len(metre) - sum(len(stress) for _, stress in spoken)
    if at not in starts(metre):
        return inf
    total = 0.0
    for word, stress in spoken:
        total += strain(word, stress, metre, at)
        at += len(stress)
    return total


def starts(metre: str) -> range:
    """The syllables at which a line's first word may stand."""
    return range(1 + metre.count(PICKUP))


def _on_beat(word: str) -> float:
    if word in ARTICLES:
        return inf
    if word in DETERMINERS:
        return 3.0
    if word in LINKS:
        return 0.8
    return 0.4 if word in LIGHT else 0.0
