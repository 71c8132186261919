"""The `search` method: the cheapest words for a text, and the readings that came close."""

from collections.abc import Iterator
from heapq import heappop, heappush

from engine.segment.lexicon.alphabet import SPACE, SYMBOL, spell
from engine.segment.lexicon.tables import BOUND, CLASS, CLASS_BITS, NAT, RARE, link
from engine.segment.lexicon.vocabulary import ExtendedLexicon
from engine.segment.spaces import lattice
from engine.segment.spaces.alternative import Alternative
from engine.segment.spaces.lattice import BEGIN, KIND, NO_ROW, OWN, SIBLING, TOTAL

MIN_BEAM = 3.0
MAX_STEPS = 40
"""How far the look for alternatives goes back from one word's end."""


class Viterbi:
    """One text's lattice. `margin` is how many nats more an alternative may cost than the best reading."""

    def __init__(self, text: str, vocabulary: ExtendedLexicon, per_word: float, margin: float) -> None:
        self._length = len(text)
        self._tables = vocabulary.lexicon.tables
        self._margin = round(margin * NAT)
        self._spelling = spell(text)
        beam = round((margin + MIN_BEAM) * NAT)
        self._rows, self._last, self._path, self.cuts = lattice.search(
            *self._spelling, len(text), self._tables, vocabulary.trie, beam, round(per_word * NAT)
        )
        """`cuts` are where one word meets the next with nothing between them."""

    def alternatives(self) -> Iterator[Alternative]:
        """Each leaves the best reading at one of its word edges and joins it again at the next they share."""
        path: list[list[int]] = self._rows[self._path].tolist()
        ending_at = {following[BEGIN]: index for index, following in enumerate(path[1:])}
        origins = [*self._spelling.origins.tolist(), self._length]
        symbols = (self._spelling.codes & SYMBOL).tolist()
        entered = RARE
        for index in range(len(path) - 2, 0, -1):
            end = path[index + 1][BEGIN]
            if end == len(symbols) or symbols[end] != SPACE:
                entered = path[index + 1][KIND] >> CLASS_BITS & CLASS
            if symbols[end - 1] >= SPACE:
                continue
            seen = set()
            for cost, words in self._detours(path, ending_at, end, entered):
                replaced = path[ending_at[words[0][BEGIN]] + 1 : index + 1]
                new, old = _word_starts(words), _word_starts(replaced)
                if (changes := frozenset(new ^ old)) and changes not in seen:
                    seen.add(changes)
                    start = words[0][BEGIN]
                    if start in changes:  # An ending has turned into a word, or the reverse.
                        start -= 1
                    if start >= 0 and symbols[start] < SPACE:
                        cuts = tuple(origins[cut] for cut in sorted(new) if origins[cut] > origins[start])
                        yield Alternative(origins[start], origins[end], cuts, cost / NAT)

    def _detours(
        self, path: list[list[int]], ending_at: dict[int, int], end: int, entered: int
    ) -> Iterator[tuple[int, list[list[int]]]]:
        """A* from `end` backwards; the lattice's totals are its exact estimate of the rest."""
        taken = path[ending_at[end]]
        reference = taken[TOTAL] + self._link(taken, entered)
        queue: list[tuple[int, int, list[list[int]]]] = [(0, 0, [])]
        for _ in range(MAX_STEPS):
            if not queue:
                return
            _, behind, words = heappop(queue)
            at, following = (
                (words[0][BEGIN], words[0][KIND] >> CLASS_BITS & CLASS) if words else (end, entered)
            )
            if words and at in ending_at:
                joined = path[ending_at[at]]
                cost = joined[TOTAL] + self._link(joined, following) + behind - reference
                if cost <= self._margin:
                    yield cost, words
                continue
            number = self._last[at]
            while number != NO_ROW:
                row = self._rows[number].tolist()
                number = row[SIBLING]
                if row != taken:
                    onward = behind + self._link(row, following)
                    if (estimate := row[TOTAL] + onward - reference) <= self._margin:
                        heappush(queue, (estimate, onward + row[OWN], [row, *words]))

    def _link(self, row: list[int], entered: int) -> int:
        return link(self._tables, row[KIND] & CLASS, entered)


def _word_starts(words: list[list[int]]) -> set[int]:
    return {word[BEGIN] for word in words if word[KIND] < BOUND}
