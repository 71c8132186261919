"""What the spinner is asked, and what it answers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from engine.documents.edits import Change
from engine.files import File
from engine.problems import Problem
from engine.settings import SpinMethod
from engine.styles import Style

Mode = Literal["standard", "simple", "formal", "casual", "shorter", "correct"]

DEFAULT_RATES: dict[SpinMethod, float] = {"rewrite": 0.5, "neural": 0.5, "trigram": 0.3}
MAX_VARIANTS = 10
MAX_RETRIES = 50
MAX_INSTRUCTION = 500


@dataclass(frozen=True, slots=True)
class Order:
    """The options of `spin`, checked and with their defaults filled in."""

    method: SpinMethod
    mode: Mode
    rate: float
    seed: int
    variants: int
    retry: Sequence[int]
    style: Style | str | None
    keep: Sequence[str]
    instruction: str = ""
    to: str = ""
    """For a translation, the language's code."""
    language: str = ""
    """The text's own, if it is to be corrected or reworded in another than English."""


@dataclass(frozen=True, slots=True)
class Draft:
    """What a method makes of one sentence. Offsets count the prose."""

    start: int
    end: int
    versions: list[list[Change]]
    """The changes of each variant."""
    spintax: list[list[Change]]
    """For each place that changes in the first variant, all that it may become."""
    alternatives: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    """Why what was asked could not be done, if so."""


@dataclass(frozen=True, slots=True)
class Sentence:
    """A sentence of the first version. `start` and `end` count as the changes' offsets do."""

    number: int
    """From 1. `undo` and `retry` take it."""
    start: int
    end: int
    old: str
    new: str
    """The same as `old` if the sentence stayed, or was put back."""
    alternatives: list[str]
    """Other rewrites that passed the checks."""
    links: list[str] = field(default_factory=list)
    """The words of each link in a file's sentence. A `wording` that keeps them keeps the link on them."""


@dataclass(frozen=True, slots=True)
class Version:
    text: str
    changes: list[Change]
    file: File | None = None
    """The reworded file, if one was given."""


@dataclass(frozen=True, slots=True)
class Spun:
    original: str
    """What the changes' offsets count: the text, a text file's source, or the words of a .docx."""
    versions: list[Version]
    spintax: str
    """The original with every place that may change written as `{big|large}`."""
    rate: float
    seed: int
    note: str = ""
    method: SpinMethod = "neural"
    sentences: list[Sentence] = field(default_factory=list)
    can_rewrite: bool = False
    """Whether there is a writer, and so whether `rewrite` and its modes can be asked for."""
    kinds: list[str] = field(default_factory=list)
    """In the mode `correct`, what kind of mistake each of the `changes` mends."""

    @property
    def text(self) -> str:
        return self.versions[0].text

    @property
    def changes(self) -> list[Change]:
        return self.versions[0].changes


@dataclass(frozen=True, slots=True)
class Synonym:
    word: str
    probability: float
    """An estimate that a reader would accept it in the word's place."""
    article: str = "a"
    """Whether it takes "a" or "an"."""
