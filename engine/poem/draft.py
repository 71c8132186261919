"""A poem in the making, and the steps that lengthen it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from engine.models.language import LanguageModel, State
from engine.poem import taste
from engine.poem.vocabulary import INSIDE, OPENING_LINE, OPENING_SENTENCE, Floats, Word

FULL_STOPS = (".", "?")
_ROWS = 24


@dataclass(frozen=True, slots=True, eq=False)
class Draft:
    verse: State
    """The model after the prompt and the poem so far."""
    prose: State
    """The model after the finished lines, set as prose."""
    score: float = 0.0
    lines: tuple[str, ...] = ()
    """The finished lines."""
    line: str = ""
    words: tuple[Word, ...] = ()
    said: tuple[str, ...] = ()
    """The text of each of `words`."""
    rhymes: Mapping[str, tuple[Word, ...]] = field(default_factory=dict)
    """The last words of the finished lines, by the name of their rhyme."""

    @property
    def place(self) -> int:
        if not self.line:
            return OPENING_LINE
        return OPENING_SENTENCE if self.line.endswith(FULL_STOPS) else INSIDE

    @property
    def open_lines(self) -> int:
        """How many line ends the present sentence has run over."""
        for count, line in enumerate(reversed((*self.lines, self.line))):
            if any(stop in line for stop in FULL_STOPS):
                return max(count - line.endswith(FULL_STOPS), 0)
        return len(self.lines)

    def rhymed(self, rhyme: str) -> "Draft":
        """The draft, with its last word entered under the name of a rhyme."""
        ends = (*self.rhymes.get(rhyme, ()), self.words[-1])
        return replace(self, rhymes={**self.rhymes, rhyme: ends}) if rhyme else self

    def finish_line(self) -> "Draft":
        return replace(self, lines=(*self.lines, self.line), line="")


class Step(NamedTuple):
    """A word or a mark that might come next. The model has not read it yet."""

    draft: Draft
    text: str
    tokens: tuple[int, ...]
    estimate: float
    """The tokens' log-probability, as far as the first of them tells it."""
    score: float
    """The draft's score after the step, with `estimate` in it."""
    outlook: float
    """What the draft can expect to gain or lose from then on."""
    word: Word | None = None

    @property
    def promise(self) -> float:
        return self.score + self.outlook


def take(model: LanguageModel, steps: Sequence[Step]) -> list[Draft]:
    """Run the steps through the model in one pass, and replace their estimates by exact figures."""
    ends = model.extend((step.draft.verse, step.tokens) for step in steps)
    long = {end: len(step.tokens) for step, end in zip(steps, ends, strict=True) if len(step.tokens) > 1}
    exact = dict(zip(long, token_log_probs(model, list(long.items())), strict=True))
    drafts = []
    for (draft, text, _, estimate, score, _, word), end in zip(steps, ends, strict=True):
        if end in exact and word:
            score += sum(exact[end]) - estimate
        elif end in exact:
            score += taste.LINE_BREAK * sum(exact[end][1:])
        words, said = ((*draft.words, word), (*draft.said, word.text)) if word else (draft.words, draft.said)
        drafts.append(replace(draft, verse=end, score=score, line=draft.line + text, words=words, said=said))
    return drafts


def distributions(model: LanguageModel, states: Sequence[State]) -> Iterator[Floats]:
    """The next token's log-probabilities after each state. They are large, so few are held at once."""
    for start in range(0, len(states), _ROWS):
        yield from model.log_probs(states[start : start + _ROWS])


def token_log_probs(model: LanguageModel, tails: Sequence[tuple[State, int]]) -> list[list[float]]:
    """For each state and count, the log-probabilities of that many tokens, the last being the state's own."""
    return [scores.tolist() for scores in model.score_trails(tails)]
