"""A trie in one array: a node has a bit for each child, and its children lie side by side."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.segment.lexicon.alphabet import BITS, SYMBOLS

Trie = NDArray[np.int32]

CHILDREN, FIRST_CHILD, COST, CLASSES = range(4)
"""A node's columns. Its cost is 0 unless a word ends there."""

_NUMBERED = bytes.maketrans(SYMBOLS.encode(), bytes(range(len(SYMBOLS))))


def symbol_rows(words: Sequence[str]) -> NDArray[np.uint8]:
    """Folded words as rows of symbols, each with at least one edge after it."""
    width = max(map(len, words), default=0) + 1
    packed = "".join(word.ljust(width) for word in words).encode().translate(_NUMBERED)
    return np.frombuffer(packed, np.uint8).reshape(-1, width)


def build_trie(words: Sequence[str], costs: ArrayLike, classes: ArrayLike) -> Trie:
    """Nodes are numbered level by level, which keeps the busiest nodes in the processor's cache."""
    rows = symbol_rows(words)
    reached = np.zeros(len(words), np.int64)
    links, size = [], 1
    for column in rows.T:
        longer = column.nonzero()[0]
        level, child = np.unique(reached[longer] << BITS | column[longer], return_inverse=True)
        reached[longer] = size + child
        links.append(level)
        size += len(level)
    parents, symbols = np.divmod(np.concatenate(links), 1 << BITS)
    trie = np.zeros((size, 4), np.int32)
    trie[:, CHILDREN] = np.bincount(parents, 1 << symbols, size)
    trie[:, FIRST_CHILD] = 1 + parents.searchsorted(np.arange(size))
    trie[reached, COST] = costs
    trie[reached, CLASSES] = classes
    trie.flags.writeable = False
    return trie


def child(trie: Trie, node: int, symbol: int) -> int:
    """The node that `symbol` leads to, or 0."""
    children = int(trie[node, CHILDREN])
    if not children >> symbol & 1:
        return 0
    # The elder siblings are counted in a way that compiles to one instruction, as Numba lacks `bit_count`.
    elder = children & ((1 << symbol) - 1)
    elder -= elder >> 1 & 0x5555555555555555
    elder = (elder & 0x3333333333333333) + (elder >> 2 & 0x3333333333333333)
    elder = (elder + (elder >> 4) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56 & 0xFF
    return int(trie[node, FIRST_CHILD]) + elder


def find(trie: Trie, word: str) -> int:
    """The node of a folded word, or 0."""
    node = 0
    for letter in word:
        if letter not in SYMBOLS or not (node := child(trie, node, SYMBOLS.index(letter))):
            return 0
    return node if trie[node, COST] else 0
