"""What a draft has yet to pay for. It ranks drafts in the beam, and is no part of their scores."""

from collections.abc import Iterator, Sequence

import numpy as np

from engine.poem.draft import Draft
from engine.poem.forms import Stanza
from engine.poem.palette import Palette, Theme
from engine.poem.rhyming import Rhyming
from engine.poem.source import words
from engine.poem.vocabulary import Floats

_GRACE = 4
"""The most lines over which the price of a theme falls due, by degrees."""


class Outlook:
    """A draft owes for each rhyme that it has left open, and for neglecting its topic."""

    def __init__(self, plan: Sequence[Stanza], palette: Palette, rhyming: Rhyming) -> None:
        self.palette, self.rhyming = palette, rhyming
        self._places = [(at, len(stanza)) for stanza in plan for at in range(len(stanza))]

    def of(self, draft: Draft) -> float:
        rhymes = sum(self.rhyming.debt(draft, rhyme) for rhyme in draft.rhymes)
        return -rhymes - sum(due for _, due in self._neglected(draft))

    def after_words(self, draft: Draft, rhyme: str, room: int) -> Floats:
        """The outlook after each word of the vocabulary, in a line that has `room` syllables left."""
        outlook = np.full(len(self.palette.appeal), self.of(draft), np.float32)
        outlook += self.rhyming.hopes(draft, rhyme, room)
        for theme, due in self._neglected(draft):
            outlook[theme.places] += due
        return outlook

    def _neglected(self, draft: Draft) -> Iterator[tuple[Theme, float]]:
        done = len(draft.lines)
        for subject in self.palette.subjects:
            if subject.words.isdisjoint(draft.said):
                yield subject, subject.price * _due(done, len(self._places))
        at, length = self._places[done]
        closing = done - at + length == len(self._places)
        theme = self.palette.refrain if closing else self.palette.reminders
        if at < done and theme.words.isdisjoint(words(" ".join((*draft.lines[done - at :], draft.line)))):
            yield theme, theme.price * _due(at, length)


def _due(line: int, lines: int) -> float:
    return min(1, (line + 1) / min(lines, _GRACE))
