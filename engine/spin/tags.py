"""Parts of speech, and the files that `build_lexicon` and `lexicon` share."""

from enum import IntFlag, auto
from importlib.resources import files

SOURCE = files("engine.spin") / "lists"
SWAPS, WORDS = "swaps.json", "words.json"


class Tag(IntFlag):
    """A part of speech with its inflection."""

    NOUN = auto()
    PLURAL = auto()
    VERB = auto()
    THIRD = auto()
    PAST = auto()
    PARTICIPLE = auto()
    GERUND = auto()
    ADJECTIVE = auto()
    COMPARATIVE = auto()
    SUPERLATIVE = auto()
    ADVERB = auto()
    PHRASE = auto()
