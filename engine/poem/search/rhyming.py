"""Which words may end a line, and the look-ahead that steers a line toward them.

The look-ahead is the backward algorithm on a bigram model of the bank and the source, as in tractable
control of generation (Zhang et al., "GeLaTo", 2023). It ranks hypotheses, and is no part of their scores.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from engine.english.pronunciation import Sound
from engine.poem.bank import Bank
from engine.poem.search.judge import fitted
from engine.poem.search.reader import Floats
from engine.poem.search.vocabulary import Mask, Vocabulary
from engine.poem.source import VerseSource, words

_DISCOUNT = 0.8
"""Absolute discounting: taken from each bigram's count, and left to the unigrams."""
_BANK_WEIGHT = 2
_END_PRIOR, _END_PRIOR_USES = 0.15, 3
"""Smoothing: the chance that a content word ends its line, and how many uses that guess is worth."""
_TOPICAL = 0.85
"""How far the words that this poem is expected to end its lines on displace those that any poem does."""
_AMPLE = 0.04
"""The share of all line ends above which a word's partners make it no easier to answer."""
_STOCK, _STOCK_COST = 0.025, 2.8
"""The share of the writer's rhymes above which a sound is stock, and its cost for each nat above."""
_SPARE_PARTNERS = 2


class Bigrams:
    """Counts of neighbouring words, and of the words that end lines."""

    def __init__(self, bank: Bank, source: VerseSource) -> None:
        banked = [words(line) for poem in bank.poems for line in poem.lines]
        lines = [said for said in banked * _BANK_WEIGHT + list(map(words, source.lines)) if said]
        self.pairs = Counter(pair for said in lines for pair in pairwise(said))
        self.uses = Counter(word for said in lines for word in said)
        self.ends = Counter(said[-1] for said in lines)


class Rhyming:
    """Each array has one entry for each word of the vocabulary.

    Args:
        allowed: The words that may be used.
        expected: The log-probability that each ends a line of this poem, if the writer can tell.
    """

    def __init__(
        self, vocabulary: Vocabulary, bigrams: Bigrams, allowed: Mask, expected: Floats | None
    ) -> None:
        self._vocabulary, index = vocabulary, vocabulary.index
        self._usable = vocabulary.can_rhyme & allowed
        rows = [(index[a], index[b], n) for (a, b), n in bigrams.pairs.items() if a in index and b in index]
        self._before, self._after, counts = np.array(rows).T
        size = len(vocabulary.words)
        totals = np.bincount(self._before, counts, size) + 1
        self._bigram = (counts - _DISCOUNT) / totals[self._before]
        self._backoff = 1 - np.bincount(self._before, self._bigram, size)
        unigram = np.bincount(self._after, minlength=size) + np.exp(vocabulary.log_count) / 1e5 + 0.05
        self._unigram = unigram * allowed / unigram.sum()
        uses, ends = self._counts(bigrams.uses), self._counts(bigrams.ends)
        self.ending = (ends + _END_PRIOR * _END_PRIOR_USES) / (uses + _END_PRIOR_USES)
        """The chance that a line ends, once it has come to this word."""
        likely_ends = self._usable * (ends + self._unigram * self.ending * ends.sum())
        likely_ends /= likely_ends.sum()
        if expected is not None:
            topical = self._usable * np.exp(expected)
            likely_ends += _TOPICAL * (topical / topical.sum() - likely_ends)
        reach = self._over_partners(likely_ends)
        self.ease = np.minimum(np.log(reach / _AMPLE + 1e-4), 0)
        """The log of how far a word falls short of having ample partners."""
        self._partners = self._over_partners(1.0 * self._usable * (vocabulary.syllables == 1))
        shares = np.bincount(vocabulary.rhyme + 1, self._counts(fitted().endings))[vocabulary.rhyme + 1]
        self.stock = _STOCK_COST * np.log(np.maximum(shares / _STOCK, 1))
        """The cost of a sound that every poem would otherwise rhyme on."""

    def openers(self, answers: int, taken: Iterable[Sound]) -> Mask:
        """The words that may set a rhyme, which so many lines must answer, unlike the `taken` ones."""
        fresh = ~np.isin(self._vocabulary.rhyme, [sound.rhyme for sound in taken])
        mask: Mask = self._usable & fresh & (self._partners >= answers + _SPARE_PARTNERS * (answers > 1))
        return mask

    def answers(self, partners: Sequence[tuple[str, Sound]]) -> Mask:
        """The new words that make a perfect rhyme with the first and last of these words."""
        vocabulary, first, last = self._vocabulary, partners[0][1], partners[-1][1]
        perfect = (vocabulary.rhyme == first.rhyme) & self._usable
        for at in np.flatnonzero(perfect).tolist():
            word = vocabulary.words[at]
            perfect[at] = word.sound.onset not in (first.onset, last.onset) and word.text not in dict(
                partners
            )
        mask: Mask = perfect
        return mask

    def look_ahead(self, metre: str, endings: Floats) -> Floats:
        """The log-chance of ending the line well after each word (column), by syllables left (row).

        `endings` holds the log of how welcome each word is as the last.
        """
        vocabulary, size = self._vocabulary, len(endings)
        chances, columns = np.zeros((len(metre) + 1, size)), np.arange(size)
        chances[0] = self.ending * np.exp(endings)
        for room in range(1, len(metre) + 1):
            after = chances[np.maximum(room - vocabulary.syllables, 0), columns]
            onward = after * np.exp(-vocabulary.strains(metre, len(metre) - room))
            seen = np.bincount(self._before, self._bigram * onward[self._after], size)
            chances[room] = seen + self._backoff * (self._unigram @ onward)
        with np.errstate(divide="ignore"):
            return np.log(chances).astype(np.float32)

    def _counts(self, counts: Mapping[str, float]) -> NDArray[np.float64]:
        return np.array([counts.get(word.text, 0) for word in self._vocabulary.words], float)

    def _over_partners(self, values: NDArray[np.floating]) -> NDArray[np.floating]:
        """For each word, the sum of `values` over the words that make a perfect rhyme with it."""
        rhyme = self._vocabulary.rhyme + 1
        onsets, onset = np.unique(self._vocabulary.onset, return_inverse=True)
        alike = rhyme * len(onsets) + onset
        sums: NDArray[np.floating] = np.bincount(rhyme, values)[rhyme] - np.bincount(alike, values)[alike]
        return sums.clip(0)
