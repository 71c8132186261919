"""Beam search for verse, a syllable at a time.

Drafts compete only with others that have reached the same syllable, and every step is a whole word that
fits the metre there. So each finished line scans and rhymes, and the model only chooses among such lines.
Several versions of each line stay alive until the stanza ends: a rhyme that leads nowhere is dropped, along
with the line that set it. Drafts are ranked by their score so far and their outlook together.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from operator import attrgetter
from typing import TypeVar

from engine import work
from engine.errors import InputError
from engine.models.language import LanguageModel
from engine.poem import taste
from engine.poem.critic import Critic, read_as_prose
from engine.poem.draft import FULL_STOPS, Draft, Step, distributions, take
from engine.poem.english import UNFINISHED
from engine.poem.forms import EX, Line, Stanza
from engine.poem.outlook import Outlook
from engine.poem.slot import Slot
from engine.poem.source import RUN, Runs
from engine.poem.vocabulary import Floats

T = TypeVar("T")

BEAM = 18
"""Drafts kept at each syllable."""
WIDENING = (1.3, 1.9, 2.2, 2.2, 2.0, 1.6)
"""How much wider the beam is in a line that answers a rhyme, by the number of syllables left."""
CHILDREN = 8
"""Words tried after each draft."""
PAUSES, LIKELY_PAUSE, PAUSE_MARGIN = 3, -1.2, 2.5
JUDGED_LINES, KEPT_LINES = 24, 10
"""Versions of a line that are read again as prose, and that go on to the next line."""


class Search:
    """Writes one poem. `guards` hold the runs of words that it must not repeat."""

    def __init__(
        self,
        model: LanguageModel,
        plan: Sequence[Stanza],
        outlook: Outlook,
        source_pairs: frozenset[int],
        guards: Sequence[Runs],
    ) -> None:
        self._model, self._plan, self._outlook = model, plan, outlook
        self._source_pairs, self._guards = source_pairs, guards
        self._length = sum(map(len, plan))
        self._encode = cache(lambda text: tuple(model.encode(text)))

    def stanzas(self, draft: Draft) -> Iterator[list[str]]:
        """Each stanza's lines, as soon as they are settled."""
        for stanza in self._plan:
            if draft.lines:  # What is settled becomes the root, which each pass reads in place.
                verse, prose = (self._model.prefill([], after) for after in (draft.verse, draft.prose))
                draft = replace(draft, verse=verse, prose=prose)
            drafts = [draft]
            for number, line in enumerate(stanza, 1):
                drafts = self._punctuate(self._fill(drafts, line), line, number == len(stanza))
            draft = drafts[0]
            written = zip(stanza, draft.lines[-len(stanza) :], strict=True)
            yield [f"eX{text[2:]}" if line.initial == EX else text for line, text in written]

    def _fill(self, drafts: list[Draft], line: Line) -> list[Draft]:
        """The best ways to add the words of one line."""
        answering = line.rhyme in drafts[0].rhymes
        waiting: defaultdict[int, list[Step]] = defaultdict(list)
        for at in range(line.syllables):
            work.checkpoint()
            for step in self._offers(drafts, line, at) if drafts else ():
                assert step.word
                waiting[at + len(step.word.sound.stress)].append(step)
            left = line.syllables - at - 1
            width = round(BEAM * WIDENING[left]) if answering and left < len(WIDENING) else BEAM
            drafts = take(self._model, self._choose(waiting.pop(at + 1, []), width))
        if not drafts:
            raise InputError("No line could be found that fits this form. Try fewer lines on each rhyme.")
        return [draft.rhymed(line.rhyme) for draft in drafts]

    def _offers(self, drafts: list[Draft], line: Line, at: int) -> Iterator[Step]:
        """Words for the drafts that have reached syllable `at`, straight on or after a pause."""
        slot = Slot(self._outlook, line, at, first=not drafts[0].lines)
        count = max(CHILDREN, 3 * BEAM // len(drafts))
        pauses: list[Step] = []
        for draft, row in self._next(drafts):
            if 0 < at < line.syllables - 2 and draft.said[-1] not in UNFINISHED:
                pauses += self._marks(draft, row, ",.", "")
            yield from slot.offers(draft, row, Critic(draft, self._source_pairs), count)
        for draft, row in self._next(self._pause(pauses, drafts)):
            yield from slot.offers(draft, row, Critic(draft, self._source_pairs), count)

    def _choose(self, steps: list[Step], width: int) -> list[Step]:
        """The best steps that copy nothing, with no word, phrase or earlier line crowding out the rest."""
        versions = len({step.draft.lines for step in steps})
        per_version = max(width // 4, width // max(versions, 1) + 1)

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

        return _varied(_ranked(steps), quotas, width, original)

    def _pause(self, marks: list[Step], rivals: list[Draft]) -> list[Draft]:
        """Take the few commas and full stops that leave their drafts near the lead: they cost a pass."""
        floor = max(map(self._standing, rivals)) - PAUSE_MARGIN
        steps = (
            step._replace(score=step.score - taste.PAUSE) for step in marks if step.estimate > LIKELY_PAUSE
        )
        return take(self._model, [step for step in _ranked(steps)[:PAUSES] if step.promise > floor])

    def _punctuate(self, drafts: list[Draft], line: Line, closing: bool) -> list[Draft]:
        """End the line in the likeliest ways, and keep the best. A stanza ends with its sentence."""
        # A blank line tells the model that a poem is over, so it sees one only at the very end.
        gap = "\n\n" if len(drafts[0].lines) + 1 == self._length else "\n"
        marks = FULL_STOPS if closing else ("", ",", ";", *FULL_STOPS)
        steps = []
        for draft, row in self._next(drafts):
            for step in self._marks(draft, row, marks, gap):
                score = step.score + (taste.STANZA_MARK if closing else taste.LINE_MARK) * step.estimate
                if step.text not in FULL_STOPS:
                    score -= taste.LONG_SENTENCE * draft.open_lines + taste.RUN_ON * (not step.text)
                steps.append(step._replace(score=score))
        steps = _varied(_ranked(steps), lambda step: {step.draft.words[-1]: 4, step.draft: 1}, JUDGED_LINES)
        steps = _ranked(read_as_prose(self._model, steps))
        steps = _varied(
            steps, lambda step: {self._open_rhymes(step.draft) or step.draft.words[-1]: 2}, KEPT_LINES
        )
        kept = sorted(take(self._model, steps), key=self._standing, reverse=True)
        return [draft.finish_line() for draft in kept]

    def _marks(self, draft: Draft, log_probs: Floats, marks: Sequence[str], gap: str) -> Iterator[Step]:
        outlook = self._outlook.of(draft)
        for mark in marks:
            tokens = tuple(token for character in mark + gap for token in self._encode(character))
            estimate = float(log_probs[tokens[0]])
            yield Step(draft, mark, tokens, estimate, draft.score + estimate, outlook)

    def _next(self, drafts: list[Draft]) -> Iterator[tuple[Draft, Floats]]:
        return zip(drafts, distributions(self._model, [draft.verse for draft in drafts]), strict=True)

    def _open_rhymes(self, draft: Draft) -> tuple[int, ...]:
        return tuple(word.sound.rhyme for word in self._outlook.rhyming.unanswered(draft))

    def _standing(self, draft: Draft) -> float:
        return draft.score + self._outlook.of(draft)


def _ranked(steps: Iterable[Step]) -> list[Step]:
    return sorted(steps, key=attrgetter("promise"), reverse=True)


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
