"""Fitting new words into old text: capitals, and "a" or "an"."""

import re

from engine.documents.edits import Change
from engine.spin.reading import Reading

_VOWEL_SOUND = re.compile(
    r"(?!uni(?![mn]|de)|unani|u[bkrst][aeiou]|eu|ew|one\b|once)[aeiou]|h(?:our|onest|ono|eir)"
)


def article_for(word: str) -> str:
    return "an" if _VOWEL_SOUND.match(word.lower()) else "a"


def article_before(reading: Reading, at: int) -> str:
    """The indefinite article before a token, past any opening bracket; nothing if there is none."""
    before = reading.key(at - 2 if reading.key(at - 1) == "(" else at - 1)
    return before if before in ("a", "an") and at not in reading.openings else ""


def change(reading: Reading, places: range, phrase: str) -> Change | None:
    """Puts a phrase in the place of some tokens, with their capital and the article that it needs.

    None if the article would have to change and cannot.
    """
    first = places.start
    article = article_before(reading, first)
    if article and article != article_for(phrase):
        first -= 1
        if reading.key(first) != article or not reading.is_free(first):
            return None
        if not reading.is_whole(range(first, places.stop)):
            return None
        phrase = f"{article_for(phrase)} {phrase}"
    start, end = reading.span(range(first, places.stop))
    old = reading.text[start:end]
    return Change(start, end, old, cased_like(old, phrase))


def cased_like(old: str, new: str) -> str:
    if old.isupper() and len(old) > 1:
        return new.upper()
    return new[0].upper() + new[1:] if old[0].isupper() else new
