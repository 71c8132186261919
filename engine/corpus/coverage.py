"""How much of a text its commonest words or n-grams make up."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray


class Coverage:
    """The curve is straight while counts are equal, so only its corners are kept."""

    def __init__(self, counts: NDArray[np.uint32]) -> None:
        values, sizes = np.unique(counts[counts > 0], return_counts=True)
        self._counts = values[::-1].astype(np.int64)
        self._ranks = np.append(0, np.cumsum(sizes[::-1]))
        self._covered = np.append(0, np.cumsum(self._counts * sizes[::-1]))
        self.distinct = int(self._ranks[-1])
        self.total = int(self._covered[-1])

    def needed(self, share: float) -> int:
        """How many of the commonest make up this share of the total."""
        return math.ceil(round(float(np.interp(share * self.total, self._covered, self._ranks)), 6))

    def shares(self, ranks: ArrayLike) -> NDArray[np.float64]:
        """The share of the total that so many of the commonest make up."""
        return np.asarray(np.interp(np.asarray(ranks), self._ranks, self._covered) / self.total)

    def count_at(self, rank: int) -> int:
        """The count of the one in this place, from 1; 0 past the last."""
        return int(self._counts[np.searchsorted(self._ranks, rank) - 1]) if rank <= self.distinct else 0
