"""What the operations on styles take and give."""

from dataclasses import dataclass
from typing import Literal

from engine.files import File


@dataclass(frozen=True, slots=True)
class Style:
    """Which style to write in. Wherever one is taken, a bare name serves too."""

    name: str = ""
    """Empty for the job's own default."""
    owner: str | None = None
    """Whose private styles to look among, before the shared ones."""
    optional: bool = False
    """Whether the default may stand in when there is no such style."""


@dataclass(frozen=True, slots=True)
class StyleInfo:
    name: str
    kind: Literal["built-in", "shared", "private"]

    @property
    def private(self) -> bool:
        return self.kind == "private"


@dataclass(frozen=True, slots=True)
class Trained:
    name: str
    words: int
    distinct_words: int
    replaced: bool
    """Whether a style of that name was there before."""
    skipped: list[str]
    """Files in folders and zips that were of no readable kind."""

    def summary(self) -> str:
        verb = "Retrained" if self.replaced else "Trained"
        return f"{verb} {self.name} on {self.words:,} words, {self.distinct_words:,} of them distinct."

    def note(self) -> str:
        if not self.skipped:
            return ""
        more = f" and {len(self.skipped) - 3:,} more" if len(self.skipped) > 3 else ""
        return f"Left out, as unreadable or of another kind: {', '.join(self.skipped[:3])}{more}."


@dataclass(frozen=True, slots=True)
class GramStats:
    """The runs of `n` words that no punctuation interrupts."""

    n: int
    total: int
    distinct: int
    cover_half: int
    """How many of the commonest make up half of the total."""
    cover_most: int
    """How many make up nine tenths."""
    commonest: list[tuple[str, int]]


@dataclass(frozen=True, slots=True)
class Stats:
    name: str
    bytes: int
    lines: int
    sentences: int
    estimated: bool
    """Whether `sentences` was scaled up from a sample."""
    grams: list[GramStats]
    """Words, bigrams and trigrams."""
    pictures: list[File]
    note: str
