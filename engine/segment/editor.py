"""A beam search in which the language model chooses each word's form and the mark before it.

The model reads what it has itself chosen, so it always sees ordinary prose. Each step's next-token
probabilities rule out most choices for nothing; only the rest are run.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.models.language import LanguageModel, State
from engine.resources import Resources
from engine.segment.forms import capitalised, possible_forms
from engine.segment.sentences import Choice, Word, opening_bonus
from engine.segment.vocabulary import Vocabulary

MARK_BONUS = {"": 0.0, ".": 0.7, "?": -0.5, ",": -0.3}
LINE_END_BONUS = 2.0
"""For a stop where the text has a line break."""
MOST_TRIED, TRIED_WITHIN = 8, 5.5
MOST_KEPT, KEPT_WITHIN = 4, 6.0
"""How many hypotheses are run in a step and kept after it, and how many nats they may lag the best."""
MEMORY = 3
"""Of hypotheses that agree on this many last words, only the best is kept."""
SETTLE_AFTER, FORCE_AFTER = 24, 60
"""Words until the best hypothesis is made final: if it has no rival, and in any case."""
LONGEST_CONTEXT, KEPT_CONTEXT = 256, 48
LONGEST_WORD = 40
PROMPT = "\n"


@dataclass(frozen=True, slots=True)
class _Hypothesis:
    score: float
    choices: tuple[Choice, ...]
    tokens: tuple[int, ...]
    """Both count from the last time the beam was settled."""
    state: State
    next: NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class _Option:
    choice: Choice
    tokens: list[int]
    bonus: float
    outlook: float
    """A guess at the log-probability of the tokens after the first."""


class Editor:
    """Get it with `resources.get(Editor)`."""

    def __init__(self, resources: Resources) -> None:
        self._model = model = resources.get(LanguageModel)
        self._start = model.prefill(model.encode(PROMPT))
        self._spellings: dict[str, list[str]] = defaultdict(list)
        for piece in model.pieces:
            if piece.startswith(b" ") and piece[1:].isalpha() and not piece[2:].islower():
                self._spellings[piece[1:].decode().lower()].append(piece[1:].decode())

    def edit(self, words: Sequence[Word], vocabulary: Vocabulary) -> Iterator[tuple[list[Choice], str]]:
        """Yields the choices so far, now and then, each time with the stop that would end the text there."""
        settled: list[Choice] = []
        context: list[int] = []
        beam = [self._begin(self._start)]
        for index in range(len(words)):
            beam = self._step(beam, self._options(words, index, vocabulary))
            best = beam[0]
            if len(best.choices) >= (SETTLE_AFTER if len(beam) == 1 else FORCE_AFTER):
                settled += best.choices
                context += best.tokens
                if len(context) > LONGEST_CONTEXT:
                    context = context[-KEPT_CONTEXT:]
                    beam = [self._begin(self._model.prefill(context, after=self._start))]
                else:
                    beam = [self._begin(self._model.prefill([], after=best.state))]
                yield settled, "."
        stops = {stop: self._model.encode(stop)[0] for stop in ".?"}
        _, choices, stop = max(
            (hypothesis.score + hypothesis.next[token] + MARK_BONUS[stop], hypothesis.choices, stop)
            for hypothesis in beam
            for stop, token in stops.items()
        )
        yield [*settled, *choices], stop

    def _begin(self, root: State) -> _Hypothesis:
        return _Hypothesis(0, (), (), root, self._model.log_probs([root])[0])

    def _options(self, words: Sequence[Word], index: int, vocabulary: Vocabulary) -> list[_Option]:
        word, before = words[index], words[index - 1] if index else None
        forms = possible_forms(word.text, vocabulary, self._spellings) if word.bare else [word.text]
        opening = list(dict.fromkeys(map(capitalised, forms))) if word.bare else forms
        entry = vocabulary.entry(word.text[:LONGEST_WORD])
        cost = min(entry.cost, 11)
        after_stop = max(cost - opening_bonus(word.text) - 1.5, 0)
        options = []
        for mark in MARK_BONUS if before and before.takes_mark else [""]:
            stop = mark in (".", "?")
            for form in opening if stop or not before or before.ends_sentence else forms:
                text = f"{mark}{' ' * bool(before)}{word.opening}{form[:LONGEST_WORD]}{word.closing}"
                bonus = MARK_BONUS[mark] + LINE_END_BONUS * (stop and "\n" in word.space)
                outlook = -after_stop if stop else -max(cost - 3, 0) if mark else 0
                options.append(_Option((mark, form), self._model.encode(text), bonus, outlook))
        return options

    def _step(self, beam: list[_Hypothesis], options: list[_Option]) -> list[_Hypothesis]:
        hopes = [
            (
                hypothesis.score + hypothesis.next[option.tokens[0]] + option.bonus + option.outlook,
                hypothesis,
                option,
            )
            for hypothesis in beam
            for option in options
        ]
        hopes.sort(key=lambda hope: -hope[0])
        tried = [hope[1:] for hope in hopes[:MOST_TRIED] if hope[0] >= hopes[0][0] - TRIED_WITHIN]
        ends = self._model.extend((hypothesis.state, option.tokens) for hypothesis, option in tried)
        branches = [
            self._model.trail(end, len(option.tokens)) for end, (_, option) in zip(ends, tried, strict=True)
        ]
        states = list(dict.fromkeys(state for branch in branches for state in branch))
        following = dict(zip(states, self._model.log_probs(states), strict=True))
        grown = []
        for (hypothesis, option), branch in zip(tried, branches, strict=True):
            *before, after = hypothesis.next, *(following[state] for state in branch)
            score = sum(float(row[token]) for row, token in zip(before, option.tokens, strict=True))
            grown.append(
                _Hypothesis(
                    hypothesis.score + score + option.bonus,
                    (*hypothesis.choices, option.choice),
                    (*hypothesis.tokens, *option.tokens),
                    branch[-1],
                    after,
                )
            )
        grown.sort(key=lambda hypothesis: -hypothesis.score)
        kept: dict[tuple[Choice, ...], _Hypothesis] = {}
        for hypothesis in grown:
            if hypothesis.score >= grown[0].score - KEPT_WITHIN:
                kept.setdefault(hypothesis.choices[-MEMORY:], hypothesis)
        return list(kept.values())[:MOST_KEPT]
