"""Which words may end a line, how hard each is to answer, and which words lead toward them."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from math import sqrt

import numpy as np
from numpy.typing import NDArray

from engine.poem import english, taste
from engine.poem.cadences import Cadences, Phrase
from engine.poem.draft import Draft
from engine.poem.forms import Stanza
from engine.poem.palette import Palette
from engine.poem.vocabulary import Floats, Word

Indices = NDArray[np.intp]

_RECENT = 6
"""How many of the latest rhymes a new one must differ from."""
_SPARE = 3
"""The one-syllable partners that a word needs, beyond the lines that will rhyme with it."""
_AMPLE = 0.03
"""The share of all good ways to end a line past which a sound needs no more of them."""
_TOPICAL = 6
"""How much likelier a line is to head for a word that the topic suggests."""
_UNLISTED = 3.0
"""Stands for the ways to go on that no cadence lists."""
_FAINT = 0.01
"""The chance of reaching a rhyme below which one word is about as hopeless as another."""
_CHOICE = 0.03
"""A line that sets a rhyme has some thirty sounds to choose from, so each end matters that much less."""
_REACH = 5
"""How many syllables before the end of a line the cadences are consulted."""


class Rhyming:
    """Each array has one entry for each word of the palette's vocabulary. `rhyme` is a name in the plan."""

    def __init__(self, plan: Sequence[Stanza], palette: Palette, cadences: Cadences, seed: int) -> None:
        self._vocabulary = vocabulary = palette.vocabulary
        self._cadences, nearness = cadences, palette.nearness
        self._lines = Counter(line.rhyme for stanza in plan for line in stanza if line.rhyme)
        self._usable = vocabulary.can_rhyme & (palette.appeal > -np.inf)
        padding = taste.AFTERTHOUGHT * vocabulary.among(english.AFTERTHOUGHTS) * (1 - nearness)
        self._earned = taste.TOPICAL_END * nearness - padding
        mood = np.random.default_rng([seed, 1]).normal(size=vocabulary.rhyme.max() + 1)
        self._mood = taste.RHYME_MOOD * mood[vocabulary.rhyme]
        self._pull = (1 + _TOPICAL * nearness) * np.exp(-padding / 2)
        worth = self._usable * self._pull * [cadences.ways[word.text] for word in vocabulary.words]
        ease = np.log((self._over_rhymes(worth) + 1) / (_AMPLE * worth.sum()))
        self._prospects = taste.RHYME_PROSPECTS * np.minimum(ease, 0).astype(np.float32)
        self._partners = self._over_rhymes(1.0 * self._usable * (vocabulary.syllables == 1))
        self._answers, self._openings, self._leads = cache(self._answer), cache(self._open), cache(self._lead)

    def unanswered(self, draft: Draft) -> list[Word]:
        """The latest word on each rhyme that a later line must answer."""
        return [ends[-1] for rhyme, ends in draft.rhymes.items() if len(ends) < self._lines[rhyme]]

    def endings(self, draft: Draft, rhyme: str) -> Floats:
        """What each word earns by ending the line; minus infinity where it may not."""
        if earlier := draft.rhymes.get(rhyme):
            return self._answers(earlier)
        recent = tuple(ends[0].sound.rhyme for ends in draft.rhymes.values())[-_RECENT:]
        return self._openings(self._to_come(draft, rhyme), recent)

    def debt(self, draft: Draft, rhyme: str) -> float:
        """What the lines that have yet to answer a rhyme are likely to lose by it."""
        if not (ends := draft.rhymes.get(rhyme)):
            return 0
        prospect = self._prospects[self._vocabulary.index[ends[-1].text]]
        return -sqrt(self._lines[rhyme] - len(ends)) * float(prospect)

    def hopes(self, draft: Draft, rhyme: str, room: int) -> Floats | float:
        """How each word betters the draft's chances of rhyming well, with `room` syllables left."""
        if not rhyme or room > _REACH:
            return 0
        prospects = sqrt(self._to_come(draft, rhyme)) * self._prospects
        endings = self.endings(draft, rhyme)
        wanted = endings > -np.inf if rhyme in draft.rhymes else _CHOICE * np.exp((endings + prospects) / 2)
        chance = np.zeros(len(wanted), np.float32)
        for length in range(min(len(draft.said), 2) + 1):  # A longer match counts for more.
            leads, ends, shares = self._leads(draft.said[len(draft.said) - length :], room)
            np.add.at(chance, leads, 2**length * shares * wanted[ends])
        left = room - self._vocabulary.syllables
        approach = np.array([0, *taste.APPROACH, 0], np.float32).take(left, mode="clip")
        hopes: Floats = np.where(
            left, approach * np.log1p(chance / _FAINT), prospects + self.debt(draft, rhyme)
        )
        return hopes

    def _to_come(self, draft: Draft, rhyme: str) -> int:
        """How many lines on this rhyme follow the one being written."""
        return max(self._lines[rhyme] - len(draft.rhymes.get(rhyme, ())) - 1, 0)

    def _open(self, to_come: int, recent: tuple[int, ...]) -> Floats:
        vocabulary = self._vocabulary
        possible = self._usable & (self._partners >= to_come + _SPARE) if to_come else vocabulary.can_end
        earned = self._earned + self._mood if to_come else self._earned
        return np.where(possible & ~np.isin(vocabulary.rhyme, recent), earned, -np.inf).astype(np.float32)

    def _answer(self, earlier: tuple[Word, ...]) -> Floats:
        vocabulary, first, last = self._vocabulary, earlier[0].sound, earlier[-1].sound
        perfect = (vocabulary.rhyme == first.rhyme) & ~np.isin(vocabulary.onset, [first.onset, last.onset])
        unused = ~vocabulary.among(word.text for word in earlier)
        return np.where(perfect & self._usable & unused, self._earned, -np.inf).astype(np.float32)

    def _lead(self, start: Phrase, room: int) -> tuple[Indices, Indices, Floats]:
        """The next words of the cadences that fill `room`, their ends, and the chance of reaching each."""
        index = self._vocabulary.index
        rows = [
            (index[word], syllables, index[end])
            for word, syllables, end in self._cadences.leads(start)
            if word in index and end in index
        ]
        leads, syllables, ends = np.array(rows, np.intp).reshape(-1, 3).T
        shares = self._pull[ends] / (np.bincount(leads, self._pull[ends])[leads] + _UNLISTED)
        fitting = syllables == room
        return leads[fitting], ends[fitting], shares[fitting].astype(np.float32)

    def _over_rhymes(self, values: NDArray[np.floating]) -> NDArray[np.floating]:
        """For each word, the sum of `values` over the words that make a perfect rhyme with it."""
        rhyme = self._vocabulary.rhyme
        onsets, onset = np.unique(self._vocabulary.onset, return_inverse=True)
        alike = rhyme * len(onsets) + onset
        sums: NDArray[np.floating] = np.bincount(rhyme, values)[rhyme] - np.bincount(alike, values)[alike]
        return sums
