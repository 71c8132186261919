"""A model as its publisher saved it, read one tensor at a time."""

import json
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  (teaches NumPy the bfloat16 that most checkpoints use)
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from engine.models.filenames import CONFIG, WEIGHTS


class Checkpoint:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.config: dict[str, Any] = json.loads((folder / CONFIG).read_bytes())
        with self._open() as weights:
            self._names = frozenset(weights.keys())

    def __contains__(self, name: str) -> bool:
        return name in self._names

    def tensor(self, name: str) -> NDArray[np.float32]:
        # Opened afresh each time, since the pages of a file that stays mapped add up to its whole size.
        with self._open() as weights:
            return np.asarray(weights.get_tensor(name), np.float32)

    def _open(self) -> Any:
        return safe_open(self.folder / WEIGHTS, "numpy")
