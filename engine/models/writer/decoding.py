"""Decoding several answers side by side, with speculation by prompt lookup.

A step with few answers also checks the tokens that their drafts predict (Saxena, "Prompt Lookup Decoding",
2023), since a few more tokens cost far less than a pass of their own.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from engine.models.language import Branch, LanguageModel, State
from engine.models.writer.batching import Step, Steps
from engine.models.writer.layout import end_of_answer
from engine.models.writer.types import Completion, Request

SPECULATE_UP_TO = 16
"""Tokens in a step."""
MAX_MATCH = 6
"""The longest n-gram that is looked up in a draft."""
MIN_P = 0.03
"""Sampling leaves out tokens less likely than this share of the likeliest (min-p sampling)."""


@dataclass(slots=True, eq=False)
class Answer:
    """An answer that is being written."""

    request: Request
    question: list[int]
    """The tokens between the root and the answer."""
    lead: str
    """The space that the answer starts with, if the question ends in mid-line."""
    stops: Sequence[str]
    tokens: list[int] = field(default_factory=list)
    text: str = ""
    finished: bool = False


def decode(model: LanguageModel, root: State, answers: Sequence[Answer]) -> Steps[list[Completion]]:
    """Write each answer, and then read the probes."""
    states = dict.fromkeys(answers, root)
    unread = {answer: answer.question for answer in answers if answer.request.answer is None}
    drafts = {a: model.encode(f"{a.lead}{a.request.draft}\n") if a.request.draft else [] for a in unread}
    randoms = {answer: np.random.default_rng(answer.request.seed % 2**63) for answer in unread}
    while unread:
        room = max(SPECULATE_UP_TO // len({(states[a], *tokens) for a, tokens in unread.items()}) - 1, 0)
        guesses = {answer: _look_up(answer.tokens, drafts[answer])[:room] for answer in unread}
        ends, segments = model.plan((states[a], unread[a] + guess) for a, guess in guesses.items())
        trails = [model.trail(end, len(guess) + 1) for end, guess in zip(ends, guesses.values(), strict=True)]
        wanted = list(dict.fromkeys(state for trail in trails for state in trail))
        for segment in segments[:-1]:
            yield Step(segment)
        following = dict(zip(wanted, (yield Step(segments[-1], wanted)), strict=True))
        for (answer, guess), trail in zip(guesses.items(), trails, strict=True):
            for states[answer], guessed in zip(trail, [*guess, None], strict=True):
                scores = _favouring_draft(following[states[answer]], answer, drafts[answer])
                token = sample(scores, answer.request.temperature, randoms[answer])
                unread[answer] = [token]
                if not _add(model, answer, token):
                    del unread[answer]
                    break
                if token != guessed:
                    break
    return (yield from _probe(model, root, states))


def sample(scores: NDArray[np.float32], temperature: float, random: np.random.Generator) -> int:
    """A token drawn from softmax(scores / temperature)."""
    best = int(scores.argmax())
    if not temperature:
        return best
    likely = np.flatnonzero(scores >= scores[best] + temperature * np.log(MIN_P))
    totals = np.exp((scores[likely] - scores[best]) / temperature).cumsum(dtype=np.float64)
    return int(likely[totals.searchsorted(random.random() * totals[-1])])


def _favouring_draft(scores: NDArray[np.float32], answer: Answer, draft: list[int]) -> NDArray[np.float32]:
    if answer.request.copy_bonus:
        scores = scores.copy()
        scores[_look_up(answer.tokens, draft)[:1]] += answer.request.copy_bonus
    return scores


def _add(model: LanguageModel, answer: Answer, token: int) -> bool:
    """Add a token, and say whether the answer goes on. Any control token ends it."""
    answer.tokens.append(token)
    written = model.decode([each for each in answer.tokens if model.pieces[each]])
    end = end_of_answer(written, answer.request.lines, answer.stops)
    answer.text, answer.finished = written[:end].strip(), end is not None or not model.pieces[token]
    return not answer.finished and len(answer.tokens) < answer.request.max_tokens


def _probe(model: LanguageModel, root: State, states: dict[Answer, State]) -> Steps[list[Completion]]:
    """Each answer goes on from where it was written, so only the probe's own tokens are new."""
    branches: dict[Answer, Branch] = {}
    lengths: dict[Answer, int] = {}
    first: dict[tuple[str, str], State] = {}
    for answer, state in states.items():
        request = answer.request
        if request.answer is not None:
            answer.text, answer.finished = request.answer, True
        if request.probe is not None and answer.finished and model.is_layered:
            tokens = model.encode(answer.lead + answer.text + request.probe)
            known = first.setdefault((request.text, answer.text), state)
            branches[answer], lengths[answer] = (
                model.resume(root, answer.question + tokens, known),
                len(tokens),
            )
    ends, segments = model.plan(branches.values())
    for segment in segments or [[]]:
        yield Step(segment)
    read = {
        a: model.middle_features(model.trail(end, lengths[a])) for a, end in zip(branches, ends, strict=True)
    }
    return [Completion(answer.text, answer.finished, read.get(answer)) for answer in states]


def _look_up(tokens: Sequence[int], draft: list[int]) -> list[int]:
    """What follows the latest tokens in the draft. A longer match earns a longer guess."""
    if not tokens:
        return draft[:2]
    if draft[: len(tokens)] == tokens:
        return draft[len(tokens) : 3 * len(tokens)]
    for size in range(min(MAX_MATCH, len(tokens)), 0, -1):
        for end in range(size, len(draft)):
            if draft[end - size : end] == tokens[-size:]:
                return draft[end : end + 2 * size]
    return []
