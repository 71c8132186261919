"""What a job asks of a writer, and what it gets back. Local and remote writers share these."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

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


@dataclass(frozen=True, slots=True)
class Task:
    """One answer to write. Tasks with the same text share the cost of reading it."""

    text: str
    label: str = "Answer"
    start: str = ""
    """The answer's opening words, if they are given."""
    max_tokens: int = 64
    lines: int = 1
    """The answer ends with this many lines, or at a blank one."""
    temperature: float = 0.0
    """0 is greedy decoding."""
    constraint: Constraint | None = None
    """Only a local writer can obey it, so check the answer too."""
    draft: str = ""
    """A text that the answer will largely copy, for speculative decoding. It changes only the speed."""


@dataclass(frozen=True, slots=True)
class Completion:
    text: str
    """The answer with its `start`, without the white space around it."""
    finished: bool
    """False if `max_tokens` cut it short."""
    log_probs: tuple[float, ...] = ()
    """In nats, of each token written, before the constraint and temperature. A remote writer gives none."""
