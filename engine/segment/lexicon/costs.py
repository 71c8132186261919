"""What one word or pair of words costs, read from the tables."""

from dataclasses import dataclass

from engine.resources import Arrays, Resources
from engine.segment.lexicon.alphabet import BITS, SYMBOLS, fold
from engine.segment.lexicon.tables import (
    CLASS,
    CLASS_BITS,
    NAME,
    NAT,
    RARE,
    SPELLING_WINDOW,
    UNKNOWN_WORD,
    Tables,
    link,
    pair_slot,
)
from engine.segment.lexicon.trie import CLASSES, COST, find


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
        self.tables = Tables(**resources.arrays("segment/lexicon-3", _build))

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


def _build() -> Arrays:
    from engine.segment.lexicon.build import estimate_tables

    return estimate_tables()._asdict()
