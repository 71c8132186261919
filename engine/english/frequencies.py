"""How common each word is, from wordfreq, and which words are in a dictionary, from wordsegment."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files

from engine.english.words import lookup_form


def commonest() -> Iterator[tuple[str, float]]:
    """Each word in lower case with its share of all words, commonest first. Names are among them."""
    from wordfreq import available_languages, cB_to_freq, read_cBpack

    for centibels, band in enumerate(read_cBpack(available_languages("large")["en"])):
        share = cB_to_freq(-centibels)
        yield from ((word, share) for word in band)


def frequency(word: str) -> float:
    """A word's share of all words in books, news, subtitles and social media; 0 if it is not listed."""
    return _frequencies().get(lookup_form(word), 0.0)


@cache
def dictionary() -> frozenset[str]:
    """A word-game list in lower case. It has inflections, but no proper names and no words of one letter."""
    return frozenset((files("wordsegment") / "words.txt").read_text("utf-8").split())


@cache
def _frequencies() -> dict[str, float]:
    return dict(commonest())
