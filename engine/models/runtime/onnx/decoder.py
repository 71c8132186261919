"""Runs the graphs that `llama` writes, on nodes of a KV tree."""

import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.models.runtime import kv_tree
from engine.models.runtime.kv_tree import Floats, KVNode
from engine.models.runtime.onnx.session import Session
from engine.models.runtime.onnx.shape import (
    ATTENTION,
    HEAD,
    PROJECTIONS,
    Shape,
    before_attention,
    has_rope,
    stages,
)
from engine.models.runtime.turns import turn
from engine.resources import Resources

UNSEEN = np.float32(-1e30)
TURN_SECONDS = 0.04
"""A layered model gives up its turn after the layer that ends this long a run."""

Segment = Sequence[KVNode]
"""One request's nodes in a pass. They share a root, and parents come before their children."""


class Decoder:
    def __init__(self, resources: Resources, folder: Path, config: Mapping[str, Any]) -> None:
        self.shape = Shape.of(config)
        self._head = Session(resources, folder / HEAD)

    def run(self, segments: Sequence[Segment]) -> None:
        """One forward pass, which fills the nodes."""
        raise NotImplementedError

    def log_probs(self, hidden: Floats) -> Floats:
        return self._head.run({"hidden": hidden})[0]


class FusedDecoder(Decoder):
    def __init__(self, resources: Resources, folder: Path, config: Mapping[str, Any]) -> None:
        super().__init__(resources, folder, config)
        self._stages = [(Session(resources, folder / file), part) for file, part in stages(config).items()]
        self._names = [Shape.inputs(layer) for layer in range(self.shape.layers)]

    def run(self, segments: Sequence[Segment]) -> None:
        for segment in segments:
            kv_tree.fill(segment, *self._compute(_Context(segment), _tokens(segment)))

    def _compute(self, context: "_Context", x: NDArray[Any]) -> tuple[Floats, list[Floats]]:
        cache: list[Floats] = []
        for session, layers in self._stages:
            inputs = context.inputs | {"input": x}
            for layer in layers:
                inputs.update(zip(self._names[layer], context.past(layer), strict=True))
                if adapter := context.prefix.adapter:
                    names = (name for part in PROJECTIONS for name in Shape.factors(layer, part))
                    inputs.update((name, adapter.factors[name]) for name in names if name in adapter.factors)
            x, computed = session.run(inputs)
            cache.extend(computed)
        return x, cache


class LayeredDecoder(Decoder):
    def __init__(self, resources: Resources, folder: Path, config: Mapping[str, Any]) -> None:
        super().__init__(resources, folder, config)
        layers = self.shape.layers
        self._parts = [Session(resources, folder / before_attention(layer)) for layer in range(layers + 1)]
        self._attention = Session(resources, folder / ATTENTION)
        self._turned = [has_rope(config, layer) for layer in range(layers)]
        self._middle = 2 * layers // 3

    def run(self, segments: Sequence[Segment]) -> None:
        contexts, caches = list(map(_Context, segments)), [list[Floats]() for _ in segments]
        cuts = np.cumsum(list(map(len, segments)))[:-1]
        nodes = [node for segment in segments for node in segment]
        x, read = self._parts[0].run({"input": _tokens(nodes)})
        layer = 0
        while layer < self.shape.layers:
            with turn():
                until = time.monotonic() + TURN_SECONDS
                while layer < self.shape.layers and time.monotonic() < until:
                    own = zip(contexts, np.split(read, cuts), caches, strict=True)
                    attended = np.concatenate([self._attend(layer, *each) for each in own])
                    layer += 1
                    x, read = self._parts[layer].run({"input": x, "attended": attended})
                    if layer == self._middle:
                        for node, row in zip(nodes, x, strict=True):
                            node.middle = row.copy()
        del contexts, own  # Or a block that grows would be held twice.
        for segment, hidden, cache in zip(segments, np.split(read, cuts), caches, strict=True):
            kv_tree.fill(segment, hidden, cache)

    def _attend(self, layer: int, context: "_Context", qkv: Floats, cache: list[Floats]) -> Floats:
        inputs = context.inputs | dict(zip(Shape.inputs(0), context.past(layer), strict=True), qkv=qkv)
        if not self._turned[layer]:
            inputs["positions"] = np.zeros_like(inputs["positions"])
        attended, keys, values = self._attention.run(inputs)
        cache += keys[0], values[0]
        return attended


class _Context:
    """What a segment's nodes attend to."""

    def __init__(self, new: Segment) -> None:
        self.prefix, (self._arrays, visible) = new[0].prefix, kv_tree.past(new)
        mask = np.zeros((len(new), len(self.prefix) + visible.shape[1]), np.float32)
        mask[:, len(self.prefix) :][~visible] = UNSEEN
        self.inputs: dict[str, NDArray[Any]] = {
            "positions": np.array([node.length - 1 for node in new], np.float32).reshape(1, -1, 1),
            "mask": mask,
            "lengths": np.array([len(self.prefix), self._arrays[0].shape[1], len(new)], np.int64),
        }

    def past(self, layer: int) -> tuple[Floats, ...]:
        return self.prefix.keys[layer], self.prefix.values[layer], *self._arrays[2 * layer : 2 * layer + 2]


def _tokens(nodes: Segment) -> NDArray[np.int64]:
    return np.array([node.token for node in nodes], np.int64)
