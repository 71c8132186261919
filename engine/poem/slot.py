"""One syllable of one line, and the words that may start there."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from engine.poem import taste
from engine.poem.critic import Critic
from engine.poem.draft import Draft, Step
from engine.poem.forms import Line
from engine.poem.palette import Palette
from engine.poem.vocabulary import Floats

_RECENT_RHYMES = 6


class Slot:
    """`at` counts syllables from 0, and `endings` is what each word earns by ending the line.

    `first` is whether this is the poem's first line.
    """

    def __init__(self, palette: Palette, line: Line, at: int, endings: Floats, first: bool) -> None:
        self._palette, self._line, self._endings = palette, line, endings
        self._vocabulary = vocabulary = palette.vocabulary
        self._fit = palette.appeal.copy()
        if line.iambic:
            self._fit -= vocabulary.strains[at and 2 - at % 2]
        if line.initial and not at:
            self._fit[[not word.text.startswith(line.initial) for word in vocabulary.words]] = -np.inf
        elif first and not at:
            self._fit[~palette.openers] = -np.inf
        room = line.syllables - at
        self._inner = np.flatnonzero((vocabulary.syllables < room) & (self._fit > -np.inf))
        self._final = np.flatnonzero((vocabulary.syllables == room) & (self._fit + endings > -np.inf))

    def offers(self, draft: Draft, log_probs: Floats, critic: Critic, count: int) -> Iterator[Step]:
        """The `count` best words that go on with the line, and as many that end it."""
        vocabulary, place = self._vocabulary, draft.place
        for columns in (self._inner, self._last_words(draft)):
            estimates = vocabulary.estimate(log_probs, place, columns)
            gains = estimates + self._fit[columns]
            if columns is not self._inner:
                gains += self._endings[columns] + taste.RHYME_FIT * estimates * (
                    self._line.rhyme in draft.rhymes
                )
            for best in _best(gains + taste.UNNAMED * self._palette.names_subject[columns], count):
                word, estimate = vocabulary.words[columns[best]], float(estimates[best])
                score = draft.score + float(gains[best]) + critic.weigh(word, estimate)
                if score > -np.inf:
                    yield Step(draft, word.spellings[place], word.tokens[place], estimate, score, word)

    def _last_words(self, draft: Draft) -> NDArray[np.intp]:
        """Those that answer the line's rhyme, or else those that echo no recent one."""
        final = self._final
        if earlier := draft.rhymes.get(self._line.rhyme):
            return final[self._palette.rhymes_with(earlier)[final]]
        recent = [ends[0].sound.rhyme for ends in draft.rhymes.values()][-_RECENT_RHYMES:]
        return final[~np.isin(self._vocabulary.rhyme[final], recent)]


def _best(scores: NDArray[np.floating], count: int) -> NDArray[np.intp]:
    """The places of the highest scores, in no order."""
    return np.argpartition(-scores, count)[:count] if len(scores) > count else np.arange(len(scores))
