"""The KV cache as a tree: a prefix that is shared and never changes, and branches of tokens after it.

Attention reads both in place. Branches that are extended together keep their keys and values in the slots
of one `Block`, and a mask says which slots each token sees.
"""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from engine.models.runtime.adapter import Adapter
from engine.models.runtime.onnx.shape import Shape

Floats = NDArray[np.float32]

GROWTH = 1.25
"""A full block grows by this factor. Attention visits empty slots too, so doubling would cost more."""


@dataclass(frozen=True, slots=True, eq=False)
class Prefix:
    """Keys and values laid out as attention multiplies them."""

    shape: Shape
    keys: Floats
    """Indexed by layer, group, channel and token."""
    values: Floats
    """Indexed by layer, group, token and channel."""
    adapter: Adapter | None = None
    """What this text, and all that grows from it, is read with."""

    @classmethod
    def empty(cls, shape: Shape, adapter: Adapter | None = None) -> Self:
        values = np.empty((shape.layers, shape.groups, 0, shape.size), np.float32)
        return cls(shape, values.swapaxes(2, 3), values, adapter)

    def __len__(self) -> int:
        return int(self.values.shape[2])


class Block:
    """Slots for tokens' keys and values. A slot is used again once nothing refers to its node."""

    def __init__(self, shape: Shape) -> None:
        self.arrays: list[Floats] = [np.empty((shape.groups, 0, shape.size), np.float32)] * (2 * shape.layers)
        """Each layer's keys and then its values, indexed by group, slot and channel."""
        self.free: list[int] = []
        self.lock = threading.Lock()

    def store(self, cache: Sequence[Floats]) -> list[int]:
        """Put tokens that are laid out like `arrays` into free slots, and say which."""
        count = cache[0].shape[1]
        with self.lock:
            if (missing := count - len(self.free)) > 0:
                self._grow(missing)
            self.free.sort(reverse=True)
            slots = [self.free.pop() for _ in range(count)]
            index = np.array(slots)
            for array, new in zip(self.arrays, cache, strict=True):
                array[:, index] = new
        return slots

    def _grow(self, missing: int) -> None:
        groups, capacity, size = self.arrays[0].shape
        larger = int(GROWTH * (capacity + missing))
        for index, array in enumerate(self.arrays):
            self.arrays[index] = np.zeros((groups, larger, size), np.float32)
            self.arrays[index][:, :capacity] = array
        self.free += range(capacity, larger)


@dataclass(slots=True, eq=False, repr=False)
class KVNode:
    """The model just after a token. It never changes once filled, so any number of branches can share it."""

    prefix: Prefix
    block: Block | None = None
    parent: "KVNode | None" = None
    """None at a root, whose tokens are all in the prefix."""
    token: int = -1
    length: int = 0
    """Tokens since the start of the document."""
    slot: int | None = None
    hidden: Floats = field(init=False)
    middle: Floats | None = None
    """The residual stream two thirds of the way up, where a layered model gives it."""

    def __del__(self) -> None:
        if self.block and self.slot is not None:
            self.block.free.append(self.slot)

    @property
    def nbytes(self) -> int:
        arrays = self.block.arrays if self.block else [self.prefix.keys, self.prefix.values]
        return sum(array.nbytes for array in arrays)

    def shares_root(self, other: object) -> bool:
        return isinstance(other, KVNode) and other.prefix is self.prefix

    def branch(self) -> list["KVNode"]:
        """The nodes from the root, which is left out, to this one."""
        nodes, node = [], self
        while node.parent:
            nodes.append(node)
            node = node.parent
        return nodes[::-1]

    def as_root(self) -> "KVNode":
        """The same text, with its branch copied into a new prefix."""
        if not self.block:
            return self
        old, slots = self.prefix, np.array([node.slot for node in self.branch()])
        layers, _, groups, size = old.shape
        keys = np.empty((layers, groups, size, self.length), np.float32)
        values = np.empty((layers, groups, self.length, size), np.float32)
        keys[..., : len(old)], values[:, :, : len(old)] = old.keys, old.values
        for layer in range(layers):
            keys[layer, ..., len(old) :] = self.block.arrays[2 * layer][:, slots].swapaxes(1, 2)
            values[layer, :, len(old) :] = self.block.arrays[2 * layer + 1][:, slots]
        root = KVNode(Prefix(old.shape, keys, values, old.adapter), token=self.token, length=self.length)
        root.hidden = self.hidden
        return root


def grow(branches: Sequence[tuple[KVNode, Sequence[int]]]) -> tuple[list[KVNode], list[KVNode]]:
    """The empty nodes that the branches add, parents first, and the node at the end of each branch."""
    if any(not node.shares_root(branches[0][0]) for node, _ in branches):
        raise ValueError("the branches of one pass must share a root")
    block = next((node.block for node, _ in branches if node.block), None)
    new: dict[tuple[KVNode, int], KVNode] = {}
    ends = []
    for node, tokens in branches:
        block = block or Block(node.prefix.shape)
        for token in tokens:
            if (node, token) not in new:
                new[node, token] = KVNode(node.prefix, node.block or block, node, token, node.length + 1)
            node = new[node, token]
        ends.append(node)
    return list(new.values()), ends


class Past(NamedTuple):
    """What new nodes attend to, besides their prefix."""

    arrays: list[Floats]
    """Laid out as in `Block`."""
    visible: NDArray[np.bool_]
    """For each new node, which slots it sees, and then which of the new nodes."""


def past(new: Sequence[KVNode]) -> Past:
    """Nothing is copied, unless the nodes are of several blocks, as when requests share a pass."""
    rows = {node: row for row, node in enumerate(new)}
    stems = {node.parent: node.parent.branch() for node in new if node.parent and node.parent not in rows}
    old = _by_block(dict.fromkeys(node for branch in stems.values() for node in branch))
    if len(old) == 1:
        ((block, nodes),) = old.items()
        with block.lock:
            arrays, columns = list(block.arrays), {node: node.slot for node in nodes}
    else:
        arrays = _gather(old) or Block(new[0].prefix.shape).arrays
        columns = {node: column for column, node in enumerate(n for nodes in old.values() for n in nodes)}
    slots = arrays[0].shape[1]
    visible = np.zeros((len(new), slots + len(new)), np.bool_)
    for node, row in rows.items():
        if node.parent in rows:
            visible[row] = visible[rows[node.parent]]
        elif node.parent:
            visible[row, np.array([columns[ancestor] for ancestor in stems[node.parent]], np.intp)] = True
        visible[row, slots + row] = True
    return Past(arrays, visible)


def fill(new: Sequence[KVNode], hidden: Floats, cache: Sequence[Floats]) -> None:
    """Give the nodes what a pass has computed for them."""
    rows = {node: row for row, node in enumerate(new)}
    for block, nodes in _by_block(new).items():
        own = cache if len(nodes) == len(new) else [array[:, [rows[n] for n in nodes]] for array in cache]
        for node, slot in zip(nodes, block.store(own), strict=True):
            node.slot, node.hidden = slot, hidden[rows[node]].copy()


def _by_block(nodes: Iterable[KVNode]) -> dict[Block, list[KVNode]]:
    groups: dict[Block, list[KVNode]] = {}
    for node in nodes:
        assert node.block
        groups.setdefault(node.block, []).append(node)
    return groups


def _gather(groups: dict[Block, list[KVNode]]) -> list[Floats]:
    parts = []
    for block, nodes in groups.items():
        slots = np.array([node.slot for node in nodes])
        parts.append([array.take(slots, axis=1) for array in block.arrays])
    return [np.concatenate(arrays, axis=1) for arrays in zip(*parts, strict=True)]
