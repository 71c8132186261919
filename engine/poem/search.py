"""Beam search for verse, a syllable at a time.

Drafts compete only with others that have reached the same syllable, and every step is a whole word that
fits the metre there. So each finished line scans and rhymes, and the model only chooses among such lines.
Several versions of each line stay alive until the stanza ends: a rhyme that leads nowhere is dropped, along
with the line that set it.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from statistics import median
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from engine import work
from engine.errors import InputError
from engine.neural.language import LanguageModel
from engine.poem import taste
from engine.poem.critic import Critic, read_as_prose
from engine.poem.draft import FULL_STOPS, Draft, Step, take
from engine.poem.english import UNFINISHED
from engine.poem.forms import EX, Line, Stanza
from engine.poem.palette import Palette
from engine.poem.source import RUN, Runs
from engine.poem.vocabulary import OPENING_LINE, Floats, Word

T = TypeVar("T")

BEAM = 24
BEAM_NEAR_RHYME = 60
"""The width over the last syllables before a rhyme, where most drafts will prove to have none."""
NEAR = 4
OPENINGS = 5
CHILDREN = 8
PAUSES = 3
JUDGED_LINES = 16
KEPT_LINES = 8


class Search:
    """Writes one poem. `guards` hold the runs of words that it must not repeat."""

    def __init__(
        self,
        model: LanguageModel,
        plan: Sequence[Stanza],
        palette: Palette,
        source_pairs: frozenset[int],
        guards: Sequence[Runs],
        random: np.random.Generator,
    ) -> None:
        self._model, self._plan, self._palette, self._random = model, plan, palette, random
        self._source_pairs, self._guards = source_pairs, guards
        self._vocabulary = palette.vocabulary
        self._subject = self._vocabulary.among(palette.subject)
        self._rhyming = Counter(line.rhyme for stanza in plan for line in stanza)
        self._length = sum(map(len, plan))
        self._encode = cache(lambda text: tuple(model.encode(text)))
        self._rhymes_with = cache(palette.rhymes_with)

    def stanzas(self, draft: Draft) -> Iterator[list[str]]:
        """Each stanza's lines, as soon as they are settled."""
        for stanza in self._plan:
            read = self._model.read
            drafts = [replace(draft, verse=read([], draft.verse), prose=read([], draft.prose))]
            del draft  # Its prompt's memory has just been copied.
            for number, line in enumerate(stanza, 1):
                drafts = self._punctuate(self._fill(drafts, line), line, number == len(stanza))
            draft = drafts[0]
            written = zip(stanza, draft.lines[-len(stanza) :], strict=True)
            yield [f"eX{text[2:]}" if line.initial == EX else text for line, text in written]

    def _fill(self, drafts: list[Draft], line: Line) -> list[Draft]:
        """The best ways to add the words of one line."""
        answering = line.rhyme in drafts[0].rhymes
        endings = self._palette.endings(self._rhyming[line.rhyme] - 1 if line.rhyme and not answering else 0)
        waiting: defaultdict[int, list[Step]] = defaultdict(list)
        for at in range(line.syllables):
            work.checkpoint()
            if drafts:
                log_probs = self._next(drafts)
                if 0 < at < line.syllables - 2 and (paused := self._pause(drafts, log_probs)):
                    drafts, log_probs = drafts + paused, np.vstack([log_probs, self._next(paused)])
                for step in self._words(drafts, log_probs, line, at, endings):
                    assert step.word
                    waiting[at + len(step.word.sound.stress)].append(step)
            wide = answering and 0 < line.syllables - (at + 1) <= NEAR
            drafts = take(
                self._model, self._choose(waiting.pop(at + 1, []), BEAM_NEAR_RHYME if wide else BEAM)
            )
        if not drafts:
            raise InputError("No line could be found that fits this form. Try fewer lines on each rhyme.")
        return drafts

    def _words(
        self, drafts: list[Draft], log_probs: Floats, line: Line, at: int, endings: Floats
    ) -> Iterator[Step]:
        """For each draft, the best words that go on with the line and the best that end it."""
        vocabulary, left = self._vocabulary, line.syllables - at
        fit = self._fit(line, at)
        if not drafts[0].words and not line.initial:
            fit = self._draw_openings(fit, log_probs[0], left)
        inner = np.flatnonzero((vocabulary.syllables < left) & (fit > -np.inf))
        final = np.flatnonzero((vocabulary.syllables == left) & (fit + endings > -np.inf))
        children = max(CHILDREN, 3 * BEAM // len(drafts))
        turning = len(drafts[0].lines) >= max(self._length - 2, 1)
        for draft, row in zip(drafts, log_probs, strict=True):
            critic = Critic(draft, self._source_pairs, turning)
            for columns in (inner, self._last_words(draft, line, final)):
                estimates = vocabulary.estimate(row, draft.place, columns)
                gains = estimates + fit[columns]
                if columns is not inner:
                    gains += endings[columns] + taste.RHYME_FIT * estimates * (line.rhyme in draft.rhymes)
                for best in _best(gains + self._unnamed(draft) * self._subject[columns], children):
                    word, estimate = vocabulary.words[columns[best]], float(estimates[best])
                    score = draft.score + float(gains[best]) + critic.weigh(word, estimate)
                    if score > -np.inf:
                        yield Step(
                            draft,
                            word.spellings[draft.place],
                            word.tokens[draft.place],
                            estimate,
                            score,
                            word,
                        )

    def _fit(self, line: Line, at: int) -> Floats:
        """What each word earns by starting at this syllable."""
        fit = self._palette.appeal.copy()
        if line.iambic:
            fit -= self._vocabulary.strains[at and 2 - at % 2]
        if line.initial and not at:
            fit[[not word.text.startswith(line.initial) for word in self._vocabulary.words]] = -np.inf
        return fit

    def _draw_openings(self, fit: Floats, log_probs: Floats, room: int) -> Floats:
        """A few first words, drawn by lot and put on a level, or most poems would start with "The"."""
        syllables = self._vocabulary.syllables
        likely = np.where(syllables < room, self._vocabulary.estimate(log_probs, OPENING_LINE) + fit, -np.inf)
        drawn = _best(np.minimum(likely, -4) + 0.6 * self._random.gumbel(size=len(fit)), OPENINGS)
        level = np.full_like(fit, -np.inf)
        level[drawn] = fit[drawn] - 0.8 * likely[drawn] - 2 * syllables[drawn]
        return level

    def _last_words(self, draft: Draft, line: Line, fitting: NDArray[np.intp]) -> NDArray[np.intp]:
        """Those that answer the line's rhyme, or else those that echo no recent one."""
        if line.rhyme in draft.rhymes:
            return fitting[self._rhymes_with(draft.rhymes[line.rhyme])[fitting]]
        recent = [ends[0].sound.rhyme for ends in draft.rhymes.values()][-6:]
        return fitting[~np.isin(self._vocabulary.rhyme[fitting], recent)]

    def _choose(self, steps: list[Step], width: int) -> list[Step]:
        """The best steps that copy nothing, with no one word, phrase or earlier line crowding out the rest."""
        versions = len({step.draft.lines for step in steps})
        per_version = max(width // 3, width // max(versions, 1) + 1)

        def quotas(step: Step) -> Mapping[Hashable, int]:
            return {
                step.word: max(3, width // 4),
                (step.draft.said[-1:], step.text): 2,
                step.draft: max(3, width // 4) if step.draft.line else width,
                step.draft.lines: per_version,
            }

        def original(step: Step) -> bool:
            assert step.word
            said = (*step.draft.said[1 - RUN :], step.word.text)
            return not any(guard.found_in(said) for guard in self._guards)

        return _varied(sorted(steps, key=self._promise, reverse=True), quotas, width, original)

    def _pause(self, drafts: list[Draft], log_probs: Floats) -> list[Draft]:
        """A few of the better drafts with a comma or full stop inside the line, where one is likely."""
        floor = median(map(self._standing, drafts)) - 1.5
        steps = [
            step
            for step in self._marks(drafts, log_probs, ",.", "")
            if step.estimate > -2 and step.draft.said[-1] not in UNFINISHED
        ]
        steps = [step._replace(score=step.score - taste.PAUSE) for step in steps]
        steps.sort(key=self._promise, reverse=True)
        return take(self._model, [step for step in steps[:PAUSES] if self._promise(step) > floor])

    def _punctuate(self, drafts: list[Draft], line: Line, closing: bool) -> list[Draft]:
        """End the line in the likeliest ways, and keep the best. A stanza ends with its sentence."""
        # A blank line tells the model that a poem is over, so it sees one only at the very end.
        gap = "\n\n" if len(drafts[0].lines) + 1 == self._length else "\n"
        steps = []
        for step in self._marks(drafts, self._next(drafts), FULL_STOPS if closing else ["", *",;.?"], gap):
            score = step.score + (taste.STANZA_MARK if closing else taste.LINE_MARK) * step.estimate
            if step.text not in FULL_STOPS:
                score -= taste.LONG_SENTENCE * step.draft.open_lines + taste.RUN_ON * (not step.text)
            steps.append(step._replace(score=score))
        steps.sort(key=self._promise, reverse=True)
        steps = _varied(steps, lambda step: {step.draft.words[-1]: 2}, JUDGED_LINES)
        judged = sorted(
            read_as_prose(self._model, take(self._model, steps)), key=self._standing, reverse=True
        )
        finished = (draft.finish_line(line.rhyme) for draft in judged)
        return _varied(finished, lambda draft: {self._open_rhymes(draft) or draft.words[-1]: 2}, KEPT_LINES)

    def _marks(
        self, drafts: list[Draft], log_probs: Floats, marks: Sequence[str], gap: str
    ) -> Iterator[Step]:
        for draft, row in zip(drafts, log_probs, strict=True):
            for mark in marks:
                tokens = tuple(token for character in mark + gap for token in self._encode(character))
                estimate = float(row[tokens[0]])
                yield Step(draft, mark, tokens, estimate, draft.score + estimate)

    def _next(self, drafts: list[Draft]) -> Floats:
        return self._model.log_probs([draft.verse for draft in drafts])

    def _open_rhymes(self, draft: Draft) -> tuple[int, ...]:
        return tuple(
            ends[0].sound.rhyme for name, ends in draft.rhymes.items() if len(ends) < self._rhyming[name]
        )

    def _unnamed(self, draft: Draft, word: Word | None = None) -> float:
        """What a draft owes for not having named the subject yet."""
        subject = self._palette.subject
        if not subject.isdisjoint(draft.said) or (word and word.text in subject):
            return 0
        return taste.UNNAMED * min(1, (len(draft.lines) + 1) / min(self._length, 4))

    def _standing(self, draft: Draft) -> float:
        return draft.score - self._unnamed(draft)

    def _promise(self, step: Step) -> float:
        unfinished = step.word is not None and step.word.text in UNFINISHED
        return step.score - self._unnamed(step.draft, step.word) - taste.UNFINISHED * unfinished


def _best(scores: NDArray[np.floating], count: int) -> NDArray[np.intp]:
    """The places of the highest scores, in no order."""
    return np.argpartition(-scores, count)[:count] if len(scores) > count else np.arange(len(scores))


def _varied(
    ranked: Iterable[T],
    quotas: Callable[[T], Mapping[Hashable, int]],
    count: int,
    allowed: Callable[[T], bool] = lambda _: True,
) -> list[T]:
    """The first `count` items, passing over any that belongs to a group whose quota is full."""
    taken: Counter[Hashable] = Counter()
    chosen: list[T] = []
    for item in ranked:
        groups = quotas(item)
        if all(taken[group] < quota for group, quota in groups.items()) and allowed(item):
            taken.update(groups.keys())
            chosen.append(item)
            if len(chosen) == count:
                break
    return chosen
