"""What `predict` returns, and what it asks of a method."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from engine.predict.caret import Caret
from engine.predict.typos import Typed

MAX_TOP = 20
MAX_PERSONAL = 3
MAX_ENDINGS = 3
MAX_PHRASE_WORDS = 5

Ranked = list[tuple[str, float]]
"""Words or runs of words with their probabilities, best first."""


@dataclass(frozen=True, slots=True)
class Suggestion:
    word: str
    probability: float


@dataclass(frozen=True, slots=True)
class Prediction:
    words: list[Suggestion]
    """Best first."""
    before: str
    """The text that a choice is added to: with the space it needs, and without the half-typed word."""
    note: str = ""
    phrase: str = ""
    """Two or more next words, if they were asked for and are likely enough."""
    endings: list[str] = field(default_factory=list)
    """Ways to finish the sentence, if they were asked for."""


@dataclass(frozen=True, slots=True)
class Query:
    caret: Caret
    typed: Typed
    allowed: Callable[[str], bool]
    """Whether a word may be offered."""

    def after(self, words: str) -> "Query":
        """The query for the word after `words`."""
        return Query(self.caret.after(words), Typed(""), self.allowed)


class Method(Protocol):
    """One method, at one `Query`."""

    def words(self, top: int) -> Ranked:
        """At least `top` words if there are so many. The half-typed word may be one of them."""

    def phrase(self, word: str, probability: float) -> str:
        """`word` and the words that are likely to follow it, or nothing if none is."""

    def endings(self, starts: Sequence[tuple[str, float]]) -> list[str]:
        """Ways to finish the sentence, each going on from one of `starts`."""
