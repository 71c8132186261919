"""A beam search in which the language model chooses each word's form and the mark before it.

The model reads what it has itself chosen, so it always sees ordinary prose. The encoder's odds for each gap
join its score as a product of experts, and rule out most marks before they cost a pass. Several passages
are searched side by side, since a pass costs far less than its tokens would one at a time.

The weights are set by hand, against scored transcripts, for SmolLM2-360M.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from heapq import nlargest
from itertools import islice, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.models.language import LanguageModel, State
from engine.resources import Resources
from engine.segment.lexicon.vocabulary import ExtendedLexicon
from engine.segment.sentences.gaps import MARKS, MAX_WORD_LENGTH
from engine.segment.sentences.punctuate_counts import opening_bonus
from engine.segment.sentences.truecase import capitalised, possible_forms, usual_form
from engine.segment.sentences.words import MarkedForm, SpacedWord

ENCODER_WEIGHT = 0.5
MARK_BONUS = {"": 0.0, ",": 1.3, ".": 0.9, "?": 1.7}
BONUS_WITHOUT_ENCODER = {"": 0.0, ",": -0.3, ".": 0.7, "?": -0.5}
LINE_END_BONUS = 1.0
"""For a stop where the text has a line break. Like the other bonuses, it is in nats."""
QUESTION_RARITY = 2.5
"""The most by which the encoder may prefer a full stop: the language model is better at questions."""
MIN_LOG_PROB = -3.5
"""A mark to which the encoder gives less is not tried."""
MAX_TRIED, TRIED_WITHIN = 5, 4.0
MAX_KEPT, KEPT_WITHIN = 3, 4.0
"""How many hypotheses are run in a step and kept after it, and how many nats they may lag the best."""
RECOMBINE_AFTER = 3
"""Of hypotheses that agree on this many last words, only the best is kept."""
MAX_WORD_COST, CONTEXT_GAIN, OPENING_GAIN = 11.0, 3.0, 1.5
"""For guessing a word's cost after a mark, in nats: its cap, and what context takes off."""
UNUSUAL_TOKEN_COST = 3.0
"""Guessed for each token after the first in any form but a word's usual one: `JAMIE` begins cheaply."""
BATCH = 6
"""How many passages share each pass."""
PROMPT = "\n"

LogProbs = NDArray[np.float32]


class Stretch(NamedTuple):
    """Whole sentences, which are searched by themselves."""

    words: Sequence[SpacedWord]
    odds: LogProbs | None
    """The encoder's, for the gap before each word. The first row is not used."""
    has_apostrophes: bool
    """Whether its paragraph has any. If so, `well` is not `we'll`."""


class Punctuation(NamedTuple):
    choices: tuple[MarkedForm, ...]
    last_mark: str


@dataclass(frozen=True, slots=True)
class _Hypothesis:
    score: float
    choices: tuple[MarkedForm, ...]
    state: State
    next: LogProbs


@dataclass(frozen=True, slots=True)
class _Option:
    choice: MarkedForm
    tokens: list[int]
    bonus: float
    future: float
    """A guess at the log-probability of the tokens after the first."""


@dataclass(slots=True)
class _Search:
    number: int
    stretch: Stretch
    beam: list[_Hypothesis]
    tried: list[tuple[_Hypothesis, _Option]] = field(default_factory=list)

    @property
    def done(self) -> int:
        return len(self.beam[0].choices)


class Punctuator:
    """Get it with `resources.get(Punctuator)`."""

    def __init__(self, resources: Resources) -> None:
        self._model = model = resources.get(LanguageModel)
        root = model.prefill(model.encode(PROMPT))
        self._start = _Hypothesis(0, (), root, model.log_probs([root])[0])
        self._stops = {stop: model.encode(stop)[0] for stop in ".?"}
        self._spellings: dict[str, list[str]] = defaultdict(list)
        for piece in model.pieces:
            if piece.startswith(b" ") and piece[1:].isalpha() and not piece[2:].islower():
                self._spellings[piece[1:].decode().lower()].append(piece[1:].decode())

    def punctuate(
        self, stretches: Iterable[Stretch], vocabulary: ExtendedLexicon
    ) -> Iterator[dict[int, Punctuation]]:
        """After each pass, the stretches that it finished, by their numbers."""
        waiting = (_Search(number, stretch, [self._start]) for number, stretch in enumerate(stretches))
        active: list[_Search] = []
        while active := [*active, *islice(waiting, BATCH - len(active))]:
            for search in active:
                search.tried = _promising(search.beam, self._options(search.stretch, search.done, vocabulary))
            self._advance(active)
            finished = {
                each.number: self._finish(each) for each in active if each.done == len(each.stretch.words)
            }
            active = [search for search in active if search.number not in finished]
            yield finished

    def _options(self, stretch: Stretch, index: int, vocabulary: ExtendedLexicon) -> list[_Option]:
        word, before = stretch.words[index], stretch.words[index - 1] if index else None
        forms = [word.text]
        if word.bare:
            forms = possible_forms(word.text, vocabulary, self._spellings, stretch.has_apostrophes)
        usual = usual_form(word.text, vocabulary) if len(forms) > 1 else forms[0]
        opening = list(dict.fromkeys(map(capitalised, forms))) if word.bare else forms
        cost = min(vocabulary.entry(word.text[:MAX_WORD_LENGTH]).cost, MAX_WORD_COST)
        after_stop = max(cost - opening_bonus(word.text) - OPENING_GAIN, 0)
        after_comma = max(cost - CONTEXT_GAIN, 0)
        options = []
        for mark, bonus in _marks(stretch, index).items():
            is_stop = mark in self._stops
            future = -after_stop if is_stop else -after_comma if mark else 0
            opens = is_stop or not before or before.ends_sentence
            for form in opening if opens else forms:
                space = " " if before else ""
                text = f"{mark}{space}{word.opening[:8]}{form[:MAX_WORD_LENGTH]}{word.closing}"
                tokens = self._model.encode(text)
                is_usual = form == (capitalised(usual) if opens else usual)
                unseen = 0 if is_usual else len(tokens) - 1
                options.append(
                    _Option(MarkedForm(mark, form), tokens, bonus, future - UNUSUAL_TOKEN_COST * unseen)
                )
        return options

    def _advance(self, searches: list[_Search]) -> None:
        """Run what each search tries, in one pass, and keep the best of each."""
        model, tried = self._model, [pair for search in searches for pair in search.tried]
        ends = model.extend((hypothesis.state, option.tokens) for hypothesis, option in tried)
        trails = [model.trail(end, len(option.tokens)) for end, (_, option) in zip(ends, tried, strict=True)]
        states = list(dict.fromkeys(state for trail in trails for state in trail))
        following = dict(zip(states, model.log_probs(states), strict=True))
        remaining = iter(trails)
        for search in searches:
            grown = []
            for (hypothesis, option), trail in zip(search.tried, remaining, strict=False):
                *before, after = hypothesis.next, *(following[state] for state in trail)
                score = sum(float(row[token]) for row, token in zip(before, option.tokens, strict=True))
                score += hypothesis.score + option.bonus
                grown.append(_Hypothesis(score, (*hypothesis.choices, option.choice), trail[-1], after))
            search.beam = _recombined(grown)

    def _finish(self, search: _Search) -> Punctuation:
        _, choices, stop = max(
            (
                hypothesis.score + hypothesis.next[token] + BONUS_WITHOUT_ENCODER[stop],
                hypothesis.choices,
                stop,
            )
            for hypothesis in search.beam
            for stop, token in self._stops.items()
        )
        return Punctuation(choices, stop)


def _marks(stretch: Stretch, index: int) -> dict[str, float]:
    """The marks worth trying before a word, each with what it adds to the model's score."""
    if not index or not stretch.words[index - 1].takes_mark:
        return {"": 0}
    if stretch.odds is None:
        bonuses = dict(BONUS_WITHOUT_ENCODER)
    else:
        odds = dict(zip(MARKS, stretch.odds[index].tolist(), strict=True))
        odds["?"] = max(odds["?"], odds["."] - QUESTION_RARITY)
        bonuses = {
            mark: MARK_BONUS[mark] + ENCODER_WEIGHT * log_prob
            for mark, log_prob in odds.items()
            if log_prob > MIN_LOG_PROB
        }
    if "\n" in stretch.words[index].space:
        bonuses |= {stop: bonuses[stop] + LINE_END_BONUS for stop in ".?" if stop in bonuses}
    return bonuses


def _promising(beam: list[_Hypothesis], options: list[_Option]) -> list[tuple[_Hypothesis, _Option]]:
    """Each hypothesis already has the odds of an option's first token, which rule out most for nothing."""

    def estimate(pair: tuple[_Hypothesis, _Option]) -> float:
        hypothesis, option = pair
        return float(hypothesis.score + hypothesis.next[option.tokens[0]] + option.bonus + option.future)

    best = nlargest(MAX_TRIED, product(beam, options), key=estimate)
    return [pair for pair in best if estimate(pair) >= estimate(best[0]) - TRIED_WITHIN]


def _recombined(grown: list[_Hypothesis]) -> list[_Hypothesis]:
    grown.sort(key=lambda hypothesis: -hypothesis.score)
    kept: dict[tuple[MarkedForm, ...], _Hypothesis] = {}
    for hypothesis in grown:
        if hypothesis.score >= grown[0].score - KEPT_WITHIN:
            kept.setdefault(hypothesis.choices[-RECOMBINE_AFTER:], hypothesis)
    return list(kept.values())[:MAX_KEPT]
