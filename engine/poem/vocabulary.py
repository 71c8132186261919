"""The words that a poem may use, as parallel arrays that the search can mask and add up."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from engine.english.obscenity import is_obscene
from engine.models.language import LanguageModel
from engine.poem.english import FUNCTION, UNFINISHED, stem
from engine.poem.metre import strain
from engine.poem.sounds import HOMOGRAPHS, Sound, Sounds
from engine.poem.source import Source
from engine.poem.topic import Topic
from engine.resources import Resources

Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]

INSIDE, OPENING_LINE, OPENING_SENTENCE = range(3)
"""The places that a word can stand in. Each spells it differently, and so has its own tokens."""

_COMMON_WORDS = 20_000
_SOURCE_WORDS = 8_000
_UNSURE = 1.5
"""Taken off the estimate for a word of several tokens, whose first token also starts unlisted words."""
_RARE = 200.0
"""The count assumed for a word that the frequency list lacks."""


@dataclass(frozen=True, slots=True, eq=False)
class Word:
    text: str
    """In lower case."""
    stem: str
    sound: Sound
    spellings: tuple[str, ...]
    tokens: tuple[tuple[int, ...], ...]
    strains: tuple[float, ...]
    """The metre's cost at the start of a line, on a beat, and off one."""


class Dictionary:
    """Makes `Word`s for the language model, and holds the common ones that it knows as a single token."""

    def __init__(self, resources: Resources) -> None:
        self._model = resources.get(LanguageModel)
        self._sounds = resources.get(Sounds)
        pieces = set(self._model.pieces)
        whole = (word for word in self._sounds.commonest(_COMMON_WORDS) if f" {word}".encode() in pieces)
        self._common: dict[str, Word] = {}
        self._common = {word.text: word for word in self._look_up([*sorted(FUNCTION), *whole])}
        self._of_source: WeakKeyDictionary[Source, list[Word]] = WeakKeyDictionary()

    def words_for(self, source: Source, topic: Topic) -> list[Word]:
        """The common words, the source's own and the topic's."""
        if source not in self._of_source:
            self._of_source[source] = self._look_up(
                word for word, _ in source.counts.most_common(_SOURCE_WORDS)
            )
        named = self._look_up(map(self._usual_case, topic.spellings))
        return list((self._common | {word.text: word for word in self._of_source[source] + named}).values())

    def _usual_case(self, spelling: str) -> str:
        """A name is in no word list, and the tokenizer has fewer tokens for "Paris" than for "paris"."""
        if (sound := self._sounds.get(spelling)) and sound.count:
            return spelling
        return min(spelling, spelling.capitalize(), key=lambda cased: len(self._model.encode(f" {cased}")))

    def _look_up(self, spellings: Iterable[str]) -> list[Word]:
        """Those of the words that can be pronounced and are fit to print. Capitals are kept."""
        found = (self._common.get(spelling) or self._make(spelling) for spelling in dict.fromkeys(spellings))
        return [word for word in found if word]

    def _make(self, spelling: str) -> Word | None:
        text = spelling.lower()
        sound = self._sounds.get(text)
        if not sound or is_obscene(text) or (len(text) < 3 and not _is_short_word(text)):
            return None
        capital = spelling[0].upper() + spelling[1:]
        spellings = (" " + (capital if text.partition("'")[0] == "i" else spelling), capital, " " + capital)
        tokens = tuple(tuple(self._model.encode(spelt)) for spelt in spellings)
        strains = tuple(strain(text, sound.stress, at) for at in range(3))
        return Word(text, stem(text), sound, spellings, tokens, strains)


def _is_short_word(text: str) -> bool:
    """Most entries of one or two letters are initials and abbreviations."""
    return text in FUNCTION or text in ("go", "ax", "ox")


class Vocabulary:
    """Each array has one entry for each of `words`."""

    def __init__(self, words: Sequence[Word]) -> None:
        self.words = words
        self.syllables = np.array([len(word.sound.stress) for word in words])
        self.rhyme = np.array([word.sound.rhyme for word in words])
        self.onset = np.array([word.sound.onset for word in words])
        self.strains = np.array([word.strains for word in words], np.float32).T
        self.index = {word.text: index for index, word in enumerate(words)}
        self.content = ~self.among(FUNCTION)
        self.can_end = ~self.among(UNFINISHED)
        self.can_rhyme = (
            self.can_end & ~self.among(HOMOGRAPHS) & [word.sound.stress[-1] == "1" for word in words]
        )
        self.log_count = np.array([log(word.sound.count or _RARE) for word in words], np.float32)

    def among(self, texts: Iterable[str]) -> Mask:
        mask = np.zeros(len(self.words), np.bool_)
        mask[[self.index[text] for text in texts if text in self.index]] = True
        return mask

    def estimate(
        self, log_probs: Floats, place: int, columns: NDArray[np.intp] | slice = slice(None)
    ) -> Floats:
        """Words' log-probabilities, from those of the next token. Exact for words of one token."""
        first, share = self._openings[place]
        estimates: Floats = log_probs[..., first[columns]] + share[columns]
        return estimates

    @cached_property
    def _openings(self) -> list[tuple[NDArray[np.intp], Floats]]:
        """Each word's first token, and its share of the words that start with that token."""
        openings = []
        for place in (INSIDE, OPENING_LINE, OPENING_SENTENCE):
            first = np.array([word.tokens[place][0] for word in self.words])
            whole = np.array([len(word.tokens[place]) == 1 for word in self.words])
            share = self.log_count - np.log(np.bincount(first, np.exp(self.log_count))[first]) - _UNSURE
            openings.append((first, np.where(whole, 0, share).astype(np.float32)))
        return openings
