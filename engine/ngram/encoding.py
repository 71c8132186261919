"""Text to a stream of integer codes.

Running the tokenizer over all of a corpus would be the slowest step of training. But text repeats
itself: it is cut at white space, and only the pieces not met before are tokenized.
"""

import re
from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from engine.english import text
from engine.english.text import EDGE, is_word
from engine.ngram.pieces import CAPACITY, PieceTable, ranges
from engine.ngram.vocabulary import EDGE_CODE

Codes = NDArray[np.uint32]

_LINE_END = b"\xff"
"""No UTF-8 text holds this byte."""
_SPACE = re.compile(r"\s")
_CHUNK = 1 << 18
_MAX_PIECES = CAPACITY - 3 * _CHUNK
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


class TextEncoder:
    """Takes lines, many at a time. Until `finish`, a code stands for a token as it is spelt."""

    def __init__(self) -> None:
        self._spellings: list[str] = []
        self._stream = array("I", [EDGE_CODE])
        self._memory = _Memory(self._spellings)

    def __len__(self) -> int:
        return len(self._stream)

    def add(self, lines: str) -> None:
        for chunk in _chunks(f"{lines}\n"):
            if len(self._memory) > _MAX_PIECES:
                self._memory = _Memory(self._spellings)
            codes = self._memory.encode(chunk)
            edges = np.append(self._stream[-1] == EDGE_CODE, codes == EDGE_CODE)
            self._stream.frombytes(codes[~(edges[1:] & edges[:-1])].tobytes())

    def finish(self) -> Encoded:
        """Merge the spellings that have one key, and number them as `Vocabulary` expects."""
        del self._memory
        forms = [EDGE, *map(text.form, self._spellings)]
        self._spellings.clear()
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


class _Memory:
    """The codes of the tokens in each piece met so far. New spellings join a list, and count from 1."""

    def __init__(self, spellings: list[str]) -> None:
        self._spellings = spellings
        self._pieces, self._tokens = PieceTable(), PieceTable()
        self._token_codes = np.zeros(CAPACITY, np.uint32)
        self._codes = array("I", [EDGE_CODE])
        self._starts = np.zeros(CAPACITY, np.int32)
        self._lengths = np.zeros(CAPACITY, np.int32)
        """Piece `i` is the `_lengths[i]` codes from `_codes[_starts[i]]` on."""
        self._lengths[self._pieces.number(_LINE_END)[0]] = 1
        self._tokens.number(_LINE_END)

    def __len__(self) -> int:
        return max(self._pieces.size, self._tokens.size)

    def encode(self, lines: str) -> Codes:
        numbers, new, pieces = self._pieces.number(_marked(lines))
        codes = self._tokenize(pieces.decode())
        ends = np.flatnonzero(codes == EDGE_CODE)
        lengths = np.diff(ends, prepend=-1) - 1
        self._starts[new], self._lengths[new] = len(self._codes) + ends - lengths, lengths
        self._codes.frombytes(codes.tobytes())
        places = ranges(self._starts.take(numbers), self._lengths.take(numbers))
        return np.frombuffer(self._codes, np.uint32).take(places)

    def _tokenize(self, lines: str) -> Codes:
        numbers, new, spellings = self._tokens.number(_marked(" ".join(text.spellings(lines))))
        self._token_codes[new] = len(self._spellings) + 1 + np.arange(len(new))
        self._spellings += spellings.decode().split("\n")[:-1]
        return self._token_codes.take(numbers)


def _marked(lines: str) -> bytes:
    return lines.encode(errors="replace").replace(b"\n", b" " + _LINE_END + b" ")


def _chunks(lines: str) -> Iterator[str]:
    """Stretches that fit the processor's cache, cut at white space unless there is none for very long."""
    start = 0
    while start < len(lines):
        space = _SPACE.search(lines, start + _CHUNK, start + 2 * _CHUNK)
        stop = space.start() if space else start + 2 * _CHUNK
        yield lines[start:stop]
        start = stop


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
