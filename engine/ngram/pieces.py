"""Numbers the distinct pieces of a text, the runs between its spaces, without a Python step for each.

A piece of up to 16 bytes is its own key: two 64-bit integers. The keys of a whole block are looked up
together in a hash table with linear probing.
"""

import secrets
from collections import defaultdict
from itertools import count

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.intp]
Keys = NDArray[np.uint64]

SLOT_BITS = 22
CAPACITY = 1 << SLOT_BITS - 1

_KEY_BYTES = 16
_MASKS = np.array([(1 << 8 * min(size, 8)) - 1 for size in range(_KEY_BYTES + 1)], np.uint64)
_HIGH_MASKS = np.append(np.zeros(8, np.uint64), _MASKS[:9])


class PieceTable:
    """Holds fewer than `CAPACITY` pieces, numbered from 1."""

    def __init__(self) -> None:
        self.size = 0
        self._slots = np.zeros(1 << SLOT_BITS, np.int32)
        self._low = np.zeros(CAPACITY, np.uint64)
        self._high = np.zeros(CAPACITY, np.uint64)
        self._long: defaultdict[bytes, int] = defaultdict(count(1).__next__)
        # Random, so that no text can be written to collide. The results do not depend on them.
        self._multipliers = [np.uint64(secrets.randbits(64) | 1) for _ in range(2)]

    def number(self, text: bytes) -> tuple[Indices, Indices, bytes]:
        """The number of each piece; then the numbers that are new, and their pieces with a newline each."""
        padded = b" " + text + b" " * _KEY_BYTES
        data = np.frombuffer(padded, np.uint8)
        inside = data > ord(" ")
        bounds = np.flatnonzero(inside[1:] != inside[:-1]) + 1
        starts, lengths = bounds[::2].copy(), bounds[1::2] - bounds[::2]
        numbers, new = self._look_up(*self._keys(padded, starts, lengths))
        pieces = data[ranges(starts[new], lengths[new] + 1)]
        pieces[pieces <= ord(" ")] = ord("\n")
        return numbers, numbers[new], pieces.tobytes()

    def _keys(self, padded: bytes, starts: Indices, lengths: Indices) -> tuple[Keys, Keys]:
        eights = np.ndarray(len(padded) - 7, "<u8", padded, strides=(1,))
        low = eights[starts] & _MASKS.take(lengths, mode="clip")
        high = eights[8:][starts] & _HIGH_MASKS.take(lengths, mode="clip")
        long = np.flatnonzero(lengths > _KEY_BYTES)
        spans = map(slice, starts[long].tolist(), (starts[long] + lengths[long]).tolist())
        low[long] = 0
        high[long] = list(map(self._long.__getitem__, map(padded.__getitem__, spans)))
        return low, high

    def _look_up(self, low: Keys, high: Keys) -> tuple[Indices, Indices]:
        """Each key's number, and in order a place where each new key stands."""
        mixed = low * self._multipliers[0] + high * self._multipliers[1]
        slots = (mixed >> 64 - SLOT_BITS).view(np.int64)
        numbers = self._slots.take(slots).astype(np.intp)
        pending = np.flatnonzero((self._low.take(numbers) != low) | (self._high.take(numbers) != high))
        new = [pending[:0]]
        while len(pending):
            claims = pending[self._slots.take(slots[pending]) == 0]
            self._slots[slots[claims]] = claims
            winners = claims[self._slots.take(slots[claims]) == claims]
            fresh = np.arange(self.size + 1, self.size + 1 + len(winners))
            self._slots[slots[winners]] = fresh
            self._low[fresh], self._high[fresh] = low[winners], high[winners]
            self.size += len(winners)
            new.append(winners)
            numbers[pending] = found = self._slots.take(slots[pending])
            pending = pending[
                (self._low.take(found) != low[pending]) | (self._high.take(found) != high[pending])
            ]
            slots[pending] = (slots[pending] + 1) % len(self._slots)
        return numbers, np.sort(np.concatenate(new))


def ranges(starts: NDArray[np.integer], lengths: NDArray[np.integer]) -> Indices:
    """The indices of all the ranges, one after another."""
    ends = np.cumsum(lengths)
    indices: Indices = np.repeat(starts - ends + lengths, lengths)
    indices += np.arange(len(indices))
    return indices
