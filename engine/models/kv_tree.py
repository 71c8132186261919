"""The language model's memory of a text: a prefix held in one block, and a tree of tokens after it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import NDArray

from engine.models.onnx.shape import Shape


@dataclass(frozen=True, slots=True, eq=False)
class Prefix:
    """Keys and values laid out as attention multiplies them."""

    shape: Shape
    keys: NDArray[np.float32]
    """Indexed by layer, group, channel and token."""
    values: NDArray[np.float32]
    """Indexed by layer, group, token and channel."""

    @classmethod
    def empty(cls, shape: Shape) -> Self:
        values = np.empty((shape.layers, shape.groups, 0, shape.size), np.float32)
        return cls(shape, values.swapaxes(2, 3), values)


@dataclass(slots=True, eq=False, repr=False)
class State:
    """The model just after a token. It never changes once made, so any number of branches can share it."""

    prefix: Prefix
    parent: "State | None"
    """None at a root, whose tokens are all in the prefix."""
    token: int
    length: int
    """Tokens since the start of the document."""
    hidden: NDArray[np.float32] = field(init=False)
    cache: NDArray[np.float16] = field(init=False)
    """This token's keys and values, alternating by layer. A root has none."""

    def branch(self) -> list["State"]:
        """The states from the root, which is left out, to this one."""
        states, state = [], self
        while state.parent:
            states.append(state)
            state = state.parent
        return states[::-1]

    def as_root(self) -> "State":
        """The same text, with its branch moved into a new prefix."""
        if not self.parent:
            return self
        old = self.prefix
        branch = stack(self.branch(), old.shape)
        keys = np.empty((*old.keys.shape[:3], self.length), np.float32)
        np.concatenate([old.keys, branch[0::2].swapaxes(2, 3)], axis=3, out=keys)
        values = np.concatenate([old.values, branch[1::2]], axis=2)
        root = State(Prefix(old.shape, keys, values), None, self.token, self.length)
        root.hidden = self.hidden
        return root


def grow(branches: Iterable[tuple[State, Sequence[int]]]) -> tuple[list[State], list[State]]:
    """The empty states that the branches add, parents first, and the state at the end of each branch."""
    new: dict[tuple[State, int], State] = {}
    ends = []
    for state, tokens in branches:
        for token in tokens:
            state = new.setdefault((state, token), State(state.prefix, state, token, state.length + 1))
        ends.append(state)
    return list(new.values()), ends


def stack(states: Sequence[State], shape: Shape) -> NDArray[np.float16]:
    """The states' caches side by side: indexed by keys or values of a layer, group, token and channel."""
    block = np.empty((2 * shape.layers, shape.groups, len(states), shape.size), np.float16)
    for index, state in enumerate(states):
        block[:, :, index] = state.cache
    return block


def ancestry(new: Sequence[State]) -> tuple[list[State], NDArray[np.bool_]]:
    """The older states that `new` descend from, and for each new one which of the old and new it sees."""
    fresh = set(new)
    stems = dict.fromkeys(state.parent for state in new if state.parent not in fresh)
    branches = {stem: stem.branch() for stem in stems if stem}
    old = list(dict.fromkeys(state for branch in branches.values() for state in branch))
    column = {state: index for index, state in enumerate([*old, *new])}
    visible = np.zeros((len(new), len(column)), np.bool_)
    for row, state in zip(visible, new, strict=True):
        assert state.parent
        if state.parent in fresh:
            row[:] = visible[column[state.parent] - len(old)]
        else:
            row[[column[ancestor] for ancestor in branches[state.parent]]] = True
        row[column[state]] = True
    return old, visible
