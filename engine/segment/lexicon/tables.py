"""What words, pairs of words and unknown spellings cost, in memory-mapped tables.

A cost is a negative log-probability in whole units of 1/NAT. A word has two classes, one as the word before
sees it and one as the word after does: `don't` is entered as `do` and left as `not`.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.resources import Resources
from engine.segment.lexicon.alphabet import BITS, SYMBOLS, fold
from engine.segment.lexicon.trie import CLASSES, COST, Trie, find

NAT = 16
NAME = 1
"""The lowest bit of a word's cost is set if no dictionary has the word, which makes it probably a name."""
RARE, NEUTRAL = range(2)
"""The classes of a word that is in no counted pair, and of a number or a pause."""
CLASS_BITS = 15
CLASS = (1 << CLASS_BITS) - 1
BOUND = 1 << 2 * CLASS_BITS
"""Set in the classes of an ending, such as `'s` or `ness`, that takes no space before it."""
SLOT_BITS = 19
SPELLING_ORDER = 4
SPELLING_WINDOW = (1 << BITS * SPELLING_ORDER) - 1
FUNCTION_WORD = 7.0
"""The most, in nats, that `the`, `we` and their like cost."""
UNKNOWN_WORD = 5 * NAT
"""What a word pays, besides its spelling, for being in no list."""


class Tables(NamedTuple):
    trie: Trie
    prefixes: Trie
    """What can stand before a word to make a new one."""
    pairs: NDArray[np.int32]
    """A hash table of counted pairs of classes: the key, and what the pair adds to its words' costs."""
    backoff: NDArray[np.int16]
    """For a pair that was not counted: what each class adds as the first and as the second, and then
    its part, as either, in how surprising that absence is."""
    spelling: NDArray[np.uint8]
    """The cost of a symbol after the three before it."""


def home_slot(key: int) -> int:
    return key * 0x9E3779B1 >> 32 - SLOT_BITS & (1 << SLOT_BITS) - 1


def pair_slot(pairs: NDArray[np.int32], first: int, second: int) -> int:
    """The slot that holds this pair of classes, or else the empty one where it would go."""
    key = first << CLASS_BITS | second
    slot = home_slot(key)
    while pairs[slot, 0] != key and pairs[slot, 0]:
        slot = slot + 1 & (1 << SLOT_BITS) - 1
    return slot


def link(tables: Tables, first: int, second: int) -> int:
    """What two classes add to their words' costs by standing side by side."""
    pairs, backoff = tables.pairs, tables.backoff
    if first > NEUTRAL and second > NEUTRAL:
        slot = pair_slot(pairs, first, second)
        if pairs[slot, 0]:
            return int(pairs[slot, 1])
    absence = max(backoff[first, 2] + backoff[second, 3], 0)
    return int(backoff[first, 0] + backoff[second, 1] + absence)


@dataclass(frozen=True, slots=True)
class WordEntry:
    cost: float
    """In nats."""
    known: bool
    name: bool = True
    entered: int = RARE
    left: int = RARE


class WordCosts:
    """English in general. It needs no compiled code, so every method can ask it about a word."""

    def __init__(self, resources: Resources) -> None:
        folder = resources.built("segment/lexicon-3", _build)
        self.tables = Tables(*(np.asarray(np.load(folder / f"{name}.npy", "r")) for name in Tables._fields))

    def entry(self, word: str) -> WordEntry:
        word, trie = fold(word), self.tables.trie
        if node := find(trie, word):
            cost, classes = int(trie[node, COST]), int(trie[node, CLASSES])
            return WordEntry(
                cost / NAT, True, bool(cost & NAME), classes >> CLASS_BITS & CLASS, classes & CLASS
            )
        cost, window = UNKNOWN_WORD, 0
        for letter in f"{word} ":
            window = window << BITS & SPELLING_WINDOW | max(SYMBOLS.find(letter), 0)
            cost += int(self.tables.spelling[window])
        return WordEntry(cost / NAT, False)

    def link(self, first: int, second: int) -> float:
        return link(self.tables, first, second) / NAT

    def counted(self, first: int, second: int) -> bool:
        """Whether these classes are often seen side by side."""
        return bool(self.tables.pairs[pair_slot(self.tables.pairs, first, second), 0])


def _build(folder: Path) -> None:
    from engine.segment.lexicon.build import estimate_tables

    for name, table in estimate_tables()._asdict().items():
        np.save(folder / f"{name}.npy", table)
