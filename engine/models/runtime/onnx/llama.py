"""Writes a Llama-family checkpoint, such as SmolLM2 or SmolLM3, as quantised ONNX graphs.

The body turns tokens into hidden states. Its tokens may form a tree: each has a position and a row of the
mask. They attend to a shared prefix and to earlier tokens of their own branches, both read in place. The head
turns the hidden states that are wanted into log-probabilities. The body has one of two layouts:

- Fused, in stages of a few whole layers. That takes the fewest calls, and suits a search on one tree.
- Layered, with attention as a graph apart. Several requests then share each product with the weights, while
  each attends on its own, so that its numbers are the same as if it ran alone.

The residual stream stays in the rotated basis throughout, which costs nothing, since RMS normalisation
ignores rotation.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from engine import work
from engine.models.runtime.onnx.checkpoint import Checkpoint
from engine.models.runtime.onnx.graph import Graph
from engine.models.runtime.onnx.quantization import Floats, rotate
from engine.models.runtime.onnx.shape import (
    ATTENTION,
    HEAD,
    Shape,
    before_attention,
    has_rope,
    rope,
    rope_rates,
    stages,
)

EMBEDDING = "model.embed_tokens.weight"


def convert_fused(checkpoint: Checkpoint, folder: Path, adaptable: bool = False) -> None:
    """An `adaptable` body also takes the factors of a LoRA adapter as inputs."""
    config = _checked(checkpoint.config)
    for file, layers in stages(config).items():
        part = _FusedPart(checkpoint, folder / file, adaptable)
        graph = part.graph
        attention, x, cache = _Attention(graph, config), part.input(layers.start), []
        for layer in layers:
            attended, keys, values = attention.attend(
                part.read(x, layer, "qkv"), layer, has_rope(config, layer)
            )
            x = part.after_attention(x, attended, layer)
            cache += [keys, values]
        graph.output("hidden", part.normalize(x) if layers.stop == part.shape.layers else x, np.float32)
        graph.output("cache", graph.op("Concat", *cache, axis=0), np.float32)
        graph.save()
    _write_head(checkpoint, folder / HEAD, rowwise=False)


def convert_layered(checkpoint: Checkpoint, folder: Path, bits: int = 8) -> None:
    """With 4 `bits`, the embedding and the head still have 8."""
    config = _checked(checkpoint.config)
    layers, heads, groups, size = Shape.of(config)
    for layer in range(layers + 1):
        part = _LayeredPart(checkpoint, folder / before_attention(layer), bits)
        graph, x = part.graph, part.input(layer)
        if layer:
            x = part.after_attention(
                x, graph.input("attended", np.float32, ["tokens", heads * size]), layer - 1
            )
        graph.output("stream", x, np.float32)
        graph.output("read", part.read(x, layer, "qkv") if layer < layers else part.normalize(x), np.float32)
        graph.save()
    graph = Graph(folder / ATTENTION)
    qkv = graph.input("qkv", np.float32, ["tokens", (heads + 2 * groups) * size])
    results = _Attention(graph, config).attend(qkv, 0, turned=True)
    for name, value in zip(("attended", "keys", "values"), results, strict=True):
        graph.output(name, value, np.float32)
    graph.save()
    _write_head(checkpoint, folder / HEAD, rowwise=True)


def embedding(checkpoint: Checkpoint) -> Floats:
    return rotate(checkpoint.tensor(EMBEDDING))


def projection(checkpoint: Checkpoint, layer: int, name: str) -> Floats:
    """One of `PROJECTIONS`, outputs by inputs: rotated toward the residual stream, with its norm's gain."""

    def weight(part: str) -> Floats:
        return checkpoint.tensor(f"model.layers.{layer}.{part}.weight")

    if name == "qkv":
        query, key, value = (weight(f"self_attn.{part}_proj") for part in "qkv")
        fused = np.concatenate([query * Shape.of(checkpoint.config).size ** -0.5, key, value])
        fused *= weight("input_layernorm")
    elif name == "gate_up":
        fused = np.concatenate([weight(f"mlp.{part}_proj") for part in ("gate", "up")])
        fused *= weight("post_attention_layernorm")
    else:
        return rotate(weight("self_attn.o_proj" if name == "output" else "mlp.down_proj").T).T
    return rotate(fused)


def head(checkpoint: Checkpoint) -> Floats:
    weight = checkpoint.tensor("lm_head.weight" if "lm_head.weight" in checkpoint else EMBEDDING)
    weight -= weight.mean(axis=0)  # Softmax ignores what all logits share, and 8 bits then go further.
    weight *= checkpoint.tensor("model.norm.weight")
    return rotate(weight)


def _checked(config: dict[str, Any]) -> dict[str, Any]:
    if config.get("model_type") not in ("llama", "smollm3"):
        raise ValueError(f"its type is {config.get('model_type')}, and only llama and smollm3 run here")
    if (kind := rope(config)["rope_type"]) != "default":
        raise ValueError(f"its rotary embedding is scaled ({kind}), and only the plain one runs here")
    if extras := list(filter(config.get, ("attention_bias", "mlp_bias", "use_sliding_window"))):
        raise ValueError(f"it has {extras[0]}, which does not run here")
    return config


def _write_head(checkpoint: Checkpoint, path: Path, rowwise: bool) -> None:
    weight, graph = head(checkpoint), Graph(path)
    hidden = graph.input("hidden", np.float32, ["states", weight.shape[1]])
    logits = graph.rowwise_linear(hidden, weight) if rowwise else graph.even_linear(hidden, weight)
    graph.output("log_probs", graph.op("LogSoftmax", logits), np.float32)
    del weight  # Saving needs about as much memory again.
    graph.save()


class _Attention:
    """Adds the inputs that all of a graph's layers share."""

    def __init__(self, graph: Graph, config: Mapping[str, Any]) -> None:
        self.graph, self.shape = graph, Shape.of(config)
        mask = graph.input("mask", np.float32, ["tokens", "seen"])
        self.mask = graph.op("Tile", mask, [self.shape.heads // self.shape.groups, 1])
        self.lengths = graph.input("lengths", np.int64, [3])
        """How many of the mask's columns are the prefix's, the branches' and the new tokens'."""
        angles = graph.op("Mul", graph.input("positions", np.float32, [1, "tokens", 1]), rope_rates(config))
        self.turning = graph.op("Cos", angles), graph.op("Sin", angles)

    def attend(self, qkv: str, layer: int, turned: bool) -> tuple[str, str, str]:
        """What each token attends to, and the tokens' keys and values."""
        graph, op = self.graph, self.graph.op
        _, heads, groups, size = self.shape
        x = op("Transpose", op("Reshape", qkv, [1, -1, heads + 2 * groups, size]), perm=[0, 2, 1, 3])
        x, values = graph.ops(2, "Split", x, [heads + groups, groups], axis=1)
        x = op("RotaryEmbedding", x, *self.turning) if turned else x
        queries, keys = graph.ops(2, "Split", x, [heads, groups], axis=1)

        prefix_keys, prefix_values, branch_keys, branch_values = Shape.inputs(layer)
        graph.input(prefix_keys, np.float32, [groups, size, "prefix"])
        graph.input(prefix_values, np.float32, [groups, "prefix", size])
        graph.input(branch_keys, np.float32, [groups, "slots", size])
        graph.input(branch_values, np.float32, [groups, "slots", size])

        # Heads that share keys are stacked, so that one product serves them all.
        queries = op("Reshape", queries, [1, groups, -1, size])
        scores = op(
            "Concat",
            op("MatMul", queries, prefix_keys),
            op("com.microsoft.FusedMatMul", queries, branch_keys, transB=1),
            op("com.microsoft.FusedMatMul", queries, keys, transB=1),
            axis=3,
        )
        weights = graph.ops(3, "Split", op("Softmax", op("Add", scores, self.mask)), self.lengths, axis=3)
        parts = zip(weights, (prefix_values, branch_values, values), strict=True)
        x = op("Sum", *(op("MatMul", *part) for part in parts))
        x = op("Transpose", op("Reshape", x, [heads, -1, size]), perm=[1, 0, 2])
        return op("Reshape", x, [-1, heads * size]), keys, values


class _Part:
    """One graph of the body. A layout says how it multiplies."""

    def __init__(self, checkpoint: Checkpoint, path: Path) -> None:
        self.checkpoint, self.shape, self.graph = checkpoint, Shape.of(checkpoint.config), Graph(path)
        self.width: int = checkpoint.config["hidden_size"]
        self.ones = self.graph.constant(np.ones(self.width, np.float32))

    def input(self, layer: int) -> str:
        """The first part's input is tokens; each other's is the residual stream."""
        if layer:
            return self.graph.input("input", np.float32, ["tokens", self.width])
        return self.graph.embedding(
            self.graph.input("input", np.int64, ["tokens"]), embedding(self.checkpoint)
        )

    def after_attention(self, x: str, attended: str, layer: int) -> str:
        work.report("Converting the model", layer, self.shape.layers)
        op = self.graph.op
        x = op("Add", x, self.product(attended, layer, "output", is_even=False))
        gate, up = self.graph.ops(2, "Split", self.read(x, layer, "gate_up"), axis=1, num_outputs=2)
        inner = op("Mul", op("com.microsoft.QuickGelu", gate, alpha=1.0), up)
        return op("Add", x, self.product(inner, layer, "down", is_even=False))

    def read(self, x: str, layer: int, name: str) -> str:
        """A product with the normalised residual stream."""
        return self.product(self.normalize(x), layer, name, is_even=True)

    def normalize(self, x: str) -> str:
        epsilon = self.checkpoint.config["rms_norm_eps"]
        return self.graph.op("RMSNormalization", x, self.ones, epsilon=epsilon)

    def product(self, x: str, layer: int, name: str, is_even: bool) -> str:
        """`x` times a projection. Unless `is_even`, `x` has outliers, and must be rotated first."""
        raise NotImplementedError


class _FusedPart(_Part):
    def __init__(self, checkpoint: Checkpoint, path: Path, adaptable: bool) -> None:
        super().__init__(checkpoint, path)
        self.adaptable = adaptable

    def product(self, x: str, layer: int, name: str, is_even: bool) -> str:
        """An adapter adds a low-rank update. At rank 0, which is the default, that adds nothing."""
        graph, weight = self.graph, projection(self.checkpoint, layer, name)
        product = graph.even_linear(x, weight) if is_even else graph.linear(x, weight)
        if not self.adaptable:
            return product
        (outputs, inputs), (a, b) = weight.shape, Shape.factors(layer, name)
        graph.optional_input(a, np.zeros((inputs, 0), np.float32))
        graph.optional_input(b, np.zeros((0, outputs), np.float32))
        return graph.op("Gemm", graph.op("MatMul", x, a), b, product)


class _LayeredPart(_Part):
    def __init__(self, checkpoint: Checkpoint, path: Path, bits: int) -> None:
        super().__init__(checkpoint, path)
        self.bits = bits

    def product(self, x: str, layer: int, name: str, is_even: bool) -> str:
        weight = projection(self.checkpoint, layer, name)
        if not is_even:
            x, weight = self.graph.rotated(x, weight.shape[1]), rotate(weight)
        return self.graph.rowwise_linear(x, weight, self.bits)
