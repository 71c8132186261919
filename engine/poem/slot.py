"""One syllable of one line, and the words that may start there."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from engine.poem import taste
from engine.poem.critic import Critic
from engine.poem.draft import Draft, Step
from engine.poem.forms import Line
from engine.poem.outlook import Outlook
from engine.poem.vocabulary import Floats


class Slot:
    """`at` counts syllables from 0, and `first` is whether this is the poem's first line."""

    def __init__(self, outlook: Outlook, line: Line, at: int, first: bool) -> None:
        self._outlook, self._rhyme, self._room = outlook, line.rhyme, line.syllables - at
        palette = outlook.palette
        self._vocabulary = vocabulary = palette.vocabulary
        self._fit = palette.appeal.copy()
        if line.iambic:
            self._fit -= vocabulary.strains[at and 2 - at % 2]
        if line.initial and not at:
            self._fit[[not word.text.startswith(line.initial) for word in vocabulary.words]] = -np.inf
        elif first and not at:
            self._fit[~palette.openers] = -np.inf
        self._inner = np.flatnonzero((vocabulary.syllables < self._room) & (self._fit > -np.inf))
        self._final = np.flatnonzero((vocabulary.syllables == self._room) & (self._fit > -np.inf))

    def offers(self, draft: Draft, log_probs: Floats, critic: Critic, count: int) -> Iterator[Step]:
        """The `count` most promising words that go on with the line, and as many that end it."""
        vocabulary, place = self._vocabulary, draft.place
        outlooks = self._outlook.after_words(draft, self._rhyme, self._room)
        endings = self._outlook.rhyming.endings(draft, self._rhyme)
        final = self._final[endings[self._final] > -np.inf]
        for columns in (self._inner, final):
            estimates = vocabulary.estimate(log_probs, place, columns)
            gains, outlook = estimates + self._fit[columns], outlooks[columns]
            if columns is final:
                gains += endings[final] + taste.RHYME_FIT * estimates * (self._rhyme in draft.rhymes)
            for best in _best(gains + outlook, count):
                word, estimate = vocabulary.words[columns[best]], float(estimates[best])
                score = draft.score + float(gains[best]) + critic.weigh(word, estimate)
                if score > -np.inf:
                    spelling, tokens = word.spellings[place], word.tokens[place]
                    yield Step(draft, spelling, tokens, estimate, score, float(outlook[best]), word)


def _best(scores: NDArray[np.floating], count: int) -> NDArray[np.intp]:
    """The places of the highest scores, in no order."""
    return np.argpartition(-scores, count)[:count] if len(scores) > count else np.arange(len(scores))
