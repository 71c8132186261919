"""What a poem is about, read from whatever the user typed."""

import re
import unicodedata
from dataclasses import dataclass
from random import Random

from engine.english.obscenity import is_obscene
from engine.english.words import word_set
from engine.poem.english import ARTICLES, FUNCTION, LINKS, UNFINISHED
from engine.poem.source import words

_TITLE_WORDS, _TITLE_CHARACTERS = 8, 60
_READ_CHARACTERS = 300
_REQUEST = re.compile(r"(?:please )?(?:(?:write|make)(?: me)? )?(?:(?:an? )?poem (?:about|on)|about) ", re.I)
_CLAUSE_END = re.compile(r"(?<=\w{4})[.,;:!?] ")
_SUGGESTIONS = word_set("""
    apples birches brook clover dusk embers fog frost geese hay lantern maples meadow moonlight moss owl
    pasture pines pond porch rain shadows sparrows swallows thaw thunder twilight violets window woods
""")


@dataclass(frozen=True, slots=True)
class Topic:
    title: str
    phrase: str
    """The topic as typed, cut to a length that the model can read."""

    @classmethod
    def read(cls, text: str, seed: int) -> "Topic":
        """An empty topic is replaced by one that the seed picks. Obscene words are left out."""
        text = unicodedata.normalize("NFC", text.strip()[:_READ_CHARACTERS])
        typed = ("".join(filter(str.isprintable, part)) for part in text.split())
        phrase = " ".join(part for part in typed if part and not any(map(is_obscene, words(part))))
        if request := _REQUEST.match(phrase):
            phrase = phrase[request.end() :]
        phrase = phrase.strip(" .,;:!\"'“”‘’") or Random(seed).choice(sorted(_SUGGESTIONS))
        return cls(_title(phrase), phrase)

    @property
    def words(self) -> list[str]:
        """The title's words that mean something, in lower case."""
        return [word.removesuffix("'s") for word in words(self.title) if word not in FUNCTION]

    @property
    def spellings(self) -> list[str]:
        """Those words as a poem would spell them: a lone capital among small letters marks a name."""
        names = [] if self.phrase.istitle() else re.findall(r"(?<=[a-z,] )[A-Z][a-z]+", self.phrase)
        return [word.capitalize() if word.capitalize() in names else word for word in self.words]


def _title(phrase: str) -> str:
    parts = phrase.split()
    if len(parts) > _TITLE_WORDS or len(phrase) > _TITLE_CHARACTERS:
        parts = _CLAUSE_END.split(phrase)[0].split()[:_TITLE_WORDS]
        while len(parts) > 1 and (
            parts[-1].lower() in UNFINISHED or len(" ".join(parts)) > _TITLE_CHARACTERS
        ):
            parts.pop()
    small = ARTICLES | LINKS
    cased = (part if at and part in small else part[0].upper() + part[1:] for at, part in enumerate(parts))
    return " ".join(cased)[:_TITLE_CHARACTERS].rstrip(" ,;:")
