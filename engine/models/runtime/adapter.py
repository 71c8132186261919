"""LoRA adapters (Hu et al., 2021): low-rank updates that fit a model to one job.

They are inputs of the graph and are never merged, so requests for different jobs share one copy of the
model. `evaluation/adapters/` trains them, on the fused and rotated matrices of `onnx.llama.projection`.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import save_file


@dataclass(frozen=True, slots=True, eq=False)
class Adapter:
    model: str
    """The identity of the one model that it fits."""
    factors: dict[str, NDArray[np.float32]]
    """By the names of `Shape.factors`. A projection that has none stays as it is."""

    @classmethod
    @cache
    def load(cls, path: Path) -> Self:
        with safe_open(path, "numpy") as file:
            names = file.keys()
            return cls(file.metadata()["model"], {n: file.get_tensor(n).astype(np.float32) for n in names})

    @staticmethod
    @cache
    def model_of(path: Path) -> str:
        with safe_open(path, "numpy") as file:
            return str(file.metadata()["model"])

    def save(self, path: Path) -> None:
        halved = {name: np.ascontiguousarray(factor, np.float16) for name, factor in self.factors.items()}
        save_file(halved, path, {"model": self.model})
