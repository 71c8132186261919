"""Text to a stream of integer codes.

Running the tokenizer over all of a corpus would be the slowest step of training. But text repeats
itself: it is cut at white space, and only the pieces not met before are tokenized.
"""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice

import numpy as np
from numpy.typing import NDArray

from engine import text
from engine.ngram.vocabulary import EDGE_CODE
from engine.text import EDGE, is_word

Codes = NDArray[np.uint32]

_LINE_END = "\0"
_MAX_PIECES = 1 << 20
"""How many distinct pieces to remember before starting afresh, which bounds memory."""
_STEP = 1 << 20
_SENTENCE_OPENERS = frozenset([EDGE, *'.!?…:"'])
_ALWAYS_CAPITAL = re.compile(r"I('(m|d|ll|ve))?")


@dataclass(frozen=True, slots=True)
class Encoded:
    codes: Codes
    """The tokens, with one `EDGE_CODE` before and after each line."""
    keys: list[str]
    cased: list[str]


class Encoder:
    """Takes lines, many at a time. Until `finish`, a code stands for a token in its own letter case."""

    def __init__(self) -> None:
        self._forms = _numbering(EDGE)
        self._stream = array("I", [EDGE_CODE])
        self._forget_pieces()

    def __len__(self) -> int:
        return len(self._stream)

    def add(self, lines: str) -> None:
        known = len(self._pieces)
        pieces = f"{lines}\n".replace("\n", f" {_LINE_END} ").split()
        numbers = np.fromiter(map(self._pieces.__getitem__, pieces), np.intp, len(pieces))
        self._learn(_newest(self._pieces, known))
        codes = self._expand(numbers)
        blank_line = (codes == EDGE_CODE) & (np.roll(codes, 1) == EDGE_CODE)
        self._stream.frombytes(codes[~blank_line].tobytes())
        if len(self._pieces) > _MAX_PIECES:
            self._forget_pieces()

    def _forget_pieces(self) -> None:
        self._pieces = _numbering(_LINE_END)
        self._tokens = array("I", [EDGE_CODE])
        self._starts = array("q", [0, 1])
        """Piece `i` is made of `_tokens[_starts[i] : _starts[i + 1]]`."""

    def _learn(self, pieces: list[str]) -> None:
        code = self._forms.__getitem__
        for piece in pieces:
            self._tokens.extend(map(code, text.forms(piece)))
            self._starts.append(len(self._tokens))

    def _expand(self, pieces: NDArray[np.intp]) -> Codes:
        starts = np.frombuffer(self._starts, np.int64)
        first = starts[pieces]
        lengths = starts[pieces + 1] - first
        ends = np.cumsum(lengths)
        places = np.repeat(first - ends + lengths, lengths) + np.arange(ends[-1])
        return np.frombuffer(self._tokens, np.uint32)[places]

    def finish(self) -> Encoded:
        """Merge the forms that differ only in case, and number them as `Vocabulary` expects."""
        self._forget_pieces()
        forms = list(self._forms)
        self._forms.clear()
        lowered = list(map(str.lower, forms))
        keys = [EDGE, *sorted(sorted(set(lowered[1:])), key=is_word)]
        recode = np.fromiter(map(dict(zip(keys, count())).__getitem__, lowered), np.uint32, len(forms))
        codes = np.frombuffer(self._stream, np.uint32)
        uses = _uses_within_sentences(codes, forms)
        ranked = np.lexsort((-uses, recode))
        usual = ranked[np.searchsorted(recode[ranked], np.arange(len(keys)))]
        cased = [
            forms[form] if used else _without_opening_capital(forms[form])
            for form, used in zip(usual.tolist(), uses[usual].tolist(), strict=True)
        ]
        for step in steps(codes):
            step[:] = recode[step]
        return Encoded(codes, keys, cased)


def steps(codes: Codes) -> Iterator[Codes]:
    """Views of the stream, small enough for NumPy's temporary arrays not to matter."""
    return (codes[start : start + _STEP] for start in range(0, len(codes), _STEP))


def _uses_within_sentences(codes: Codes, forms: list[str]) -> NDArray[np.intp]:
    """How often each form stands where its case is its own, and not that of a sentence's start."""
    inside = ~np.fromiter(map(_SENTENCE_OPENERS.__contains__, forms), np.bool_, len(forms))
    uses = np.zeros(len(forms), np.intp)
    for before, step in zip(steps(codes[:-1]), steps(codes[1:]), strict=True):
        uses += np.bincount(step[inside[before]], minlength=len(forms))
    return uses


def _without_opening_capital(form: str) -> str:
    keep = form[1:] != form[1:].lower() or _ALWAYS_CAPITAL.fullmatch(form)
    return form if keep else form.lower()


def _numbering(first: str) -> defaultdict[str, int]:
    """A table that gives each new string the next number."""
    return defaultdict(count(1).__next__, {first: 0})


def _newest(table: dict[str, int], known: int) -> list[str]:
    return list(islice(reversed(table), len(table) - known))[::-1]
