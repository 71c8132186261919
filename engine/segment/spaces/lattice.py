"""The compiled search: Viterbi over word bigrams, in one pass and linear time.

Each row of the lattice is a word that might stand at some place, with the cheapest way to reach it.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numba.extending import register_jitable
from numpy.typing import NDArray

from engine.segment.lexicon.alphabet import (
    APOSTROPHE,
    BITS,
    CAPITAL,
    PAUSE,
    SPACE,
    SYMBOL,
    SYMBOLS,
    Codes,
    Cuts,
    Offsets,
)
from engine.segment.lexicon.tables import (
    BOUND,
    CLASS,
    CLASS_BITS,
    NAME,
    NAT,
    NEUTRAL,
    RARE,
    SPELLING_ORDER,
    SPELLING_WINDOW,
    UNKNOWN_WORD,
    Tables,
    home_slot,
    link,
    pair_slot,
)
from engine.segment.lexicon.trie import CLASSES, COST, Trie, child

for _plain in (child, home_slot, pair_slot, link):
    register_jitable(forceinline=True)(_plain)

Rows = NDArray[np.int32]

BEGIN, TOTAL, OWN, KIND, PREVIOUS, SIBLING = range(6)
"""A row's columns: where its word begins, the cost of the text so far and of the word alone, its classes, the
best row before it, and the next row that ends where it does."""
NO_ROW = -1
NEVER = 1 << 30
ROWS_PER_SYMBOL = 12
MIN_UNKNOWN = SPELLING_ORDER - 1
MIN_STEM = 5
COMMONEST_STEM = 8 * NAT
LOOK_AHEAD = 6

ODD_CAPITAL = 4 * NAT
"""For a capital inside a known word, as in `YouTube`. An unknown word pays it twice."""
NAME_BONUS = 2 * NAT
"""How much likelier a word is to be unknown when it has a capital."""
MISCASED = 2 * NAT
"""For a word that goes against the text's use of capitals, such as a name in lower case."""
_PLURAL = SYMBOLS.index("s")


class Lattice(NamedTuple):
    rows: Rows
    last: Rows
    """For each place, the last row that ends there."""
    best: Rows
    """For each place, the least total of the rows that end there."""
    beam: int
    """A row is dropped if another has come as far for this much less."""
    miscased: int
    """MISCASED, or 0 if the text is all in one case."""


@register_jitable(forceinline=True)
def _case_cost(codes: Codes, begin: int, at: int) -> int:
    """What it costs for the word that starts at `begin` to go on through `at`: `aB` and `ABc` are odd."""
    if at == begin or codes[at] & SYMBOL >= APOSTROPHE:
        return 0
    if codes[at] & CAPITAL:
        return ODD_CAPITAL if codes[at - 1] < APOSTROPHE else 0
    if at > begin + 1 and codes[at - 1] & codes[at - 2] & CAPITAL:
        return ODD_CAPITAL // 4 if codes[at] == _PLURAL else 2 * ODD_CAPITAL
    return 0


@register_jitable(forceinline=True)
def _add(lattice: Lattice, used: int, end: int, row: tuple[int, int, int, int, int]) -> int:
    """Keep a row unless it is hopeless, and return the number of rows. Room is always left for a first."""
    rows, last, best = lattice.rows, lattice.last, lattice.best
    crowded = used > ROWS_PER_SYMBOL * (row[BEGIN] + ROWS_PER_SYMBOL) and last[end] != NO_ROW
    if row[TOTAL] > best[end] + lattice.beam or crowded:
        return used
    rows[used, BEGIN], rows[used, TOTAL], rows[used, OWN], rows[used, KIND], rows[used, PREVIOUS] = row
    rows[used, SIBLING] = last[end]
    last[end] = used
    best[end] = min(best[end], row[TOTAL])
    return used + 1


@register_jitable(forceinline=True)
def _cheapest_way(lattice: Lattice, at: int, tables: Tables, entered: int) -> tuple[int, int]:
    """The cost of entering a class from the best of the rows that end at `at`, and which row that is."""
    rows, row, limit = lattice.rows, lattice.last[at], lattice.best[at] + lattice.beam
    total, previous = NEVER, row
    while row != NO_ROW:
        if rows[row, TOTAL] <= limit:
            cost = rows[row, TOTAL] + link(tables, rows[row, KIND] & CLASS, entered)
            if cost < total:
                total, previous = cost, row
        row = rows[row, SIBLING]
    return total, previous


@njit(cache=True, nogil=True)
def search(
    codes: Codes, origins: Offsets, length: int, tables: Tables, extra: Trie, beam: int, per_word: int
) -> tuple[Rows, Rows, Offsets, Cuts]:
    """A spelt text's rows, the last that ends at each place, those of the best reading, and its cuts.

    `extra` holds more words, and each word pays `per_word`. This is one call, since on a sentence
    each further call of NumPy or Numba costs a tenth as much as the search.
    """
    closed = np.full(len(codes) + 1, PAUSE, np.uint8)
    for at in range(len(codes)):
        closed[at] = codes[at]
    lattice = Lattice(
        np.empty(((ROWS_PER_SYMBOL + 1) * (len(closed) + ROWS_PER_SYMBOL + 1), SIBLING + 1), np.int32),
        np.full(len(closed) + 1, NO_ROW, np.int32),
        np.full(len(closed) + 1, NEVER, np.int32),
        beam,
        MISCASED if closed.max() > CAPITAL and closed.min() < APOSTROPHE else 0,
    )
    _fill(closed, tables, extra, per_word, lattice)
    path = _best_path(lattice.rows, lattice.last)
    cuts = np.zeros(length, np.bool_)
    for row in path[2:-1]:
        begin = lattice.rows[row, BEGIN]
        if lattice.rows[row, KIND] < BOUND and max(codes[begin] & SYMBOL, codes[begin - 1] & SYMBOL) < SPACE:
            cuts[origins[begin]] = origins[begin] > 0
    return lattice.rows, lattice.last, path, cuts


@register_jitable
def _fill(codes: Codes, tables: Tables, extra: Trie, per_word: int, lattice: Lattice) -> None:
    spelling = tables.spelling
    used = _add(lattice, 0, 0, (0, 0, 0, NEUTRAL, NO_ROW))
    # Past its first letters, an unknown word's spelling costs the same wherever it began. So only the best
    # beginning is kept open. `ways` has the cost of starting one at each of the last few places.
    ways = np.full((MIN_UNKNOWN, 2), NEVER, np.int32)
    open_begin, open_total, open_own, open_previous, window = 0, NEVER, 0, NO_ROW, 0

    for at in range(len(codes)):
        symbol, way = codes[at] & SYMBOL, at % MIN_UNKNOWN
        if ways[way, 0] < NEVER:
            own = per_word + _opening_cost(codes, at - MIN_UNKNOWN, spelling)
            if ways[way, 0] + own < min(open_total + open_own, NEVER // 2):
                open_begin, open_own = at - MIN_UNKNOWN, own
                open_total, open_previous = ways[way, 0], ways[way, 1]
        window = window << BITS & SPELLING_WINDOW
        if open_total < NEVER:
            own = open_own + spelling[window]
            unknown = (open_begin, open_total + own, own, RARE, open_previous)
            used = _add(lattice, used, at, unknown)
        window |= symbol
        open_own += spelling[window] + 2 * _case_cost(codes, open_begin, at)
        if symbol >= APOSTROPHE:
            open_total = NEVER

        if symbol < APOSTROPHE and _overtaken(lattice, at):
            ways[way, 0] = NEVER
            continue
        total, previous = _cheapest_way(lattice, at, tables, RARE)
        ways[way, 0], ways[way, 1] = total, previous
        if symbol == SPACE:
            used = _carry(lattice, used, at)
        elif symbol > SPACE:
            pause = (at, total, 0, NEUTRAL, previous)
            used = _add(lattice, used, at + 1, pause)
        elif total < NEVER:
            used = _add_words(codes, at, at, per_word, tables.trie, tables, lattice, used)
            used = _add_words(codes, at, at, per_word, extra, tables, lattice, used)
            node, stem = child(tables.prefixes, 0, symbol), at + 1
            while node:
                cost = tables.prefixes[node, COST]
                if cost:
                    used = _add_words(codes, at, stem, per_word + cost, tables.trie, tables, lattice, used)
                node, stem = child(tables.prefixes, node, codes[stem] & SYMBOL), stem + 1


@register_jitable(forceinline=True)
def _add_words(
    codes: Codes, begin: int, stem: int, added: int, trie: Trie, tables: Tables, lattice: Lattice, used: int
) -> int:
    """A row for each of the trie's words at `stem`. If `begin` is earlier, a prefix lies between."""
    if begin and codes[begin - 1] & codes[begin] & CAPITAL and codes[begin + 1] >= APOSTROPHE:
        added += lattice.miscased * 2  # Initials run on.
    for at in range(begin, stem):
        added += _case_cost(codes, begin, at)
    node, end = child(trie, 0, codes[stem] & SYMBOL), stem
    while node:
        added += _case_cost(codes, begin, end)
        end += 1
        own, kind = trie[node, COST], trie[node, CLASSES]
        if own and stem > begin:
            # Rare words take a prefix about as readily as common ones.
            own, kind = (own * 3 // 5 if end - stem >= MIN_STEM and own > COMMONEST_STEM else 0), RARE
        if own:
            if trie[node, COST] & NAME:
                own += lattice.miscased if codes[begin] < CAPITAL else -NAME_BONUS // 2
            total, previous = _cheapest_way(lattice, begin, tables, kind >> CLASS_BITS & CLASS)
            used = _add(lattice, used, end, (begin, total + own + added, own + added, kind, previous))
        node = child(trie, node, codes[end] & SYMBOL)
    return used


@register_jitable(forceinline=True)
def _overtaken(lattice: Lattice, at: int) -> bool:
    """Whether some reading has already gone further for much less, as is so inside most long words."""
    best, further = lattice.best, NEVER
    for ahead in range(at + 1, min(at + LOOK_AHEAD, len(best))):
        further = min(further, best[ahead])
    return bool(further + lattice.beam < best[at])


@register_jitable(forceinline=True)
def _carry(lattice: Lattice, used: int, at: int) -> int:
    """Step over a space, so that the words on its two sides still make a pair."""
    rows, row = lattice.rows, lattice.last[at]
    while row != NO_ROW:
        used = _add(lattice, used, at + 1, (at, rows[row, TOTAL], 0, rows[row, KIND], row))
        row = rows[row, SIBLING]
    return used


@register_jitable(forceinline=True)
def _opening_cost(codes: Codes, begin: int, spelling: NDArray[np.uint8]) -> int:
    """The cost of an unknown word's first letters."""
    cost, window = UNKNOWN_WORD - (NAME_BONUS if codes[begin] & CAPITAL else 0), 0
    for at in range(begin, begin + MIN_UNKNOWN):
        if codes[at] & SYMBOL >= APOSTROPHE:
            return NEVER
        window = window << BITS | codes[at] & SYMBOL
        cost += spelling[window] + 2 * _case_cost(codes, begin, at)
    return cost


@register_jitable
def _best_path(rows: Rows, last: Rows) -> Offsets:
    """The rows of the cheapest reading, in order."""
    path = np.empty(len(last), np.intp)
    first, row = len(path), last[-1]
    while row != NO_ROW:
        first -= 1
        path[first] = row
        row = rows[row, PREVIOUS]
    return path[first:]
