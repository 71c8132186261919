"""A model as its publisher saved it, read one tensor at a time."""

import json
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  (teaches NumPy the bfloat16 that most checkpoints use)
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from engine.models.runtime.filenames import CONFIG, weight_files


class Checkpoint:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.config: dict[str, Any] = json.loads((folder / CONFIG).read_bytes())
        self._files: dict[str, str] = {}
        for file in weight_files(folder):
            with self._open(file) as weights:
                self._files |= dict.fromkeys(weights.keys(), file)

    def __contains__(self, name: str) -> bool:
        return name in self._files

    def tensor(self, name: str) -> NDArray[np.float32]:
        # Opened afresh each time, since the pages of a file that stays mapped add up to its whole size.
        with self._open(self._files[name]) as weights:
            return np.asarray(weights.get_tensor(name), np.float32)

    def _open(self, file: str) -> Any:
        return safe_open(self.folder / file, "numpy")
