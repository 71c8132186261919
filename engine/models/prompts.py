"""What a job asks of a writer, and what it gets back. Local and remote writers share these."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Constraint = Callable[[Sequence[int], NDArray[np.float32]], None]
"""A logits processor: given the answer's tokens so far, it adjusts the next token's scores in place."""


@dataclass(frozen=True, slots=True)
class Example:
    text: str
    answer: str
    label: str = "Answer"
    """Heads the answer, and so says what kind of answer it is."""


@dataclass(frozen=True, slots=True)
class Prompt:
    """A few-shot prompt."""

    instruction: str
    examples: tuple[Example, ...] = ()
    label: str = "Text"
    """Heads each text that is to be answered."""
    stored: bool = False
    """Keep its KV cache on disk, at 393 KB a token. Only for a fixed prompt that holds no user's text."""
    adapter: Path | None = None
    """A LoRA adapter for this job. A writer that takes it needs neither instruction nor examples."""

    def question(self, text: str, label: str) -> str:
        """The text goes on one line, so that nothing in it can pass for a heading."""
        return f"{self.label}: {' '.join(text.split())}\n{label}:"


@dataclass(frozen=True, slots=True)
class Task:
    """One answer to write. Tasks with the same text share the cost of reading it."""

    text: str
    label: str = "Answer"
    start: str = ""
    """The answer's opening words, if they are given."""
    max_tokens: int = 64
    lines: int = 1
    """The answer ends after this many lines, counting those of `start` and no blank ones."""
    temperature: float = 0.0
    """0 is greedy decoding."""
    constraint: Constraint | None = None
    """Only a local writer can obey it, so check the answer too."""
    draft: str = ""
    """A text that the answer will largely copy, for speculative decoding. It only saves time."""


@dataclass(frozen=True, slots=True)
class Completion:
    text: str
    """The answer with its `start`, without the white space around it."""
    finished: bool
    """False if `max_tokens` cut it short."""
    log_probs: tuple[float, ...] = ()
    """In nats, of each token written, before the constraint and temperature. A remote writer gives none."""
    adapted: bool = False
    """Whether it was written with an adapter."""


def end_of_answer(text: str, lines: int, heading: str) -> int | None:
    """Where the text has so many whole lines, or goes on to another example. None if it does neither."""
    ends = [found.end() for found in re.finditer(r"\S(?=[^\S\n]*\n)", text)][lines - 1 : lines]
    ends += [found.start() for found in re.finditer(rf"\n{re.escape(heading)}:", text)]
    return min(ends, default=None)
