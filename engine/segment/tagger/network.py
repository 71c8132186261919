"""A small network that labels each character B, I, E or S: a word's beginning, inside, end, or a word alone.

The letter n-grams around a character are hashed to embeddings. Their sum is the hidden layer, and a softmax
over it gives the label.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

BEGINNING, INSIDE, END, SINGLE = TAGS = range(4)
REACH = 7
"""How many characters are seen on each side."""
GRAMS = tuple(
    (start, size)
    for size in range(1, 8)
    for start in range(-size, 2)
    if size < 6 or start in (-size, 1 - size, 0, 1)
)
"""Where each n-gram starts, from the character, and its length. Every one covers or touches the character."""
BUCKET_BITS = 19
HIDDEN = 8

Features = NDArray[np.int32]
Weights = NDArray[np.float32]


class Network(NamedTuple):
    embeddings: Weights
    output: Weights

    def probabilities(self, characters: NDArray[np.uint8]) -> Weights:
        """One row of four for each character."""
        hidden = np.zeros((len(characters), HIDDEN), np.float32)
        for column in features(characters).T:
            hidden += self.embeddings.take(column, axis=0)
        logits = np.maximum(hidden, 0) @ self.output
        odds: Weights = np.exp(logits - logits.max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def features(characters: NDArray[np.uint8]) -> Features:
    """Each character's embedding rows. Beyond the ends of the text stands the character 0."""
    padded = np.pad(characters, REACH).astype(np.uint64)
    hashes = [np.zeros(len(padded), np.uint64)]
    for size in range(1, REACH + 1):
        hashes.append((hashes[-1][: len(padded) - size + 1] << np.uint64(8)) + padded[size - 1 :])
    rows = np.empty((len(GRAMS), len(characters)), np.int32)
    for index, (start, size) in enumerate(GRAMS):
        grams = hashes[size][REACH + start :][: len(characters)] + np.uint64(index << 56)
        rows[index] = (grams ^ grams >> np.uint64(29)) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(
            64 - BUCKET_BITS
        )
    return rows.T


def tags_of(starts: NDArray[np.bool_]) -> NDArray[np.uint8]:
    """The labels of characters, given which of them start a word."""
    ends = np.append(starts[1:], True)
    return np.where(starts, np.where(ends, SINGLE, BEGINNING), np.where(ends, END, INSIDE)).astype(np.uint8)
