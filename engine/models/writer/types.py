"""What a job asks of a writer, and what it gets back."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, slots=True)
class Example:
    """An earlier turn of the chat, and its answer."""

    text: str
    answer: str
    label: str = "Answer"
    """Heads the answer in a document."""


@dataclass(frozen=True, slots=True)
class Prompt:
    """The start of a chat, which many requests share."""

    instruction: str
    examples: tuple[Example, ...] = ()
    label: str = "Text"
    """Heads each of the user's turns in a document."""
    fixed: bool = False
    """Whether it is the project's own. Only then is it the system's turn, with its KV cache kept on disk."""
    adapter: Path | None = None
    """A LoRA adapter. A model that takes it needs neither instruction nor examples."""


@dataclass(frozen=True, slots=True)
class Request:
    """The user's turn, and how to answer it. Requests that begin alike share the cost of reading that."""

    text: str
    label: str = "Answer"
    opening: str = ""
    """What the answer follows in the writer's turn, as it does in the examples."""
    max_tokens: int = 64
    lines: int = 1
    """The answer ends after this many lines that are not blank."""
    stop: str = ""
    """Or before this."""
    temperature: float = 0.0
    """0 is greedy decoding."""
    seed: int = 0
    draft: str = ""
    """A hint: a text that the answer will largely copy, for speculative decoding."""
    copy_bonus: float = 0.0
    """A hint: the nats by which a token must be likelier than the draft's own, to be written in its place."""
    probe: str | None = None
    """A hint: read this after the answer, and return the `states`."""
    answer: str | None = None
    """A hint: take this for the answer and only read it (teacher forcing)."""


@dataclass(frozen=True, slots=True)
class Completion:
    text: str
    """Without the white space around it."""
    finished: bool
    """False if `max_tokens` cut it short."""
    states: NDArray[np.float32] | None = None
    """A middle layer's state at each token of the answer and then of the `probe`, if the writer has them."""


class Writer(Protocol):
    @property
    def identity(self) -> str:
        """Names its weights, so that what was fitted to them can be matched."""

    @property
    def languages(self) -> Sequence[str] | None:
        """The codes of those that it writes well. None if there is no telling, and so any may be tried."""

    def cost(self, requests: Sequence[Request]) -> float:
        """Roughly the seconds of this machine's two cores that the requests would take."""

    def write(self, prompt: Prompt, requests: Sequence[Request]) -> list[Completion]:
        """An answer to each request. The same call gives the same answers, whatever else is being written."""
