"""Trains the tagger's network by stochastic gradient descent."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from engine import work
from engine.segment.tagger.network import (
    BUCKET_BITS,
    HIDDEN,
    TAGS,
    Features,
    Network,
    Weights,
    features,
    tags_of,
)

RATE = 0.04
OUTPUT_RATE = 0.02
"""Relative to the embeddings', since the output layer is updated at every step."""
BLOCK = 20_000
"""Characters whose features are in memory at once."""


def train(characters: NDArray[np.uint8], starts: NDArray[np.bool_], epochs: int) -> Network:
    """Learn from a text without spaces, given which characters start a word. The result is repeatable."""
    random = np.random.default_rng(0)
    network = Network(
        random.random((1 << BUCKET_BITS, HIDDEN), np.float32) * np.float32(0.02) - np.float32(0.005),
        random.standard_normal((HIDDEN, len(TAGS)), np.float32) / np.float32(2),
    )
    tags = tags_of(starts)
    blocks = np.concatenate([random.permutation(range(0, len(tags), BLOCK)) for _ in range(epochs)])
    for done, start in enumerate(blocks):
        work.report("Training the tagger", done, len(blocks))
        rows = np.ascontiguousarray(features(characters[start : start + BLOCK]))
        _descend(*network, rows, tags[start : start + BLOCK], RATE * (1 - done / len(blocks)))
    return network


@njit(cache=True, nogil=True, fastmath=True)
def _descend(
    embeddings: Weights, output: Weights, rows: Features, tags: NDArray[np.uint8], rate: float
) -> None:
    hidden, step = np.empty(HIDDEN, np.float32), np.empty(HIDDEN, np.float32)
    error = np.empty(output.shape[1], np.float32)
    for example in range(len(tags)):
        hidden[:] = 0
        for row in rows[example]:
            for unit in range(HIDDEN):
                hidden[unit] += embeddings[row, unit]
        error[:] = 0
        for unit, tag in np.ndindex(output.shape):
            if hidden[unit] > 0:
                error[tag] += hidden[unit] * output[unit, tag]
        _softmax(error)
        error[tags[example]] -= 1
        step[:] = 0
        for unit, tag in np.ndindex(output.shape):
            if hidden[unit] > 0:
                step[unit] += rate * error[tag] * output[unit, tag]
                output[unit, tag] -= OUTPUT_RATE * rate * error[tag] * hidden[unit]
        for row in rows[example]:
            for unit in range(HIDDEN):
                embeddings[row, unit] -= step[unit]


@njit(cache=True, fastmath=True)
def _softmax(values: Weights) -> None:
    top = values.max()
    for index in range(len(values)):
        values[index] = np.exp(values[index] - top)
    values /= values.sum()
