"""English words by their first token, which turns one next-token distribution into a guess at every word.

A word's estimate is the model's probability for its first token, times the word's share of all the words that
begin with that token. Most words are a token of their own, with a share near 1, so the estimate is close and
completing a word seldom needs the model again.
"""

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from engine import work
from engine.english.frequencies import commonest
from engine.models.language import LanguageModel
from engine.predict.typos import LIKELY, Typed, corrections
from engine.resources import Arrays, Resources

VERSION = 3
SIZE = 120_000
CASINGS = (str.lower, str.capitalize, str.upper)
CASING_ODDS = (1.0, 0.3, 0.01)

_WORD = re.compile(r"(?=.{1,24}$)[a-zé]+(?:'[a-z]+)?")

Floats = NDArray[np.float32]
Rows = NDArray[np.intp]


class Lexicon:
    """Tables are indexed by whether a space comes first, then by word and casing."""

    def __init__(self, resources: Resources) -> None:
        model = resources.get(LanguageModel)
        tables = resources.arrays(f"predict/{model.identity}-lexicon-{VERSION}", lambda: _build(model))
        self._words, self._first, self._share = tables["words"], tables["first"], tables["share"]
        self.opening: NDArray[np.bool_] = tables["opening"]
        """Whether each token can begin a word, by whether a space comes first."""
        self._apostrophes = tables["apostrophes"]
        self._straight, self._curly = (model.encode(mark)[0] for mark in "'’")
        self.inside: NDArray[np.int64] = np.sort(np.concatenate([tables["lettered"], self._apostrophes]))
        """The tokens that can lengthen a word, in order."""

    def lengthening(self, next_token: Floats) -> tuple[Floats, float]:
        """From a distribution within a word: that of the `inside` tokens, and the chance that the word ends.

        The model spells "don't" with either apostrophe, so the curly one's share goes to the straight ones.
        A bare apostrophe usually closes a quotation or a plural, so it counts as an end too.
        """
        straight = float(next_token[self._apostrophes].sum())
        next_token[self._apostrophes] *= 1 + float(next_token[self._curly]) / max(straight, 1e-20)
        inside = next_token.take(self.inside)
        return inside, max(0.0, 1 - float(inside.sum() - next_token[self._straight]))

    def is_typo(self, word: str) -> bool:
        """Whether one likely typo makes `word` from a listed word."""
        meant = [other for other, odds in corrections(word.lower()) if odds >= LIKELY]
        return bool(self._rows(dict.fromkeys(meant, 1.0), whole=True)[0].size)

    def share(self, spelling: str, spaced: bool) -> float | None:
        """The spelling's share of its first token, if it is listed."""
        if (row := self._find(spelling.lower())) is not None:
            for casing, share in zip(CASINGS, self._share[int(spaced), row], strict=True):
                if casing(spelling) == spelling:
                    return float(share)
        return None

    def estimate(self, next_token: Floats, typed: Typed, spaced: bool, capital: bool) -> tuple[Rows, Floats]:
        """The rows of the words that `typed` may stand for, and by row and casing the estimates, times the
        odds of so typing them. A row may come twice."""
        first, share = self._first[int(spaced)], self._share[int(spaced)]
        if "" in typed.starts:
            return np.arange(len(first)), next_token.take(first) * share
        started, started_odds = self._rows(typed.starts, whole=False)
        whole, whole_odds = self._rows(typed.words, whole=True)
        rows, odds = np.concatenate([started, whole]), np.concatenate([started_odds, whole_odds])
        estimates = next_token.take(first.take(rows, axis=0)) * share.take(rows, axis=0) * odds[:, None]
        if capital:
            estimates[:, 0] = 0
        return rows, estimates

    def best(self, rows: Rows, estimates: Floats, count: int) -> Iterator[tuple[str, float]]:
        """The likeliest spellings, and their estimates."""
        flat = estimates.ravel()
        best = np.argpartition(-flat, count)[:count] if len(flat) > count else np.arange(len(flat))
        for index in best[flat[best] > 0].tolist():
            row, casing = divmod(index, len(CASINGS))
            yield CASINGS[casing](self._words[rows[row]].decode()), float(flat[index])

    def _rows(self, odds: dict[str, float], whole: bool) -> tuple[Rows, Floats]:
        """The rows that equal a key, or unless `whole` start with one, and each row's odds."""
        keys = [key.encode(errors="replace") for key in odds]
        end = b"\x01" if whole else b"\xff"
        # Of the table's own width, or NumPy would widen a copy of the table for each search.
        starts = self._words.searchsorted(np.array(keys, self._words.dtype))
        ends = self._words.searchsorted(np.array([key + end for key in keys], self._words.dtype))
        counts = ends - starts
        rows = np.repeat(starts - (counts.cumsum() - counts), counts) + np.arange(counts.sum())
        return rows, np.repeat(np.array(list(odds.values()), np.float32), counts)

    def _find(self, word: str) -> int | None:
        encoded = word.encode(errors="replace")
        row = int(self._words.searchsorted(encoded[: self._words.itemsize]))
        return row if row < len(self._words) and self._words[row] == encoded else None


def _build(model: LanguageModel) -> Arrays:
    listed = (pair for pair in commonest() if _WORD.fullmatch(pair[0]))
    words, frequencies = zip(*sorted(islice(listed, SIZE)), strict=True)
    odds = np.outer(frequencies, CASING_ODDS)
    odds[[len(word) == 1 for word in words], -1] = 0  # "A" is counted once.

    first = np.empty((2, *odds.shape), np.int32)
    for row, word in enumerate(words):
        if not row % 4000:
            work.report("Indexing words", row, len(words))
        first[:, row] = [[model.encode(space + casing(word))[0] for casing in CASINGS] for space in ("", " ")]
    share = [odds / np.maximum(np.bincount(tokens.ravel(), odds.ravel())[tokens], 1e-30) for tokens in first]

    inside = np.array([_is_lettered(piece) for piece in model.pieces])
    spaced = np.array([piece[:1] == b" " and _is_lettered(piece[1:]) for piece in model.pieces])
    return {
        "words": np.array([word.encode() for word in words]),
        "first": first,
        "share": np.array(share, np.float32),
        "opening": np.array([inside, spaced]),
        "lettered": np.flatnonzero(inside),
        "apostrophes": np.flatnonzero([bool(re.fullmatch(b"'[a-zA-Z]*", piece)) for piece in model.pieces]),
    }


def _is_lettered(piece: bytes) -> bool:
    """Whether the piece starts with a letter, or with part of a character that may be one."""
    first = piece.decode(errors="replace")[:1]
    return first.isalpha() or (first == "\ufffd" and piece[0] not in b"\xc2\xe2\xf0")
