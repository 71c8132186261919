"""The masked language model, which reads a sentence from both sides."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from engine.errors import UnavailableError
from engine.models.onnx.session import Session
from engine.models.store import TOKENIZER, converted
from engine.resources import Resources

if TYPE_CHECKING:
    from engine.models.onnx.checkpoint import Checkpoint

RECIPE = "masked-1"
BODY, HEAD = "body.onnx", "head.onnx"
RUN = 160
"""Rows share a run up to this many tokens, which bounds how long others wait for their turn."""
LONGEST_REMEMBERED = 24
UNSEEN = -1e4

Ids = tuple[int, ...]
Vectors = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class StandIn:
    """Tokens tried in the place of `row.tokens[start:end]`.

    They see the rest of the row, which does not see them. So a trial costs its own tokens, not a sentence.
    """

    start: int
    end: int
    tokens: Ids


@dataclass(slots=True)
class Row:
    """A passage, and the places in it whose hidden states are wanted."""

    tokens: list[int]
    wanted: list[int]
    stand_ins: list[StandIn] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.tokens) + sum(len(stand_in.tokens) for stand_in in self.stand_ins)


class Encoder:
    """Get it with `resources.get(Encoder)`."""

    def __init__(self, resources: Resources) -> None:
        if not (name := resources.settings.models.masked):
            raise UnavailableError("This needs the masked model. Name one in `models.masked`.")
        folder = converted(resources, name, RECIPE, _convert)
        self._body, self._head = Session(resources, folder / BODY), Session(resources, folder / HEAD)
        self._tokenizer = Tokenizer.from_file(folder / TOKENIZER).compile()
        self.opening, self.closing, self.mask = (
            self._tokenizer.encode(special, add_special_tokens=False).ids[0]
            for special in ("<s>", "</s>", "<mask>")
        )
        self._encode_short = lru_cache(20_000)(self._encode)
        self.word = lru_cache(None)(self._word)

    def encode(self, text: str) -> Ids:
        """Only plain words are remembered: anything else may be long, or someone's address or number."""
        plain = len(text) <= LONGEST_REMEMBERED and text.lstrip().isalpha()
        return self._encode_short(text) if plain else self._encode(text)

    def _encode(self, text: str) -> Ids:
        text = text.encode(errors="replace").decode()  # JSON can carry lone surrogates.
        return tuple(self._tokenizer.encode(text, add_special_tokens=False, encode_special_tokens=True).ids)

    def _word(self, token: int) -> str:
        """The word that a token begins, or nothing if it continues one."""
        text: str = self._tokenizer.decode([token])
        return text[1:] if text.startswith(" ") else ""

    def read(self, rows: Sequence[Row]) -> Iterator[Vectors]:
        """The hidden states at the wanted places, then at the stand-ins' tokens, row by row."""
        batch: list[Row] = []
        for row in rows:
            if batch and sum(map(len, batch)) + len(row) > RUN:
                yield from self._run(batch)
                batch = []
            batch.append(row)
        if batch:
            yield from self._run(batch)

    def log_probs(self, states: Vectors) -> Vectors:
        """For each hidden state, the log-probability of every token in its place."""
        return self._head.run({"hidden": states})[0]

    def _run(self, rows: list[Row]) -> list[Vectors]:
        size = sum(map(len, rows))
        mask = np.full((size, size), UNSEEN, np.float32)
        tokens: list[int] = []
        positions: list[int] = []
        wanted: list[int] = []
        ends = []
        for row in rows:
            first, last = len(tokens), len(tokens) + len(row.tokens)
            tokens += row.tokens
            positions += range(len(row.tokens))
            mask[first : first + len(row), first:last] = 0
            wanted += [first + place for place in row.wanted]
            for stand_in in row.stand_ins:
                own = slice(len(tokens), len(tokens) + len(stand_in.tokens))
                tokens += stand_in.tokens
                positions += range(stand_in.start, stand_in.start + len(stand_in.tokens))
                mask[own, first + stand_in.start : first + stand_in.end] = UNSEEN
                mask[own, own] = 0
            wanted += range(last, len(tokens))
            ends.append(len(wanted))
        inputs = {"tokens": tokens, "positions": positions, "wanted": wanted}
        (hidden,) = self._body.run(
            {name: np.array(ids, np.int64) for name, ids in inputs.items()} | {"mask": mask}
        )
        return np.split(hidden, ends[:-1])


def _convert(checkpoint: "Checkpoint", folder: Path) -> None:
    from engine.models.onnx.roberta import convert

    convert(checkpoint, folder)
