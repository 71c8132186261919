"""The words for one poem, and how much it wants each of them."""

import numpy as np
from numpy.typing import NDArray

from engine.poem import english, taste
from engine.poem.source import Source
from engine.poem.topic import Topic
from engine.poem.vocabulary import Floats, Mask, Vocabulary, Word

_FAMILIAR = 30
"""Uses in the source past which a word is no more at home there."""
_AMPLE = 0.03
"""The share of all good rhyme words past which a sound needs no more of them."""
_SPARE_RHYMES = 3
_COMMONPLACE = 13.9
"""The log of the uses in a billion words above which a word has no rarity at all."""


class Palette:
    """`nearness` says how strongly the topic calls each word to mind, from 0 to 1."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        source: Source,
        topic: Topic,
        nearness: Floats,
        seed: int,
    ) -> None:
        random = np.random.default_rng(seed)
        self.openers = vocabulary.among(english.OPENERS[seed % len(english.OPENERS)])
        self.vocabulary = vocabulary
        known = [word for word in topic.words if vocabulary.among([word]).any()]
        self.subject = (
            frozenset(form for word in known[-1:] for form in (word, f"{word}s", word.removesuffix("s")))
            - english.FUNCTION
        )
        """The forms of the word that the poem should name: the last known one of the title."""
        self.names_subject = vocabulary.among(self.subject)
        self._answers: dict[tuple[Word, ...], Mask] = {}
        asked = vocabulary.among(known)
        self._nearness = np.maximum(nearness, asked)
        self._uses = np.array([source.counts[word.text] for word in vocabulary.words])
        self._rhyme_mood = random.normal(size=vocabulary.rhyme.max() + 1)[vocabulary.rhyme]
        self._allowed = asked | ~vocabulary.among(english.LABELS)
        self.appeal: Floats = np.where(self._allowed, self._appeal(asked, random), -np.inf).astype(np.float32)
        """What each word earns wherever it stands."""

    def endings(self, rhymes_to_come: int) -> Floats:
        """What each word earns at the end of a line, which that many later lines will have to rhyme with."""
        vocabulary = self.vocabulary
        earned = -taste.AFTERTHOUGHT * vocabulary.among(english.AFTERTHOUGHTS)
        possible = vocabulary.can_end
        if rhymes_to_come:
            usable = vocabulary.can_rhyme & self._allowed
            worth = usable * (np.minimum(self._uses, _FAMILIAR) + 0.5) ** 0.7 * (1 + 3 * self._nearness)
            prospects = np.minimum(np.log((self._over_rhymes(worth) + 1) / (_AMPLE * worth.sum())), 0)
            earned += taste.RHYME_PROSPECTS * rhymes_to_come**0.5 * prospects
            earned += taste.RHYME_MOOD * self._rhyme_mood
            short = self._over_rhymes(1.0 * usable * (vocabulary.syllables == 1))
            possible = usable & (short >= rhymes_to_come + _SPARE_RHYMES)
        return np.where(possible, earned, -np.inf).astype(np.float32)

    def rhymes_with(self, earlier: tuple[Word, ...]) -> Mask:
        """Which words may end a line that rhymes with these."""
        if earlier not in self._answers:
            vocabulary, first, last = self.vocabulary, earlier[0].sound, earlier[-1].sound
            perfect = (vocabulary.rhyme == first.rhyme) & ~np.isin(
                vocabulary.onset, [first.onset, last.onset]
            )
            unused = ~vocabulary.among(word.text for word in earlier)
            self._answers[earlier] = perfect & vocabulary.can_rhyme & unused
        return self._answers[earlier]

    def _appeal(self, asked: Mask, random: np.random.Generator) -> NDArray[np.floating]:
        vocabulary, among, size = self.vocabulary, self.vocabulary.among, len(asked)
        appeal: NDArray[np.floating] = vocabulary.content * (
            taste.RARITY * np.clip(_COMMONPLACE - vocabulary.log_count, 0, 4.5)
            + taste.TOPICAL * self._nearness
            - taste.FOREIGN * (1 - self._nearness) / (1 + self._uses)
            + taste.MOOD * (random.gumbel(size=size) - np.euler_gamma)
        )
        stock = among(english.STOCK) * np.minimum(vocabulary.syllables, 2) / 2
        appeal -= taste.STOCK * stock * random.uniform(0.3, 1.7, size)
        appeal -= taste.WORN * among(english.WORN) * ~asked
        appeal -= taste.GRIM * among(english.GRIM) * (self._nearness < 0.9)
        appeal -= taste.FILLER * among(english.FILLER) * ~asked
        appeal += taste.MUSING * among(english.MUSING) - taste.COPULA * among(english.COPULAS)
        return appeal

    def _over_rhymes(self, values: NDArray[np.floating]) -> NDArray[np.floating]:
        """For each word, the sum of `values` over the words that make a perfect rhyme with it."""
        rhyme = self.vocabulary.rhyme
        onsets, onset = np.unique(self.vocabulary.onset, return_inverse=True)
        alike = rhyme * len(onsets) + onset
        sums: NDArray[np.floating] = np.bincount(rhyme, values)[rhyme] - np.bincount(alike, values)[alike]
        return sums
