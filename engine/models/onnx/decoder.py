"""Runs the graphs that `llama` writes, on nodes of a KV tree."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.models import kv_tree
from engine.models.onnx.session import Session
from engine.models.onnx.shape import HEAD, PROJECTIONS, Shape, stages
from engine.resources import Resources

RECIPE, ADAPTABLE_RECIPE = "tree-2", "tree-2-lora"
UNSEEN = np.float32(-1e30)


class Decoder:
    def __init__(self, resources: Resources, folder: Path, config: Mapping[str, Any]) -> None:
        self.shape = Shape.of(config)
        self._stages = [
            (Session(resources, folder / file), layers) for file, layers in stages(config).items()
        ]
        self._head = Session(resources, folder / HEAD)
        self._names = [Shape.inputs(layer) for layer in range(self.shape.layers)]

    def run(self, new: Sequence[kv_tree.KVNode]) -> None:
        """One forward pass, which fills the nodes. Parents come before their children."""
        prefix, (arrays, visible) = new[0].prefix, kv_tree.past(new)
        mask = np.zeros((len(new), len(prefix) + visible.shape[1]), np.float32)
        mask[:, len(prefix) :][~visible] = UNSEEN
        shared: dict[str, NDArray[Any]] = {
            "positions": np.array([node.length - 1 for node in new], np.float32).reshape(1, -1, 1),
            "mask": mask,
            "lengths": np.array([len(prefix), arrays[0].shape[1], len(new)], np.int64),
        }
        x: NDArray[Any] = np.array([node.token for node in new], np.int64)
        cache: list[kv_tree.Floats] = []
        for session, layers in self._stages:
            inputs = shared | {"input": x}
            for layer in layers:
                past = prefix.keys[layer], prefix.values[layer], *arrays[2 * layer : 2 * layer + 2]
                inputs.update(zip(self._names[layer], past, strict=True))
                if prefix.adapter:
                    factors = prefix.adapter.factors
                    names = (name for part in PROJECTIONS for name in Shape.factors(layer, part))
                    inputs.update((name, factors[name]) for name in names if name in factors)
            x, computed = session.run(inputs)
            cache.extend(computed)
        del arrays, inputs, past  # Or a block that grows would be held twice.
        kv_tree.fill(new, x, cache)

    def log_probs(self, hidden: kv_tree.Floats) -> kv_tree.Floats:
        return self._head.run({"hidden": hidden})[0]
