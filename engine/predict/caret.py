"""Where the next word goes, and how it should look there."""

import re
import unicodedata
from typing import NamedTuple, Self

from engine.english.words import TITLES, lookup_form

MAX_WORD_LETTERS = 40
RECENT = 2000
"""In characters: how far back the text is searched for words and names that it has used."""

_MISTYPED_CAPITAL = re.compile(r"[A-Z]{2}(?!s$)[a-z'’]+|[a-z][A-Z'’]{3,}")
"""Neither "TVs" nor "iOS" is one."""
_APOSTROPHES = "'’"
_NO_SPACE_AFTER = re.compile(r"""(?:[\n(\[{“‘«„¿¡]|(?<!\S)["']|\w[-/])\Z""")
_ENDS_SENTENCE = re.compile(
    r"""(?:\A|\n|(?P<word>[\w.]*)(?<!\.)(?<!\.[A-Za-z])\.["'”’)]*\s|[!?]["'”’)]*\s)[\s"'“‘«„(¿¡]*\Z"""
)
"""Punkt cannot serve here: it needs the word after the mark."""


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
        joined = not text or text[-1].isspace() or _NO_SPACE_AFTER.search(text[-2:])
        return cls(text if joined else f"{text} ", "")

    @property
    def prefix(self) -> str:
        """What a fitting word starts with, in lower case."""
        return lookup_form(self.typed)

    @property
    def cased(self) -> str:
        """The typed letters with a mistyped capital mended: Shift held too long, or Caps Lock left on."""
        return self.typed.capitalize() if _MISTYPED_CAPITAL.fullmatch(self.typed) else self.typed

    @property
    def starts_sentence(self) -> bool:
        found = _ENDS_SENTENCE.search(self.before[-20:])
        return bool(found and (found["word"] or "").lower() not in TITLES)

    @property
    def may_be_name(self) -> bool:
        return self.typed[:1].isupper() and not self.starts_sentence

    def has_name(self, word: str) -> bool:
        """Whether the recent text has `word` with a capital inside a sentence."""
        return word.istitle() and bool(re.search(rf"[\w,] {re.escape(word)}\b", self.before[-RECENT:]))

    def after(self, words: str) -> "Caret":
        """The caret once `words` are taken."""
        return Caret(f"{self.before}{words} ", "")

    def with_apostrophes(self, words: str) -> str:
        """`words` with the kind of apostrophe that the writer uses."""
        return words.replace("'", "’") if "’" in self.before[-200:] + self.typed else words

    def fit(self, word: str) -> str:
        """`word` with the capitals typed or due at a sentence's start, and the writer's apostrophe."""
        typed = self.cased
        if len(typed) > 1 and typed.isupper():
            word = word.upper()
        elif typed != typed.lower() and word.lower().startswith(self.prefix):
            word = typed + word[len(typed) :]
        elif typed[:1].isupper() or (not typed and word.islower() and self.starts_sentence):
            word = word[:1].upper() + word[1:]
        return self.with_apostrophes(word)


def is_letter(character: str) -> bool:
    """Letters, and the accents and vowel signs that some scripts write as characters of their own."""
    return unicodedata.category(character)[0] in "LM"


def _start_of_last_word(text: str) -> int:
    start, limit = len(text), max(0, len(text) - MAX_WORD_LETTERS)
    while start > limit and (is_letter(text[start - 1]) or text[start - 1] in _APOSTROPHES):
        start -= 1
    return len(text) - len(text[start:].lstrip(_APOSTROPHES))
