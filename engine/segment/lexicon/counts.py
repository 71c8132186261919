"""Unigram and bigram frequencies, from `wordfreq` and `wordsegment`."""

import re
from collections import defaultdict
from importlib.resources import files

from engine.english.frequencies import commonest
from engine.segment.lexicon.alphabet import SPELLABLE, fold

WEB_TOKENS = 1_024_908_267_229

_WEB_KEY = re.compile(r"[a-z]+(?: [a-z]+)?")


def web_counts(name: str) -> dict[str, float]:
    """The `unigrams` or `bigrams` of Google's Web 1T corpus, each as a share of all its words."""
    counts: dict[str, float] = defaultdict(float)
    for line in _lines(name):
        key, count = line.split("\t")
        if _WEB_KEY.fullmatch(key):
            counts[key] += int(count) / WEB_TOKENS
    return dict(counts)


def everyday_frequencies() -> dict[str, float]:
    """How often each folded word is written, in books, news, subtitles and social media."""
    frequencies: dict[str, float] = defaultdict(float)
    for word, frequency in commonest():
        if SPELLABLE.fullmatch(word := fold(word)):
            frequencies[word] += frequency
    return dict(frequencies)


def _lines(name: str) -> list[str]:
    return (files("wordsegment") / f"{name}.txt").read_text("utf-8").splitlines()
