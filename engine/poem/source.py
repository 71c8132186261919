"""The text that a poem takes after, and must not copy."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from heapq import nlargest
from itertools import islice, takewhile

import numpy as np

from engine.resources import Resources
from engine.styles import Style
from engine.styles.cache import open_style
from engine.styles.stored import OpenStyle

RUN = 5
"""No poem shares this many words in a row with its source."""

_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*")
_CLAUSE_END = re.compile(r"(?<=[.,;:!?])\s+")
_PLAIN_LINE = re.compile(r"[A-Za-z][A-Za-z ,.;:'’]{20,70}")
_MAX_LINE_LENGTH = 70
_MAX_LINES = 20_000


def open_source(resources: Resources, style: Style | str | None) -> OpenStyle:
    """The style asked for, or Frost. A user's standing choice displaces him only if it is a trained one."""
    opened = open_style(resources, style, default="frost")
    if isinstance(style, Style) and style.optional and not opened.trained:
        return open_style(resources, "frost")
    return opened


def spellings(text: str) -> list[str]:
    """A text's words as written. Hyphens part words, so that no punctuation can hide a copy."""
    return _WORD.findall(text.replace("’", "'"))


def words(text: str) -> list[str]:
    return spellings(text.lower())


class Runs:
    """Every run of `RUN` words in some texts, as sorted hashes: eight bytes a word."""

    def __init__(self, texts: Iterable[str]) -> None:
        hashes = (np.fromiter(self._hash(words(text)), np.int64) for text in texts)
        last = np.array([np.iinfo(np.int64).max])  # So that every search lands on an entry.
        self._hashes = np.sort(np.concatenate([*hashes, last])).data

    def found_in(self, said: Sequence[str]) -> bool:
        """Whether these words hold one of the runs."""
        hashes = self._hashes
        return any(hashes[bisect_left(hashes, run)] == run for run in self._hash(said))

    def _hash(self, said: Sequence[str]) -> Iterable[int]:
        bare = " ".join(said).replace("'", "").split()
        return map(hash, zip(*[bare[start:] for start in range(RUN)], strict=False))


class VerseSource:
    """A style's text, seen as verse: prose is cut into lines at its clauses."""

    @classmethod
    def of(cls, style: OpenStyle) -> "VerseSource":
        return cls(style.text(), imitated=style.name != "frost")

    def __init__(self, text: str, imitated: bool = True) -> None:
        self.imitated = imitated
        """Whether the writer is shown its passages. The bank has Frost's manner, and his own lines in the
        prompt make for less sense."""
        self.runs = Runs(_blocks(text))
        clauses = (
            clause.strip()
            for line in text.splitlines()
            for clause in (_CLAUSE_END.split(line) if len(line) > _MAX_LINE_LENGTH else [line])
        )
        self.lines = list(islice(filter(None, clauses), _MAX_LINES))

    @cached_property
    def counts(self) -> Counter[str]:
        """How often each word is written in lower case, which leaves names out."""
        return Counter(filter(str.islower, spellings("\n".join(self.lines))))

    def nearest(self, wanted: Collection[str], count: int) -> list[str]:
        """The passages with most of the wanted words, nearest last."""
        return nlargest(count, self._passages, key=lambda text: len(set(words(text)) & set(wanted)))[::-1]

    @cached_property
    def _passages(self) -> list[str]:
        """Whole sentences of two to four lines, free of dialogue and of anything but plain words."""
        found = []
        for start in range(len(self.lines)):
            if start == 0 or self.lines[start - 1].endswith((".", "?", "!")):
                lines = list(takewhile(_PLAIN_LINE.fullmatch, self.lines[start : start + 4]))
                if ends := [end for end, line in enumerate(lines, 1) if end > 1 and line.endswith(".")]:
                    found.append("\n".join(line[0].upper() + line[1:] for line in lines[: ends[0]]))
        return found


def _blocks(text: str, size: int = 1 << 20, overlap: int = 1 << 10) -> Iterable[str]:
    """Overlapping slices, so that a large text is never a list of words all at once."""
    return (text[start : start + size + overlap] for start in range(0, len(text), size))
