"""Where a word may stand in an iambic line."""

from math import inf

from engine.poem.english import ARTICLES, DETERMINERS, FUNCTION, LIGHT, LINKS

_INVERTED_OPENING = 1.0
_HEAVY_OFF_BEAT = 2.0


def strain(word: str, stress: str, at: int) -> float:
    """How hard the ear finds a word that starts at syllable `at`, counted from 0.

    The beats are the odd syllables. The result is 0 for a natural fit, and infinite where the line would no
    longer scan. It is on the scale of a log-probability, from which the search subtracts it.
    """
    if len(stress) == 1:
        return _on_beat(word) if at % 2 else _off_beat(word, at)
    strong = [at + i for i, mark in enumerate(stress) if mark == "1"]
    if any(place % 2 for place in strong):
        return 0.0
    return _INVERTED_OPENING if at == 0 and stress == "10" else inf


def _on_beat(word: str) -> float:
    if word in ARTICLES:
        return inf
    if word in DETERMINERS:
        return 3.0
    if word in LINKS:
        return 1.0
    return 0.6 if word in LIGHT else 0.0


def _off_beat(word: str, at: int) -> float:
    if word in FUNCTION:
        return 0.0
    return _INVERTED_OPENING if at == 0 else _HEAVY_OFF_BEAT
