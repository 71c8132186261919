"""Where the next word goes, and how it should look there."""

import re
import unicodedata
from typing import NamedTuple, Self

LONGEST_WORD = 40

_APOSTROPHES = "'’"
_GLUES = re.compile(r"""(?:[\n(\[{“‘«„¿¡]|(?<!\S)["']|\w[-/])\Z""")
_ENDS_SENTENCE = re.compile(
    r"""(?:\A|\n|(?<!\.)(?<!\b[MD]r)(?<!\bMrs)(?<!\.[A-Za-z])[.!?]["'”’)]*\s)[\s"'“‘«„(¿¡]*\Z"""
)


class Caret(NamedTuple):
    before: str
    """All that comes before the word, up to and including any space."""
    typed: str
    """The word's first letters, if it is being completed."""

    @classmethod
    def at_end(cls, text: str, partial: bool) -> Self:
        start = _start_of_last_word(text) if partial else len(text)
        if start < len(text):
            return cls(text[:start], unicodedata.normalize("NFC", text[start:]))
        joined = not text or text[-1].isspace() or _GLUES.search(text[-2:])
        return cls(text if joined else f"{text} ", "")

    @property
    def prefix(self) -> str:
        """What a fitting word starts with, in lower case."""
        return self.typed.lower().replace("’", "'")

    def fit(self, word: str) -> str:
        """`word` with the capitals typed or due at a sentence's start, and the writer's apostrophe."""
        typed, recent = self.typed, self.before[-200:]
        if len(typed) > 1 and typed.isupper():
            word = word.upper()
        elif typed != typed.lower():
            word = typed + word[len(typed) :]
        elif not typed and word.islower() and _ENDS_SENTENCE.search(recent[-12:]):
            word = word.capitalize()
        return word.replace("'", "’") if "’" in recent or "’" in typed else word


def is_letter(character: str) -> bool:
    """Letters, and the accents and vowel signs that some scripts write as characters of their own."""
    return unicodedata.category(character)[0] in "LM"


def _start_of_last_word(text: str) -> int:
    start, limit = len(text), max(0, len(text) - LONGEST_WORD)
    while start > limit and (is_letter(text[start - 1]) or text[start - 1] in _APOSTROPHES):
        start -= 1
    return len(text) - len(text[start:].lstrip(_APOSTROPHES))
