"""Fitting new words into old text: capitals, and "a" or "an"."""

from engine.documents.edits import Change
from engine.english.words import article_for
from engine.spin.analysis import Analysis


def article_before(analysis: Analysis, at: int) -> str:
    """The indefinite article before a token, past any opening bracket; nothing if there is none."""
    before = analysis.key(at - 2 if analysis.key(at - 1) == "(" else at - 1)
    return before if before in ("a", "an") and at not in analysis.openings else ""


def change(analysis: Analysis, places: range, phrase: str) -> Change | None:
    """Puts a phrase in the place of some tokens, with their capital and the article that it needs.

    None if the article would have to change and cannot.
    """
    first = places.start
    article = article_before(analysis, first)
    if article and article != article_for(phrase):
        first -= 1
        if analysis.key(first) != article or not analysis.is_free(first):
            return None
        if not analysis.is_whole(range(first, places.stop)):
            return None
        phrase = f"{article_for(phrase)} {phrase}"
    start, end = analysis.span(range(first, places.stop))
    old = analysis.text[start:end]
    return Change(start, end, old, cased_like(old, phrase))


def cased_like(old: str, new: str) -> str:
    if old.isupper() and len(old) > 1:
        return new.upper()
    return new[0].upper() + new[1:] if old[0].isupper() else new
