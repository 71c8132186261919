"""Rewording text without changing what it says, and the alternatives for one word."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.documents import FORMATS
from engine.documents.edits import Change
from engine.files import File
from engine.resources import Resources
from engine.settings import SpinMethod
from engine.styles import Style

__all__ = [
    "DEFAULT_RATES",
    "FORMATS",
    "Change",
    "Spun",
    "Synonym",
    "Version",
    "spin",
    "spin_file",
    "synonyms",
]

DEFAULT_RATES: dict[SpinMethod, float] = {"neural": 0.5, "trigram": 0.3}
MOST_VARIANTS = 10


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


def spin(
    resources: Resources,
    text: str,
    *,
    rate: float | None = None,
    seed: int | None = None,
    method: SpinMethod | None = None,
    style: Style | str | None = None,
    keep: Sequence[str] = (),
    variants: int = 1,
    protect: Sequence[tuple[int, int]] = (),
    seams: Sequence[int] = (),
) -> Spun:
    """Reword a text. All but the changed words stays as it was, character for character.

    Args:
        rate: From 0, which changes nothing, to 1, which trades caution for change.
        style: The corpus that `trigram` draws from.
        keep: Words and phrases to leave alone.
        variants: How many versions to make.
        protect: Spans to leave alone.
        seams: Offsets where the text's formatting changes. No change crosses one.
    """
    from engine.documents.document import Document
    from engine.spin.versions import rewrite

    document = Document(text, protect, seams)
    return rewrite(resources, document, rate, seed, method, style, keep, variants)


def spin_file(
    resources: Resources,
    file: File,
    *,
    rate: float | None = None,
    seed: int | None = None,
    method: SpinMethod | None = None,
    style: Style | str | None = None,
    keep: Sequence[str] = (),
    variants: int = 1,
) -> Spun:
    """Reword the prose in a file of one of the `FORMATS`. Each version has a file in the same format."""
    from engine.documents.opening import open_document
    from engine.spin.versions import rewrite

    return rewrite(resources, open_document(file), rate, seed, method, style, keep, variants)


def synonyms(resources: Resources, text: str, start: int, end: int, *, top: int = 8) -> list[Synonym]:
    """What could stand for `text[start:end]` in its sentence, best first and inflected to fit."""
    from engine.spin.swap.alternatives import alternatives

    return alternatives(resources, text, start, end)[:top]
