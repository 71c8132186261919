"""Styles: built in, trained for everyone, or trained by one owner for their own use.

results      what is asked and answered     names        what a style may be called
builtin      styles from corpora            store        trained styles' files
training     a user's files to a style      private      an owner's text and quota
writing      text to a style's file         stored       a style's file, opened
cache        the open styles                statistics   figures about one
evaluation   how well one predicts
"""

from collections.abc import Sequence
from pathlib import Path

from engine.files import File
from engine.resources import Resources
from engine.styles.results import GramStats, Stats, Style, StyleInfo, Trained
from engine.styles.store import StyleStore, list_styles

__all__ = [
    "GramStats",
    "Stats",
    "Style",
    "StyleInfo",
    "Trained",
    "delete_styles",
    "list_styles",
    "stats",
    "train",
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
    from engine.corpus.reading import Reader, Selection
    from engine.styles import training

    limit = training.unpacked_limit(resources.settings, sources, owner)
    reader = Reader(Selection(sources, limit, column, label_column, label), sample)
    return training.train(resources, name, owner, reader, order, min_count)


def delete_styles(resources: Resources, owner: str | None, name: str | None = None) -> list[str]:
    """Erase one of an owner's styles or all of them, from disk and memory, and return the names erased.

    With no owner, erase the shared style called `name`.
    """
    from engine.styles.cache import StyleCache

    erased = StyleStore(resources.settings).delete(owner, name)
    resources.get(StyleCache).drop_stale()
    return erased


def stats(resources: Resources, style: Style | str = "", pictures: bool = True) -> Stats:
    """Figures about a style's text, and plots of its commonest words and its coverage."""
    from engine.styles.cache import open_style
    from engine.styles.statistics import describe

    return describe(open_style(resources, style), pictures)
