"""A bidirectional transformer: what the masked model and the cross-encoder have in common."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.models.runtime.onnx.session import Session
from engine.models.runtime.onnx.shape import BODY, HEAD
from engine.models.runtime.tokenizer import Tokenizer
from engine.resources import Resources

RUN = 160
"""Rows share a run up to this many tokens, which bounds how long others wait for their turn."""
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


class Transformer:
    """Runs the graphs that `roberta` writes."""

    def __init__(self, resources: Resources, folder: Path) -> None:
        self._body, self._head = Session(resources, folder / BODY), Session(resources, folder / HEAD)
        self.tokenizer = Tokenizer(folder)
        self.opening, self.closing = self.tokenizer.special("<s>"), self.tokenizer.special("</s>")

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
        """For each hidden state, the log-probability of every token in its place, or of every class."""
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
