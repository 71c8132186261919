"""Styles: built in, trained for everyone, or trained by one owner for their own use.

names      what a style may be called     store       trained styles' files
builtin    styles from corpora            private     an owner's text and quota
training   text to a style's file         stored      a style's file, opened
cache      the open styles                statistics, evaluation   figures about one
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from engine.files import File
from engine.resources import Resources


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


def list_styles(resources: Resources, owner: str | None = None) -> list[StyleInfo]:
    """The styles that `owner` can use now."""
    from engine.styles import builtin
    from engine.styles.store import StyleStore

    store = StyleStore(resources.settings)
    private = [] if owner is None else store.names(owner)
    shared = store.names(None)
    return [
        *(
            StyleInfo(name, "built-in")
            for name in builtin.available(resources)
            if name not in shared + private
        ),
        *(StyleInfo(name, "shared") for name in shared if name not in private),
        *(StyleInfo(name, "private") for name in private),
    ]


def train(
    resources: Resources,
    name: str,
    sources: Sequence[File | Path],
    owner: str | None = None,
    *,
    order: int = 4,
    min_count: int = 1,
    sample: float = 1,
    column: str | None = None,
    label_column: str | None = None,
    label: str | None = None,
) -> Trained:
    """Learn a style from documents, CSV tables, chat exports, and folders and zips of them.

    A style of the same name is replaced only once the new one is whole.

    Args:
        owner: Make it private to this owner, within the quotas in the settings.
        order: The longest run of tokens to count, from 3 to 6.
        min_count: Leave out the runs seen fewer times than this.
        sample: The share of lines to learn from.
        column: The heading of a table's text column, where it is not a usual one.
        label_column: The same for its label column.
        label: Learn only from the rows with this label, the folder of this name, or this author's messages.
    """
    from engine.corpus.reading import Reader
    from engine.styles import training

    limit = training.unpacked_limit(resources.settings, sources, owner)
    reader = Reader(sources, limit, column, label_column, label, sample)
    return training.train(resources, name, owner, reader, order, min_count)


def delete_styles(resources: Resources, owner: str | None, name: str | None = None) -> list[str]:
    """Erase one of an owner's styles or all of them, from disk and memory, and return the names erased.

    With no owner, erase the shared style called `name`.
    """
    from engine.styles.cache import StyleCache
    from engine.styles.store import StyleStore

    erased = StyleStore(resources.settings).delete(owner, name)
    resources.get(StyleCache).drop_stale()
    return erased


def stats(resources: Resources, style: Style | str = "", pictures: bool = True) -> Stats:
    """Figures about a style's text, and plots of its commonest words and its coverage."""
    from engine.styles.cache import open_style
    from engine.styles.statistics import describe

    return describe(open_style(resources, style), pictures)
