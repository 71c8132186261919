"""One line of verse, by beam search.

Hypotheses compete only with others that have reached the same syllable, and every step is a whole word that
fits the metre there. So each finished line scans and rhymes, and the model only chooses among such lines.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from operator import attrgetter
from typing import NamedTuple, TypeVar

import numpy as np

from engine import work
from engine.models.language import LanguageModel
from engine.poem.forms import Line
from engine.poem.metre import starts
from engine.poem.rules import Point, Rules
from engine.poem.search.judge import LineJudge, repetition
from engine.poem.search.reader import Floats, Node, read
from engine.poem.search.vocabulary import INSIDE, OPENING_LINE, OPENING_SENTENCE, Vocabulary, Word
from engine.poem.word_classes import FUNCTION, UNFINISHED, stem

T = TypeVar("T")

WIDENING = (1.5, 1.6, 1.3)
"""How much wider the beam is by the number of syllables left: a line is won or lost at its end."""
_SCREENED = 3
"""Last words that the judge screens, for each that the writer reads."""
_CHILDREN = 6
"""Words of each length that are tried after a hypothesis."""
_MARGIN = 9.0
"""Nats behind the leader past which a hypothesis is not worth its pass."""
_LOOK_AHEAD = 0.7
"""The weight of the bigram look-ahead, which is rougher than the model."""
_DEFERRED = 0.8
"""How likely a line's rivals are to say an owed word later, with the whole line to do it in."""
_SYLLABLE = 1.8
"""What a syllable costs on average, in nats, and so what a line pays for leaving out its pickup."""
_MAX_JOINS, _LIKELY_JOIN = 5, -1.6
_PAUSES = (",", ".")
_CLITICS = ("'s", "'t", "'re", "'ll", "'ve", "'d", "'m")


@dataclass(frozen=True, slots=True, eq=False)
class Start:
    """A poem so far, from which the line may go on."""

    node: Node
    previous: str
    """The line before."""
    said: tuple[str, ...]
    score: float
    owed: Mapping[Point, float]
    """What the line earns by making each point."""
    openings: Floats
    """What each word earns by opening the line."""
    endings: Floats
    """What each word earns by ending the line; minus infinity where it may not."""
    look_ahead: Floats


class Hypothesis(NamedTuple):
    start: Start
    node: Node
    text: str
    said: tuple[str, ...]
    score: float
    future: float
    """The look-ahead from here."""


class Step(NamedTuple):
    """A word, clitic or pause that might come next. The model has not read it yet."""

    parent: Hypothesis
    text: str
    tokens: tuple[int, ...]
    said: tuple[str, ...]
    estimate: float
    """The tokens' log-probability, as far as the first of them tells it."""
    score: float
    """The hypothesis's score after the step, with `estimate` in it."""
    future: float
    word: Word | None = None

    @property
    def priority(self) -> float:
        return self.score + self.future


class Beam:
    """`bias` is what each word of the vocabulary earns wherever it stands."""

    def __init__(
        self, model: LanguageModel, vocabulary: Vocabulary, rules: Rules, judge: LineJudge, bias: Floats
    ) -> None:
        self._model, self._vocabulary, self._rules, self._bias = model, vocabulary, rules, bias
        self._judge = judge
        lengths = np.minimum(vocabulary.syllables, 3)
        self._by_length = [np.flatnonzero(lengths == length) for length in (1, 2, 3)]
        self._making = cache(lambda point: np.flatnonzero(np.isin(vocabulary.stems, list(point))))
        self._joins = {text: tuple(model.encode(text)) for text in (*_PAUSES, *_CLITICS)}

    def fill(self, origins: Sequence[Start], line: Line, width: int) -> list[Hypothesis]:
        """The best ways to write a line, without its last mark."""
        waiting: defaultdict[int, list[Step]] = defaultdict(list)
        live: list[Hypothesis] = []
        for at in range(len(line.metre)):
            work.checkpoint()
            room = len(line.metre) - at
            if room > 1:
                live += self._join(live, width, pauses=room > 2)
            if at in starts(line.metre):
                live += [Hypothesis(o, o.node, "", o.said, o.score - at * _SYLLABLE, 0) for o in origins]
            fit = self._bias - self._vocabulary.strains(line.metre, at)
            futures = {start: self._futures(start, room) for start in origins}
            unripe = _DEFERRED * np.maximum(room - self._vocabulary.syllables, 0) / len(line.metre)
            count = max(_CHILDREN, 3 * width // max(len(live), 1))
            for parent in live:
                gains = fit if parent.text else fit + parent.start.openings
                earned, earnings = self._earnings(parent)
                future = futures[parent.start] - unripe * (earned + earnings)
                for step in self._offers(parent, gains + earnings, future, count):
                    assert step.word
                    waiting[at + len(step.word.sound.stress)].append(step)
            wider = WIDENING[room - 1] if room <= len(WIDENING) else 1
            steps = waiting.pop(at + 1, [])
            if room == 1:
                steps = self._screen(self._choose(steps, round(width * wider * _SCREENED), last=True))
            live = self._take(self._choose(steps, round(width * wider), last=room == 1))
        return live

    def _screen(self, steps: Sequence[Step]) -> list[Step]:
        lines = [(step.parent.start.previous, step.parent.text + step.text) for step in steps]
        scored = zip(steps, self._judge.screen(lines), strict=True)
        return [step._replace(future=step.future + score) for step, score in scored]

    def _earnings(self, parent: Hypothesis) -> tuple[float, Floats]:
        """What the line has earned by saying what was owed, and what each word would add."""
        said, owed = set(map(stem, parent.said[len(parent.start.said) :])), parent.start.owed
        earnings = np.zeros(len(self._bias), np.float32)
        for point, price in owed.items():
            if point.isdisjoint(said):
                earnings[self._making(point)] += price
        return sum(price for point, price in owed.items() if point & said), earnings

    def _futures(self, start: Start, room: int) -> Floats:
        """The look-ahead after each word, in a line that has `room` syllables left before it."""
        left = room - self._vocabulary.syllables
        futures: Floats = _LOOK_AHEAD * start.look_ahead[np.maximum(left, 0), np.arange(len(left))]
        futures[left == 0] += (1 - _LOOK_AHEAD) * start.endings[left == 0]
        return futures

    def _offers(self, parent: Hypothesis, gains: Floats, futures: Floats, count: int) -> Iterator[Step]:
        """The `count` most promising words of each length."""
        place = OPENING_SENTENCE if parent.text.endswith(".") else INSIDE if parent.text else OPENING_LINE
        estimates = self._vocabulary.estimate(parent.node.next, place)
        priorities = estimates + gains + futures
        for columns in self._by_length:
            for at in columns[np.argpartition(-priorities[columns], count)[:count]]:
                if priorities[at] > -np.inf:
                    word, estimate = self._vocabulary.words[at], float(estimates[at])
                    said = (*parent.said, word.text)
                    score = parent.score + estimate + float(gains[at]) - repetition(said)
                    spelling, tokens = word.spellings[place], word.tokens[place]
                    yield Step(parent, spelling, tokens, said, estimate, score, float(futures[at]), word)

    def _choose(self, steps: list[Step], width: int, last: bool) -> list[Step]:
        """The best steps that break no rule, with no opening, word or rhyme crowding out the rest."""

        def quotas(step: Step) -> Mapping[Hashable, int]:
            assert step.word
            own = step.said[len(step.parent.start.said) :]
            return {
                own: 1,
                step.word: max(width // 12, 2) if last else 3,
                step.parent.node: max(width // 8, 3) if step.parent.text else width,
                ("first", own[0]): max(2 * width // 3, 2),
                ("opening", own[:2]): max(width // 3, 2),
                ("stem", own[:-2] if len(own) > 4 else own): max(width // 4, 2),
                step.word.sound.rhyme: max(width // 4, 3) if last else width,
            }

        steps = sorted(steps, key=attrgetter("priority"), reverse=True)
        chosen = varied((step for step in steps if self._rules.permits(step.said, 1)), quotas, width)
        return [step for step in chosen if step.priority > chosen[0].priority - _MARGIN * (1 + last)]

    def _join(self, live: Sequence[Hypothesis], width: int, pauses: bool) -> list[Hypothesis]:
        """Add the likely pauses and clitics, which take no syllable, but do take a pass of the model."""
        steps = []
        for parent in live:
            word = parent.said[-1]
            for text, tokens in self._joins.items():
                estimate = float(parent.node.next[tokens[0]])
                said = parent.said if text in _PAUSES else (*parent.said[:-1], word + text)
                fits = pauses and word not in UNFINISHED if text in _PAUSES else self._contracts(word, text)
                if estimate > _LIKELY_JOIN and fits and self._rules.permits(said, 1):
                    steps.append(
                        Step(parent, text, tokens, said, estimate, parent.score + estimate, parent.future)
                    )
        best = sorted(steps, key=attrgetter("priority"), reverse=True)[: min(_MAX_JOINS, width // 2)]
        floor = max((each.score + each.future for each in live), default=0) - _MARGIN / 2
        return self._take([step for step in best if step.priority > floor])

    def _contracts(self, word: str, clitic: str) -> bool:
        """Whether the clitic joins this word without adding a syllable."""
        index, syllables = self._vocabulary.index, self._vocabulary.syllables
        if word + clitic in index:
            return bool(syllables[index[word + clitic]] == syllables[index[word]])
        sibilant = word.endswith(("s", "x", "z", "sh", "ch", "se", "ce", "ge", "ze"))
        return clitic == "'s" and word not in FUNCTION and not sibilant

    def _take(self, steps: Sequence[Step]) -> list[Hypothesis]:
        """Run the steps through the model in one pass, and replace their estimates by exact figures."""
        nodes = read(self._model, ((step.parent.node, step.tokens) for step in steps))
        taken = []
        for step, node in zip(steps, nodes, strict=True):
            score = step.score - step.estimate + sum(each.log_prob for each in node.path(len(step.tokens)))
            text = step.parent.text + step.text
            taken.append(Hypothesis(step.parent.start, node, text, step.said, score, step.future))
        return taken


def varied(ranked: Iterable[T], quotas: Callable[[T], Mapping[Hashable, int]], count: int) -> list[T]:
    """The first `count` items, passing over any that belongs to a group whose quota is full."""
    taken: Counter[Hashable] = Counter()
    chosen: list[T] = []
    for item in ranked:
        groups = quotas(item)
        if all(taken[group] < quota for group, quota in groups.items()):
            taken.update(groups.keys())
            chosen.append(item)
            if len(chosen) == count:
                break
    return chosen
