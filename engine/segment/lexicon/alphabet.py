"""Text as the search sees it: a small code per letter, with accents folded and each number one symbol."""

import re
import unicodedata
from itertools import chain, pairwise
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.uint8]
Offsets = NDArray[np.intp]
Cuts = NDArray[np.bool_]
"""For each character of a text, whether a space goes before it."""

SYMBOLS = f" {ascii_lowercase}'0"
"""What words are spelt with. Symbol 0 is the edge of a word."""
APOSTROPHE, NUMBER, SPACE, PAUSE = range(27, 31)
BITS = 5
SYMBOL = (1 << BITS) - 1
CAPITAL = 1 << BITS
"""Added to the symbol of an upper-case letter."""
LATIN = "A-Za-zÀ-ÖØ-öø-ɏ\u0300-\u036f\u1e00-\u1eff\ufb00-\ufb06"
"""The letters that the search reads, for a regular expression's brackets."""
SPELLABLE = re.compile(r"[a-z0][a-z0']{,59}")
"""The folded words that a lexicon can hold."""

_SILENT = "\u00ad\u200c\u200d\u2060\ufeff"
_UNDECOMPOSED = str.maketrans(
    {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i", "’": "'"}
)
_LATIN_BLOCKS = (range(0x250), range(0x1E00, 0x1F00), range(0xFB00, 0xFB07))
_NUMBER = re.compile(r"[0-9]+(?:[.,:][0-9]+)*")
_CLOSING_QUOTE = re.compile(r"['’](?:(?<=[,?!].)|(?<=[a-z]{2}\..)(?<!Inc\..)(?<!Corp\..)(?<!Ltd\..))")
"""It follows a sentence's end, and so begins no `'s`."""
_UNSPELT = re.compile(f"[\u0300-\u036f{_SILENT}]")


def fold(word: str) -> str:
    """A word as the lexicon spells it: `Café` is `cafe`, and `21st` is `0st`."""
    word = word.lower()
    if not word.isascii():
        word = _UNSPELT.sub("", unicodedata.normalize("NFKD", word)).translate(_UNDECOMPOSED)
    return word if word.isalpha() else _NUMBER.sub("0", word)


def _code_table() -> Codes:
    """Up to three codes for each character, since a ligature holds several letters and an accent none."""
    table = np.zeros((0x10000, 3), np.uint8)
    table[:, 0] = PAUSE
    for character in map(chr, chain(*_LATIN_BLOCKS)):
        if character.isalpha() and (letters := fold(character)).isascii() and letters.isalpha():
            table[ord(character), : len(letters)] = [SYMBOLS.index(letter) for letter in letters]
            table[ord(character), 0] |= CAPITAL * character.isupper()
    kinds = {"'’": APOSTROPHE, "0123456789": NUMBER, " \t\r\n\u00a0": SPACE, _SILENT: 0}
    for characters, code in kinds.items():
        table[list(map(ord, characters)), 0] = code
    table[0x300:0x370] = 0
    return table


_CODES = _code_table()
_ASCII_CODES = _CODES[:256, 0].tobytes()


class CodedText(NamedTuple):
    """A text's codes, and where in the text each came from."""

    codes: Codes
    origins: Offsets


def is_plain(text: str) -> bool:
    """Whether it is nothing but the letters A to Z, so that most rules have nothing to look at."""
    return text.isascii() and text.encode().isalpha()


def spell(text: str) -> CodedText:
    if is_plain(text):
        codes = np.frombuffer(bytearray(text.encode().translate(_ASCII_CODES)), np.uint8)
        return CodedText(codes, np.arange(len(text)))
    text = _NUMBER.sub(lambda number: "0".ljust(len(number[0]), _SILENT[0]), text)
    text = _CLOSING_QUOTE.sub('"', text)
    points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    codes = _CODES.take(points, axis=0, mode="clip").ravel()
    kept = codes.nonzero()[0]
    return CodedText(codes[kept], kept // _CODES.shape[1])


def with_spaces(text: str, cuts: Cuts) -> str:
    """The text with a space before each cut. Every method's words come out through here."""
    edges = [0, *cuts.nonzero()[0].tolist(), len(text)]
    return " ".join([text[start:end] for start, end in pairwise(edges)])
