"""An n-gram model as its users see it: keys in, keys out. See `engine.english.text.keys`."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

import numpy as np

from engine.english import text
from engine.ngram import smoothing
from engine.ngram.archive import Archive
from engine.ngram.counts import Column, Counts
from engine.ngram.vocabulary import UNKNOWN, Codebook

Method = Literal["backoff", "kneser-ney"]

WHOLE = ""
"""The part that holds all of an archive's text."""

_WHOLE_SHARE = 0.6
"""The whole text's share in the predictions for one part of it."""
_TAIL = 400
"""How many of a text's last characters can matter to its context."""


class Model:
    """One part of an archive. Kneser-Ney mixes it with the whole, which has seen more."""

    def __init__(self, archive: Archive, part: str = WHOLE) -> None:
        self.codebook = Codebook(archive)
        self.counts = Counts(archive, part)
        self.order = self.counts.order
        self._whole = None if part == WHOLE else Counts(archive, WHOLE)
        # Most contexts back off to the same few short ones, and so have the same terms.
        self._likeliest = lru_cache(1 << 11)(smoothing.likeliest)

    def context(self, written: str) -> tuple[str, ...]:
        """The keys that decide what follows `written`."""
        pieces = written[-_TAIL:].rpartition("\n")[2].split()
        keys: list[str] = []
        while pieces and len(keys) < self.order - 1:
            keys[:0] = text.keys(pieces.pop())
        return (text.EDGE, *keys)[1 - self.order :]

    def top(
        self, context: Sequence[str], k: int, prefix: str = "", method: Method = "kneser-ney"
    ) -> list[tuple[str, float]]:
        """The `k` likeliest next words that start with `prefix`, and their probabilities, best first."""
        among = self.codebook.starting(text.key(prefix))
        if not (among and k > 0):
            return []
        found = self._likeliest(tuple(self._terms(context, method)), among, k)
        return [(self.codebook.key(code), probability) for code, probability in found]

    def probabilities(self, context: Sequence[str], words: Sequence[str]) -> list[float]:
        """Each key's Kneser-Ney probability of coming next; 0 for one never seen."""
        codes = np.array(self._codes(words), np.int64).astype(np.uint32)
        found: list[float] = smoothing.probabilities(self._terms(context, "kneser-ney"), codes).tolist()
        return found

    def cased(self, word: str) -> str:
        """The word as it is usually written inside a sentence."""
        code = self.codebook.code(word)
        return word if code == UNKNOWN else self.codebook.cased(code)

    def count(self, keys: Sequence[str]) -> int:
        """How often the n-gram occurs."""
        *context, last = self._codes(keys)
        followers = self.counts.followers(tuple(context))
        return (
            int(followers.counts_of(np.array([last], np.uint32))[0]) if followers and last != UNKNOWN else 0
        )

    def followers(self, context: Sequence[str]) -> dict[str, int]:
        """The counts of all that followed exactly this context, punctuation and `EDGE` included."""
        followers = self.counts.followers(self._codes(context))
        return self._table(followers.codes, followers.counts) if followers else {}

    def middles(self, left: str, right: str) -> dict[str, int]:
        """The counts of the words seen between two keys."""
        codes = self._codes([left, right])
        if UNKNOWN in codes:
            return {}
        middles, counts = self.counts.middles(*codes)
        return self._table(middles, counts * (middles >= self.codebook.words.start))

    def vocabulary(self) -> dict[str, int]:
        """The count of each word."""
        first = self.codebook.words.start
        counts = zip(
            self.codebook.all_keys()[first:], self.counts.levels[0].counts[first:].tolist(), strict=True
        )
        return {word: count for word, count in counts if count}

    def _codes(self, keys: Sequence[str]) -> tuple[int, ...]:
        return tuple(map(self.codebook.code, keys))

    def _table(self, codes: Column, counts: Column) -> dict[str, int]:
        pairs = zip(codes.tolist(), counts.tolist(), strict=True)
        return {self.codebook.key(code): count for code, count in pairs if count}

    def _terms(self, context: Sequence[str], method: Method) -> list[smoothing.Term]:
        codes = self._codes(context[1 - self.order :])
        if method == "backoff":
            return smoothing.backoff(self.counts, codes)
        if not self._whole:
            return smoothing.kneser_ney(self.counts, codes)
        # A part has too little text for the longest contexts, so those are left to the whole.
        own = smoothing.kneser_ney(self.counts, codes[2 - self.order :], 1 - _WHOLE_SHARE)
        return own + smoothing.kneser_ney(self._whole, codes, _WHOLE_SHARE)
