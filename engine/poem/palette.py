"""The words for one poem, and how much it wants each of them."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.poem import english, taste
from engine.poem.source import Source, words
from engine.poem.topic import Topic
from engine.poem.vocabulary import Floats, Mask, Vocabulary

_COMMONPLACE = 13.9
"""The log of the uses in a billion words above which a word has no rarity at all."""
_SUBJECTS = 3
_REMINDERS = 8


class Theme(NamedTuple):
    """Words of which a poem should say one, or pay the price."""

    words: frozenset[str]
    places: NDArray[np.intp]
    """Where they stand in the vocabulary."""
    price: float


class Palette:
    """`nearness` says how strongly the topic calls each word to mind, from 0 to 1."""

    def __init__(
        self, vocabulary: Vocabulary, source: Source, topic: Topic, nearness: Floats, primer: str, seed: int
    ) -> None:
        self.vocabulary = vocabulary
        known = [word for word in dict.fromkeys(topic.words) if word in vocabulary.index]
        asked = vocabulary.among(known)
        openers = english.OPENERS[seed % len(english.OPENERS)]
        self.openers = vocabulary.among(openers) | (asked & vocabulary.among(words(topic.title)[:1]))
        self.nearness = np.maximum(nearness, asked)
        named = [{word, f"{word}s", word.removesuffix("s")} for word in reversed(known[-_SUBJECTS:])]
        self.subjects = [
            self._theme(forms, taste.UNNAMED_LESSER if at else taste.UNNAMED)
            for at, forms in enumerate(named)
        ]
        """What the poem should name: the title's last known word above all."""
        nearest = np.argsort(-self.nearness - asked, kind="stable")[:_REMINDERS]
        self.reminders = self._theme((vocabulary.words[at].text for at in nearest), taste.ADRIFT)
        """What keeps the middle stanzas near the topic."""
        self.refrain = self._theme(named[0] if named else (), taste.UNRETURNED)
        """What brings the last of several stanzas back to it."""
        appeal = self._appeal(source, primer, asked, seed)
        barred = vocabulary.among(english.LABELS) & ~asked
        self.appeal: Floats = np.where(barred, -np.inf, appeal).astype(np.float32)
        """What each word earns wherever it stands."""

    def _theme(self, texts: Iterable[str], price: float) -> Theme:
        meant = frozenset(texts) - english.FUNCTION
        return Theme(meant, np.flatnonzero(self.vocabulary.among(meant)), price)

    def _appeal(self, source: Source, primer: str, asked: Mask, seed: int) -> NDArray[np.floating]:
        vocabulary, among, size = self.vocabulary, self.vocabulary.among, len(asked)
        random = np.random.default_rng(seed)
        uses = np.array([source.counts[word.text] for word in vocabulary.words])
        appeal: NDArray[np.floating] = vocabulary.content * (
            taste.RARITY * np.clip(_COMMONPLACE - vocabulary.log_count, 0, 4.5)
            + taste.TOPICAL * self.nearness
            - taste.FOREIGN * (1 - self.nearness) / (1 + uses)
            + taste.MOOD * (random.gumbel(size=size) - np.euler_gamma)
        )
        stock = among(english.STOCK) * np.minimum(vocabulary.syllables, 2) / 2
        appeal -= taste.STOCK * stock * random.uniform(0.3, 1.7, size)
        appeal -= taste.WORN * among(english.WORN) * (1 - self.nearness**4)
        appeal -= taste.GRIM * among(english.GRIM) * (self.nearness < 0.9)
        appeal -= taste.FILLER * among(english.FILLER) * ~asked
        appeal += taste.MUSING * among(english.MUSING) - taste.COPULA * among(english.COPULAS)
        appeal -= taste.SIMILE * among(["like"])
        appeal -= taste.ECHO * among(words(primer)) * vocabulary.content * (1 - self.nearness)
        return appeal
