"""The next-token model that predict, poem and segment share.

All three try many short continuations of one text. So the model's memory is a tree of immutable states that
grows from a shared prefix, and one pass extends any number of its branches:

    model = resources.get(LanguageModel)
    root = model.prefill(model.encode("Two roads"))
    left, right = model.extend([(root, model.encode(" diverged")), (root, model.encode(" met"))])
    model.log_probs([left, right])

The same calls give the same numbers, except that passes from a root which requests share may take along each
other's tokens (see `turn_after`), and then round a little differently.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from engine.errors import UnavailableError
from engine.models.kv_tree import Prefix, State, ancestry, grow, stack
from engine.models.onnx.session import Session
from engine.models.onnx.shape import BODY, HEAD, RECIPE, Shape
from engine.models.scheduler import turn
from engine.models.store import CONFIG, TOKENIZER, converted
from engine.resources import Resources

if TYPE_CHECKING:
    from engine.models.onnx.checkpoint import Checkpoint

__all__ = ["LanguageModel", "State"]

CHUNK = 64
"""The most tokens in one run, which bounds its memory and how long others wait for their turn."""


class LanguageModel:
    """Get it with `resources.get(LanguageModel)`."""

    def __init__(self, resources: Resources) -> None:
        if not (name := resources.settings.models.language):
            raise UnavailableError(
                "This method needs the language model, and `models.language` is none. "
                "Name a model in config.yaml, or choose another method."
            )
        folder = converted(resources, name, RECIPE, _convert)
        self.identity = folder.name
        """Names this model in whatever is cached for it."""
        self._body, self._head = Session(resources, folder / BODY), Session(resources, folder / HEAD)
        self._tokenizer = Tokenizer.from_file(folder / TOKENIZER).compile()
        config = json.loads((folder / CONFIG).read_bytes())
        self.end_of_text: int = config["bos_token_id"]
        """The token between documents."""
        self._vocabulary_size: int = config["vocab_size"]
        self._shape = Shape.of(config)
        self._inputs = [Shape.inputs(layer) for layer in range(self._shape.layers)]
        self._waiting: dict[State, list[State]] = {}
        """The branches of `turn_after` that have yet to run, by their ends."""

    def encode(self, text: str) -> list[int]:
        """Text that spells a special token stays text."""
        text = text.encode(errors="replace").decode()  # JSON can carry lone surrogates.
        return self._tokenizer.encode(text, add_special_tokens=False, encode_special_tokens=True).ids

    def encode_before_word(self, text: str) -> list[int]:
        """The tokens that the text has when a word follows: white space at a text's end is cut otherwise."""
        return self.encode(f"{text}A")[:-1]

    def decode(self, tokens: Sequence[int]) -> str:
        return self._tokenizer.decode(tokens)

    @cached_property
    def pieces(self) -> list[bytes]:
        """The UTF-8 bytes of each token. Special tokens have none."""
        visible = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
        hidden = (byte for byte in range(256) if byte not in visible)
        to_byte = dict(enumerate(hidden, start=256))  # Byte-level BPE spells these with later letters.
        special = self._tokenizer.added_tokens
        pieces = [b""] * self._vocabulary_size
        for spelling, token in self._tokenizer.get_vocab().items():
            if token not in special:
                pieces[token] = spelling.translate(to_byte).encode("latin-1")
        return pieces

    def prefill(self, tokens: Sequence[int], after: State | None = None) -> State:
        """A new root: the start of a document, or all that led to `after`, and then `tokens`.

        Passes read a root's memory in place, while they gather a branch's anew. Making a root copies it once.
        """
        if after is None:
            after, tokens = State(Prefix.empty(self._shape), None, -1, 0), [self.end_of_text, *tokens]
        for start in range(0, max(len(tokens), 1), 4 * CHUNK):
            after = self.extend([(after, tokens[start : start + 4 * CHUNK])])[0].as_root()
        return after

    def extend(self, branches: Iterable[tuple[State, Sequence[int]]]) -> list[State]:
        """The state at the end of each branch. They must share a root; common beginnings run once."""
        new, ends = grow(branches)
        self._fill(new)
        return ends

    @contextmanager
    def turn_after(self, state: State, tokens: Sequence[int]) -> Iterator[State]:
        """Hold the turn, with the state at the end of `tokens`.

        While this waits, any pass from the same root takes the tokens along, since a few more cost far less
        than a pass of their own. Branches cannot see each other.
        """
        new, (end,) = grow([(state, tokens)])
        if new:
            self._waiting[end] = new
        try:
            with turn():
                self._fill(self._waiting.pop(end, []))
                yield end
        finally:
            self._waiting.pop(end, None)

    def log_probs(self, states: Sequence[State]) -> NDArray[np.float32]:
        """For each state, the log-probability of every token coming next."""
        rows = [
            self._head.run({"hidden": np.stack([state.hidden for state in states[start : start + CHUNK]])})[0]
            for start in range(0, len(states), CHUNK)
        ]
        return (
            rows[0]
            if len(rows) == 1
            else np.vstack([np.empty((0, self._vocabulary_size), np.float32), *rows])
        )

    def score(self, state: State, continuations: Sequence[Sequence[int]]) -> list[NDArray[np.float32]]:
        """The log-probability of each token of each continuation."""
        scores = [np.empty(len(tokens), np.float32) for tokens in continuations]
        asked: dict[State, list[tuple[int, int]]] = {}
        for row, end in enumerate(self.extend((state, tokens[:-1]) for tokens in continuations)):
            for column in reversed(range(len(continuations[row]))):
                asked.setdefault(end, []).append((row, column))
                end = end.parent or end
        states = list(asked)
        for start in range(0, len(states), CHUNK):
            chunk = states[start : start + CHUNK]
            for before, log_probs in zip(chunk, self.log_probs(chunk), strict=True):
                for row, column in asked[before]:
                    scores[row][column] = log_probs[continuations[row][column]]
        return scores

    def _fill(self, new: list[State]) -> None:
        """Fill in the hidden states and memory of `new`, in which parents come before their children."""
        for start in range(0, len(new), CHUNK):
            with turn():
                states, carried = new[start : start + CHUNK], []
                for end, waiting in self._waiting.copy().items():
                    if end.prefix is states[0].prefix and len(states) + len(waiting) <= CHUNK:
                        states += waiting
                        carried.append(end)
                self._run(states)
                for end in carried:
                    self._waiting.pop(end, None)

    def _run(self, new: list[State]) -> None:
        prefix = new[0].prefix
        if any(state.prefix is not prefix for state in new):
            raise ValueError("the branches of one pass must share a root")
        old, visible = ancestry(new)
        branches = stack(old, self._shape)
        inputs: dict[str, NDArray[np.generic]] = {
            "tokens": np.array([state.token for state in new], np.int64),
            "positions": np.array([state.length - 1 for state in new], np.float32).reshape(1, -1, 1),
            "mask": np.where(visible, np.float32(0), np.float32(-1e30)),
        }
        for names, *memory in zip(
            self._inputs, prefix.keys, prefix.values, branches[0::2, None], branches[1::2, None], strict=True
        ):
            inputs.update(zip(names, memory, strict=True))
        hidden, cache = self._body.run(inputs)
        for index, state in enumerate(new):
            state.hidden, state.cache = hidden[index].copy(), cache[:, :, index].copy()


def _convert(checkpoint: "Checkpoint", folder: Path) -> None:
    from engine.models.onnx import llama

    llama.convert(checkpoint, folder)
