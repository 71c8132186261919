"""Step one, write: asks the writer for several candidates of each sentence."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from engine.models.prompts import Completion, Prompt, Task
from engine.models.writer import Writer
from engine.spin.results import Mode
from engine.spin.rewrite.candidates import prompts
from engine.spin.rewrite.candidates.shorthand import in_full
from engine.spin.rewrite.candidates.steering import Steering, TokenClasses
from engine.spin.rewrite.sources import Source


class Attempt(NamedTuple):
    """How one candidate is decoded."""

    temperature: float
    bonus: float | None = None
    """In nats, for a word that the sentence lacks. With none, decoding is not constrained."""


PLANS: dict[Mode, tuple[Prompt, list[Attempt]]] = {
    "standard": (prompts.STANDARD_PROMPT, [Attempt(0.4, 1.0), Attempt(0.6, 2.0), Attempt(0.6, 3.0)]),
    "simple": (prompts.SIMPLE_PROMPT, [Attempt(0.2, 0.5), Attempt(0.6, 0.5), Attempt(0.6, 1.5)]),
    "shorter": (prompts.SHORTER_PROMPT, [Attempt(0.2, 0.0), Attempt(0.7, 0.0), Attempt(0.7, 0.5)]),
    "formal": (prompts.FORMAL_PROMPT, [Attempt(0.25), Attempt(0.5), Attempt(0.7)]),
    "correct": (prompts.CORRECT_PROMPT, [Attempt(0.0)]),
}

ADAPTED_ATTEMPTS: dict[Mode, list[Attempt]] = {
    "standard": [Attempt(0.4, 0.8), Attempt(0.6, 1.4), Attempt(0.6, 2.0)],
    "simple": [Attempt(0.2, 0.0), Attempt(0.7, 0.0), Attempt(0.7, 0.0)],
    "shorter": [Attempt(0.2, 0.0), Attempt(0.7, 0.0), Attempt(0.7, 0.0)],
    "formal": [Attempt(0.1), Attempt(0.4), Attempt(0.6), Attempt(0.8)],
}
"""With the adapter, the writer rewords unasked, and so needs less of a bonus."""

_token_classes = lru_cache(2)(TokenClasses)


def given(source: Source, mode: Mode) -> str:
    """The sentence as the writer reads it."""
    return " ".join((in_full(source) if mode == "formal" else source.text).split())


def write(writer: Writer, sources: Sequence[Source], mode: Mode, seed: int) -> list[list[Completion]]:
    """Each sentence's candidates, written in one batch."""
    prompt, attempts = PLANS[mode]
    if writer.adapter(prompt):
        attempts = ADAPTED_ATTEMPTS[mode]
    tasks = [_task(writer, source, mode, attempt) for source in sources for attempt in attempts]
    written = writer.write(prompt, tasks, seed)
    return [written[start : start + len(attempts)] for start in range(0, len(written), len(attempts))]


def _task(writer: Writer, source: Source, mode: Mode, attempt: Attempt) -> Task:
    text, steering = given(source, mode), None
    if writer.model and attempt.bonus is not None:
        steering = Steering(_token_classes(writer.model), text, source.free, attempt.bonus)
    length = len(writer.model.encode(text)) if writer.model else len(text) // 3
    return Task(
        text,
        PLANS[mode][0].examples[0].label,
        max_tokens=length + length // 4 + (16 if mode in ("formal", "simple") else 6),
        temperature=attempt.temperature,
        constraint=steering,
        draft=text,
    )
