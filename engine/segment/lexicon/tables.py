"""What words, pairs of words and unknown spellings cost, in memory-mapped tables.

A cost is a negative log-probability in whole units of 1/NAT. A word has two classes, one as the word before
sees it and one as the word after does: `don't` is entered as `do` and left as `not`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.segment.lexicon.alphabet import BITS
from engine.segment.lexicon.trie import Trie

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
