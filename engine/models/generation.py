"""Batched decoding on a local model: sampling under a constraint, with speculation by prompt lookup.

A pass costs little more for eight tokens than for one, since reading the weights dominates. So answers are
written side by side, and a pass with room to spare also checks the tokens that a draft predicts (Saxena,
"Prompt Lookup Decoding", 2023).
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from engine.models.language import LanguageModel, State
from engine.models.prompts import Completion, Task, end_of_answer

MAX_ANSWERS = 32
"""Written at once."""
MAX_TOKENS = 1200
"""That those may come to, with their texts. It bounds the KV cache, which seldom fills half of it."""
SPECULATE_UP_TO = 12
"""Tokens in a pass."""
MAX_MATCH = 4
"""The longest n-gram that is looked up in a draft."""
MIN_P = 0.03
"""Sampling leaves out tokens less likely than this share of the likeliest (min-p sampling)."""


@dataclass(slots=True, eq=False)
class _Answer:
    task: Task
    random: np.random.Generator
    draft: list[int]
    state: State | None
    """None once the answer is complete, which frees its KV cache."""
    unread: list[int]
    """Tokens that come after `state`: at first the task's text, later the last token written."""
    tokens: list[int] = field(default_factory=list)
    log_probs: list[float] = field(default_factory=list)
    text: str = ""
    finished: bool = False


def generate(
    model: LanguageModel, root: State, tasks: Sequence[tuple[Task, list[int]]], heading: str, seed: int
) -> list[Completion]:
    """Write an answer after `root` and each task's tokens. One ends early where it starts a `heading`."""
    answers = [
        _Answer(task, np.random.default_rng([seed % 2**63, number]), _draft(model, task), root, tokens)
        for number, (task, tokens) in enumerate(tasks)
    ]
    waiting = deque(
        same_text[start : start + MAX_ANSWERS]
        for same_text in (list(group) for _, group in groupby(answers, lambda answer: answer.task.text))
        for start in range(0, len(same_text), MAX_ANSWERS)
    )
    batch: list[_Answer] = []
    while batch or waiting:
        while waiting and (not batch or _fits([*batch, *waiting[0]], root)):
            batch += waiting.popleft()
        _step(model, batch, heading)
        batch = [answer for answer in batch if answer.state]
    return [Completion(answer.text.strip(), answer.finished, tuple(answer.log_probs)) for answer in answers]


def sample(scores: NDArray[np.float32], temperature: float, random: np.random.Generator) -> int | None:
    """A token drawn from softmax(scores / temperature), or None if a constraint has left none."""
    best = int(scores.argmax())
    if not np.isfinite(scores[best]):
        return None
    if not temperature:
        return best
    likely = np.flatnonzero(scores >= scores[best] + temperature * np.log(MIN_P))
    totals = np.exp((scores[likely] - scores[best]) / temperature).cumsum(dtype=np.float64)
    return int(likely[totals.searchsorted(random.random() * totals[-1])])


def _draft(model: LanguageModel, task: Task) -> list[int]:
    return model.encode(f" {task.draft}\n") if task.draft else []


def _fits(batch: Sequence[_Answer], root: State) -> bool:
    texts = {
        a.task.text: a.state.length - root.length + len(a.unread) - len(a.tokens) for a in batch if a.state
    }
    return (
        len(batch) <= MAX_ANSWERS
        and sum(texts.values()) + sum(a.task.max_tokens for a in batch) <= MAX_TOKENS
    )


def _step(model: LanguageModel, batch: Sequence[_Answer], heading: str) -> None:
    """One pass, after which each answer has one token more, and as many as were guessed right."""
    room = SPECULATE_UP_TO // len({(answer.state, *answer.unread) for answer in batch}) - 1
    guesses = [_look_up(answer.tokens, answer.draft)[:room] if room > 0 else [] for answer in batch]
    ends = model.extend(
        (a.state, a.unread + guess) for a, guess in zip(batch, guesses, strict=True) if a.state
    )
    trails = [model.trail(end, len(guess) + 1) for end, guess in zip(ends, guesses, strict=True)]
    states = list(dict.fromkeys(state for trail in trails for state in trail))
    following = dict(zip(states, model.log_probs(states), strict=True))
    for answer, guess, trail in zip(batch, guesses, trails, strict=True):
        for state, guessed in zip(trail, [*guess, None], strict=True):
            answer.state = state if _write(model, answer, following[state], heading) else None
            if not answer.state or answer.unread != [guessed]:
                break


def _write(model: LanguageModel, answer: _Answer, log_probs: NDArray[np.float32], heading: str) -> bool:
    """Add a token, and say whether the answer goes on."""
    task, scores = answer.task, log_probs
    if task.constraint:
        task.constraint(answer.tokens, scores := log_probs.copy())
    if (token := sample(scores, task.temperature, answer.random)) is None:
        return False
    answer.unread = [token]
    answer.tokens.append(token)
    answer.log_probs.append(float(log_probs[token]))
    written = task.start + model.decode([t for t in answer.tokens if model.pieces[t]])
    end = end_of_answer(written, task.lines, heading)
    answer.text, answer.finished = written[:end], end is not None or not model.pieces[token]
    return not answer.finished and len(answer.tokens) < task.max_tokens


def _look_up(tokens: Sequence[int], draft: list[int]) -> list[int]:
    """What follows the latest tokens in the draft. A longer match earns a longer guess."""
    if not tokens:
        return draft[:1]
    for size in range(min(MAX_MATCH, len(tokens)), 0, -1):
        for end in range(size, len(draft)):
            if draft[end - size : end] == tokens[-size:]:
                return draft[end : end + 2 * size]
    return []
