"""The words that a poem may use, as parallel arrays that the search can mask and add up."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from math import log
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from engine.english.obscenity import is_obscene
from engine.english.pronunciation import HOMOGRAPHS, NO_RHYME, Pronunciations, Sound
from engine.models.language import LanguageModel
from engine.poem.bank import Bank
from engine.poem.metre import strain
from engine.poem.search.reader import Floats
from engine.poem.source import VerseSource, words
from engine.poem.word_classes import CALENDAR, FUNCTION, UNFINISHED, stem

Mask = NDArray[np.bool_]

INSIDE, OPENING_LINE, OPENING_SENTENCE = range(3)
"""The places that a word can stand in. Each spells it differently, and so has its own tokens."""

_WEAK_Y = re.compile(r"[^aeiou](?:y|ies|ied)$")
_COMMON_WORDS = 20_000
_SOURCE_WORDS = 8_000
_UNSURE = 1.0
"""Taken off the estimate for a word of several tokens, whose first token also starts unlisted words."""
_RARE = 200.0
"""The uses in a billion words that are assumed for a word that the frequency list lacks."""
_COMMONPLACE, _MAX_RARITY = 13.9, 4.5
"""The log of the uses above which a word has no rarity, and how far below that rarity stops growing."""


@dataclass(frozen=True, slots=True, eq=False)
class Word:
    text: str
    """In lower case."""
    stem: str
    sound: Sound
    spellings: tuple[str, ...]
    tokens: tuple[tuple[int, ...], ...]


class WordList:
    """Makes `Word`s for one model, and holds the bank's and the common ones that are a single token."""

    def __init__(self, model: LanguageModel, sounds: Pronunciations, bank: Bank) -> None:
        self._model, self._sounds = model, sounds
        pieces = set(model.pieces)
        whole = [word for word in sounds.commonest(_COMMON_WORDS) if f" {word}".encode() in pieces]
        banked = VerseSource("\n".join(line for poem in bank.poems for line in poem.lines)).counts
        self._common = self._look_up([*sorted(FUNCTION), *whole, *banked, *sorted(CALENDAR)])
        self._of_source: WeakKeyDictionary[VerseSource, dict[str, Word]] = WeakKeyDictionary()

    def vocabulary(self, source: VerseSource, asked: Iterable[str]) -> "Vocabulary":
        """The common words, the source's own, and those spellings of the request, known or not."""
        if source not in self._of_source:
            used = (word for word, _ in source.counts.most_common(_SOURCE_WORDS) if word not in self._common)
            self._of_source[source] = self._common | self._look_up(used)
        guessed = ((spelling, self._sounds.guess(spelling)) for spelling in asked)
        named = {spelling: self._make(spelling, sound) for spelling, sound in guessed if sound}
        return Vocabulary(list((self._of_source[source] | named).values()), set(named.values()))

    def _look_up(self, spellings: Iterable[str]) -> dict[str, Word]:
        """Those of the words that are in the dictionary and fit to print."""
        return {
            spelling: self._make(spelling, sound)
            for spelling in dict.fromkeys(spellings)
            if (sound := self._sounds.get(spelling.lower()))
            and (len(spelling) > 2 or spelling in FUNCTION or spelling in ("go", "ox"))  # Not initials.
            and not is_obscene(spelling)
        }

    def _make(self, spelling: str, sound: Sound) -> Word:
        text, capital = spelling.lower(), spelling[0].upper() + spelling[1:]
        spellings = (" " + (capital if text.partition("'")[0] == "i" else spelling), capital, " " + capital)
        tokens = tuple(tuple(self._model.encode(spelt)) for spelt in spellings)
        return Word(text, stem(text), sound, spellings, tokens)


class Vocabulary:
    """Each array has one entry for each of `words`."""

    def __init__(self, words: Sequence[Word], asked: set[Word]) -> None:
        self.words = words
        self.index = {word.text: at for at, word in reversed(list(enumerate(words)))}
        self._texts = np.array([self.index[word.text] for word in words])
        self.stems = np.array([word.stem for word in words])
        self.syllables = np.array([len(word.sound.stress) for word in words])
        self.rhyme = np.array([word.sound.rhyme for word in words])
        self.onset = np.array([word.sound.onset for word in words])
        self.content = ~self.among(FUNCTION)
        self.can_end = ~self.among(UNFINISHED)
        # The dictionary half stresses the ends of both "holiday" and "probably", but the ear does not.
        stressed = [word.sound.stress[-1] in ("1" if _WEAK_Y.search(word.text) else "12") for word in words]
        self.can_rhyme = self.can_end & ~self.among(HOMOGRAPHS) & stressed & (self.rhyme != NO_RHYME)
        self.log_count = np.array([log(word.sound.count or _RARE) for word in words], np.float32)
        self.rarity = self.content * np.clip(_COMMONPLACE - self.log_count, 0, _MAX_RARITY)
        """In nats: how much less often a word is used than the commonest ones."""
        self._openings = [self._opening(place, [word in asked for word in words]) for place in range(3)]
        # Content words of one stress pattern all scan alike, so each pattern is worked out once.
        patterns = [(word.text if word.text in FUNCTION else "", word.sound.stress) for word in words]
        self._patterns = {pattern: at for at, pattern in enumerate(Counter(patterns))}
        self._pattern = np.array([self._patterns[pattern] for pattern in patterns])
        self.strains = cache(self._strains)

    def among(self, texts: Iterable[str]) -> Mask:
        """The words that are one of `texts`, in any case."""
        return np.isin(self._texts, [self.index[text] for text in texts if text in self.index])

    def find(self, line: str) -> list[int | None]:
        """Where each word of a line stands. A possessive counts as its noun."""
        return [self.index.get(word, self.index.get(word.removesuffix("'s"))) for word in words(line)]

    def estimate(self, log_probs: Floats, place: int) -> Floats:
        """Words' log-probabilities, from those of the next token. Exact for words of one token."""
        first, share = self._openings[place]
        estimates: Floats = log_probs[first] + share
        return estimates

    def _strains(self, metre: str, at: int) -> Floats:
        """Each word's metrical cost at a syllable."""
        costs = [strain(word, stress, metre, at) for word, stress in self._patterns]
        return np.array(costs, np.float32).take(self._pattern)

    def _opening(self, place: int, asked: Sequence[bool]) -> tuple[NDArray[np.intp], Floats]:
        """Each word's first token, and its log share of the words that start with that token.

        The model copies from its prompt, so the start of a word of the request all but spells the rest.
        """
        first = np.array([word.tokens[place][0] for word in self.words])
        sure = np.array([len(word.tokens[place]) == 1 for word in self.words]) | asked
        share = self.log_count - np.log(np.bincount(first, np.exp(self.log_count))[first]) - _UNSURE
        return first, np.where(sure, 0, share).astype(np.float32)
