"""The error model of a noisy-channel corrector (Kernighan, Church and Gale, 1990), for a QWERTY keyboard.

A typo's odds are those of typing it against typing the same letters rightly. They are round priors: context
decides between corrections, so only their order of magnitude matters.
"""

from collections.abc import Iterator
from itertools import product
from string import ascii_lowercase

from engine.english.words import lookup_form

NO_APOSTROPHE = 0.3
KNOWN_MISSPELLING = 0.05
UNDOUBLED = 0.01
"""One letter of a pair is left out."""
LIKELY = 0.002
"""A letter is left out, doubled or swapped with the next, or a key beside it or a like sound is typed."""
UNLIKELY = 0.00005
"""Any other letter is typed, instead or as well."""
FIRST_LETTER = 0.1
"""Scales the odds of a typo in the first letter."""
UNFINISHED = 0.1
"""Scales the odds of a typo in a word that has letters still to come."""

MIN_LETTERS = 3
"""Fewer letters are one typo away from too many words."""
MIN_LETTERS_UNFINISHED = 4
MAX_LETTERS = 24

VOWELS = "aeiouy"
_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_KEYS = {key: (row, column + row / 2) for row, keys in enumerate(_ROWS) for column, key in enumerate(keys)}
_CONFUSABLE = {
    (a, b)
    for a, b in product(_KEYS, repeat=2)
    if max(abs(_KEYS[a][0] - _KEYS[b][0]), abs(_KEYS[a][1] - _KEYS[b][1])) <= 1
    or any(a in alike and b in alike for alike in (VOWELS, "csz", "ck"))
}


class Typed:
    """What the typed letters may stand for. An apostrophe may always be missing.

    Args:
        correction: The word that the letters are a known misspelling of, if any.
        allow_typo: Whether to allow for one typo too.
    """

    def __init__(self, letters: str, correction: str = "", allow_typo: bool = False) -> None:
        inside = range(1, min(len(letters), MAX_LETTERS))
        meant = {f"{letters[:at]}'{letters[at:]}": NO_APOSTROPHE for at in inside}
        self.starts = {**meant, letters: 1.0}
        """The beginnings that the meant word may have, with their odds."""
        self.words = {correction: KNOWN_MISSPELLING} if correction else {}
        """The whole words that may be meant."""
        if allow_typo and MIN_LETTERS <= len(letters) <= MAX_LETTERS:
            for word, odds in corrections(letters):
                self.words[word] = max(odds, self.words.get(word, 0.0))
        if allow_typo and len(letters) >= MIN_LETTERS_UNFINISHED:
            # To take the last letter for a stray one would admit all that it has just ruled out.
            starts = {word: odds * UNFINISHED for word, odds in self.words.items() if word != letters[:-1]}
            self.starts = starts | self.starts
        self._letters, self._correction = letters, correction
        self._lengths = {len(start) for start in self.starts}

    def with_typo(self) -> "Typed":
        return Typed(self._letters, self._correction, allow_typo=True)

    def odds(self, word: str) -> float:
        """The odds of the typed letters, if `word` was meant. 0 if it cannot have been."""
        word = lookup_form(word)
        return max(self.words.get(word, 0.0), *(self.starts.get(word[:end], 0.0) for end in self._lengths))


def corrections(letters: str) -> Iterator[tuple[str, float]]:
    """Each string that one typo would turn into `letters`, with that typo's odds."""
    for at, typed in enumerate(letters):
        head, tail, scale = letters[:at], letters[at + 1 :], 1.0 if at else FIRST_LETTER
        for meant in ascii_lowercase:
            yield head + meant + typed + tail, scale * (UNDOUBLED if meant == typed else LIKELY)
            if meant != typed:
                yield head + meant + tail, scale * (LIKELY if (meant, typed) in _CONFUSABLE else UNLIKELY)
        beside = any((other, typed) in _CONFUSABLE for other in head[-1:] + tail[:1])
        yield head + tail, scale * (LIKELY if beside else UNLIKELY)
        if tail and tail[0] != typed:
            yield head + tail[0] + typed + tail[1:], scale * LIKELY
