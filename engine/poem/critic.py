"""Judgements that depend on what a draft has already said."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, permutations, takewhile
from math import inf

from engine.models.language import LanguageModel
from engine.poem import taste
from engine.poem.draft import FULL_STOPS, Draft, Step, token_log_probs
from engine.poem.english import COLOURS, FUNCTION, LIGHT, OPPOSITES, PEOPLE, SHIFTS
from engine.poem.source import words
from engine.poem.vocabulary import Word

_JOINERS = ("and", "or")
_NEAR = 32
"""Words within which a reader notices a repetition or a contradiction."""
_ENDING = 4
"""Tokens. A stock phrase makes its own last word likely, so a forced one shows where it starts."""


class Critic:
    """Weighs the words that might follow one draft."""

    def __init__(self, draft: Draft, source_pairs: frozenset[int]) -> None:
        self._said, self._source_pairs = draft.said, source_pairs
        self._previous = draft.said[-1] if draft.said else ""
        self._stems = {word.stem for word in draft.words}
        self._near_stems = {word.stem for word in draft.words[-_NEAR:]}
        self._pairs = set(pairwise(draft.said[-48:]))
        self._opening = not draft.line
        self._openers = [words(line)[0] for line in draft.lines[-4:]] if self._opening else []
        scene = set(takewhile(lambda word: word not in SHIFTS, reversed(draft.said[-_NEAR:])))
        self._clashing = {
            word for pair in OPPOSITES for one, other in permutations(pair) if scene & one for word in other
        }

    def weigh(self, word: Word, log_prob: float) -> float:
        text, previous = word.text, self._previous
        if text in COLOURS and not PEOPLE.isdisjoint(self._said[-9:]):
            return -inf
        if text in PEOPLE and previous in COLOURS:
            return -inf
        score = taste.UNLIKELY * min(0, log_prob - taste.UNLIKELY_BELOW) - self._repetition(word)
        if text not in FUNCTION:
            score -= taste.CLICHE * max(0, log_prob - taste.CLICHE_ABOVE)
            score -= taste.PADDED_VERB * (previous in ("do", "does", "did"))
            score += taste.SOURCE_PAIR * (hash((previous, text)) in self._source_pairs)
        elif text in _JOINERS and not self._opening:
            score -= taste.LIST * (1 + 2 * sum(said in _JOINERS for said in self._said[-4:]))
        return score - taste.CLASH * (text in self._clashing)

    def _repetition(self, word: Word) -> float:
        if word.stem not in self._stems:
            return 0
        text = word.text
        cost = taste.REPEATED_PAIR * ((self._previous, text) in self._pairs)
        cost += taste.REPEATED_OPENING * self._openers.count(text)
        if text not in FUNCTION:
            return cost + (taste.REPEATED_WORD if word.stem in self._near_stems else taste.REPEATED_WORD_AFAR)
        if text not in LIGHT:
            return cost + taste.REPEATED_FUNCTION_WORD * (text in self._said[-_NEAR:])
        return cost + taste.REPEATED_LIGHT_WORD * (text != "the") * self._said[-12:].count(text)


def read_as_prose(model: LanguageModel, marks: Sequence[Step]) -> list[Step]:
    """Rescore the steps that end lines, by how the model finds each line in running text.

    Primed with verse, the model forgives what verse forgives: an inversion, or a word dragged in to rhyme.
    In prose it does not, so the last word and the mark after it must be natural there too.
    """
    sentences = [model.encode(_as_prose(step.draft) + step.text) for step in marks]
    ends = model.extend((step.draft.prose, tokens) for step, tokens in zip(marks, sentences, strict=True))
    scores = token_log_probs(model, list(zip(ends, map(len, sentences), strict=True)))
    judged = []
    for step, end, log_probs in zip(marks, ends, scores, strict=True):
        draft, mark = step.draft, log_probs.pop() if step.text else taste.PROSE_RUN_ON
        fresh = not draft.lines or not draft.lines[-1][-1].isalpha()  # Then any first word may do.
        sense = (
            taste.PROSE_LINE * sum(log_probs)
            + taste.PROSE_ENDING * sum(log_probs[-_ENDING:])
            + taste.PROSE_LAST_WORD * sum(log_probs[-len(draft.words[-1].tokens[0]) :])
            + taste.PROSE_MARK * min(0, mark - taste.PROSE_MARK_BELOW)
            + taste.PROSE_WORD * sum(min(0, each - taste.PROSE_WORD_BELOW) for each in log_probs[fresh:])
        )
        judged.append(step._replace(draft=replace(draft, prose=end), score=step.score + sense))
    return judged


def _as_prose(draft: Draft) -> str:
    line = draft.line
    if draft.lines and not draft.lines[-1].endswith(FULL_STOPS) and not line.startswith(("I ", "I'")):
        line = line[0].lower() + line[1:]
    return f" {line}"
