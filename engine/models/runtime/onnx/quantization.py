"""Symmetric 8-bit and 4-bit quantisation, in a rotated basis.

Plain 8-bit products ruin transformers, because a few channels are far larger than the rest. After an
orthogonal rotation all channels are alike (Ashkboos et al., "QuaRot", 2024).
"""

import math
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]

ROWS = 4096
"""How many rows of a matrix are worked on at once, which bounds the memory that converting needs."""
BLOCK = 64
"""How many 4-bit weights share a scale."""


def quantize(rows: Floats) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Signed bytes, and for each row the scale that restores them.

    Without VNNI, x86 adds each two neighbouring products in 16 bits, and saturates. So the scale also keeps
    the sum of each pair of codes within 128, which costs 0.4 bits and is exact on every processor.
    """
    codes, scales = np.empty(rows.shape, np.int8), np.empty(len(rows), np.float32)
    for start in range(0, len(rows), ROWS):
        part = rows[start : start + ROWS]
        pairs = part[:, :-1:2] + part[:, 1::2]
        peaks = np.maximum(np.abs(part).max(axis=1), np.abs(pairs).max(axis=1, initial=1e-20))
        scales[start : start + ROWS] = peaks / 127
        codes[start : start + ROWS] = np.rint(part * (127 / peaks[:, None]))
    return codes, scales


def quantize_4_bits(rows: Floats) -> tuple[NDArray[np.uint8], NDArray[np.float32]]:
    """Codes and scales as `MatMulNBits` takes them: two codes to a byte, from 0 for -8 to 15 for 7.

    A block's largest weight gets the code -8, and the scale is then refitted by least squares.
    """
    blocks = np.pad(rows, [(0, 0), (0, -rows.shape[1] % BLOCK)]).reshape(len(rows), -1, BLOCK)
    peaks = np.take_along_axis(blocks, np.abs(blocks).argmax(axis=2, keepdims=True), axis=2)
    codes = np.rint(blocks * (-8.2 / np.where(peaks, peaks, 1))).clip(-8, 7)
    scales = np.einsum("rbw,rbw->rb", blocks, codes) / np.einsum("rbw,rbw->rb", codes, codes).clip(1)
    nibbles = (codes + 8).astype(np.uint8)
    return nibbles[..., ::2] | nibbles[..., 1::2] << 4, scales.astype(np.float32)


@cache
def rotation(width: int) -> tuple[Floats, Floats]:
    """Two small rotations whose Kronecker product spreads any one of `width` channels over all of them."""

    def cosines(size: int) -> Floats:
        steps = np.arange(size) + 0.5
        signs = np.random.RandomState(size).choice([-1, 1], (size, 1))
        return np.asarray(
            signs * np.cos(np.pi / size * np.outer(steps, steps)) * (2 / size) ** 0.5, np.float32
        )

    inner = math.gcd(width, 64)
    return cosines(width // inner).T, cosines(inner)


def rotate(rows: Floats) -> Floats:
    """Rotate each row, in place if the array is contiguous."""
    outer, inner = rotation(rows.shape[1])
    rows = np.ascontiguousarray(rows)
    for start in range(0, len(rows), ROWS):
        part = rows[start : start + ROWS].reshape(-1, len(outer), len(inner))
        part[:] = outer @ (part @ inner)
    return rows
