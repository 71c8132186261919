"""Writes a Llama-family checkpoint, such as SmolLM2, as two 8-bit ONNX graphs.

The body turns tokens into hidden states. Its tokens may form a tree: each has a position and a row of the
mask. They attend to a shared prefix, which is read in place, and to earlier tokens of their own branches.
The head turns the hidden states that are wanted into log-probabilities.

Plain 8-bit products ruin these models, because a few channels are far larger than the rest. So every
product is taken in a rotated basis, where all channels are alike (Ashkboos et al., "QuaRot", 2024). The
residual stream stays rotated throughout, which costs nothing, since RMS normalisation ignores rotation.
"""

import math
from functools import cache
from pathlib import Path

import numpy as np

from engine import work
from engine.models.onnx.checkpoint import Checkpoint
from engine.models.onnx.graph import Floats, Graph, quantize
from engine.models.onnx.shape import BODY, HEAD, Shape

EMBEDDING = "model.embed_tokens.weight"
ROWS = 4096
"""How many rows of a matrix are rotated at once."""


def convert(checkpoint: Checkpoint, folder: Path) -> None:
    config = checkpoint.config
    if config.get("model_type") != "llama" or any(
        map(config.get, ("rope_scaling", "attention_bias", "mlp_bias"))
    ):
        raise ValueError("it is not a plain Llama model like SmolLM2")
    _Body(checkpoint, folder / BODY).write()
    _write_head(checkpoint, folder / HEAD)


@cache
def _factors(width: int) -> tuple[Floats, Floats]:
    """Two small rotations whose Kronecker product spreads any one of `width` channels over all of them."""

    def cosines(size: int) -> Floats:
        steps = np.arange(size) + 0.5
        signs = np.random.RandomState(size).choice([-1, 1], (size, 1))
        return np.asarray(
            signs * np.cos(np.pi / size * np.outer(steps, steps)) * (2 / size) ** 0.5, np.float32
        )

    inner = math.gcd(width, 64)
    return cosines(width // inner).T, cosines(inner)


def _rotate(rows: Floats) -> Floats:
    """Rotate each row, in place if the array is contiguous."""
    outer, inner = _factors(rows.shape[1])
    rows = np.ascontiguousarray(rows)
    for start in range(0, len(rows), ROWS):
        part = rows[start : start + ROWS].reshape(-1, len(outer), len(inner))
        part[:] = outer @ (part @ inner)
    return rows


def _write_head(checkpoint: Checkpoint, path: Path) -> None:
    weight = checkpoint.tensor("lm_head.weight" if "lm_head.weight" in checkpoint else EMBEDDING)
    weight *= checkpoint.tensor("model.norm.weight")
    graph = Graph(path)
    logits = graph.even_linear(
        graph.input("hidden", np.float32, ["states", weight.shape[1]]), _rotate(weight)
    )
    graph.output("log_probs", graph.op("LogSoftmax", logits), np.float32)
    graph.save()


class _Body:
    def __init__(self, checkpoint: Checkpoint, path: Path) -> None:
        self.checkpoint = checkpoint
        self.shape = shape = Shape.of(checkpoint.config)
        self.graph = graph = Graph(path)
        self.ones = graph.constant(np.ones(checkpoint.config["hidden_size"], np.float32))
        self.cache: list[str] = []

        mask = graph.input("mask", np.float32, ["tokens", "seen"])
        self.mask = graph.op("Tile", mask, [shape.heads // shape.groups, 1])
        rates = checkpoint.config["rope_theta"] ** -np.linspace(0, 1, shape.size // 2, endpoint=False)
        positions = graph.input("positions", np.float32, [1, "tokens", 1])
        angles = graph.op("Mul", positions, rates.astype(np.float32))
        self.turning = graph.op("Cos", angles), graph.op("Sin", angles)

    def write(self) -> None:
        graph, shape = self.graph, self.shape
        x = self.embed(graph.input("tokens", np.int64, ["tokens"]))
        for layer in range(shape.layers):
            work.report("Converting the language model", layer, shape.layers)
            x = graph.op("Add", x, self.attention(x, layer))
            x = graph.op("Add", x, self.feed_forward(x, layer))
        graph.output("hidden", self.normalize(x), np.float32)
        cache = graph.op("Cast", graph.op("Concat", *self.cache, axis=0), to=graph.element(np.float16))
        graph.output("cache", cache, np.float16)
        graph.save()

    def embed(self, tokens: str) -> str:
        op = self.graph.op
        codes, scales = quantize(_rotate(self.checkpoint.tensor(EMBEDDING)))
        rows = op("Cast", op("Gather", codes, tokens), to=self.graph.element(np.float32))
        return op("Mul", rows, op("Gather", scales[:, None], tokens))

    def attention(self, x: str, layer: int) -> str:
        graph, op = self.graph, self.graph.op
        _, heads, groups, size = self.shape
        query, key, value = (self.weight(layer, f"self_attn.{name}_proj") for name in "qkv")
        x = self.read(
            x, np.concatenate([query * size**-0.5, key, value]), self.weight(layer, "input_layernorm")
        )
        x = op("Transpose", op("Reshape", x, [1, -1, heads + 2 * groups, size]), perm=[0, 2, 1, 3])
        x, values = graph.ops(2, "Split", x, [heads + groups, groups], axis=1)
        queries, keys = graph.ops(
            2, "Split", op("RotaryEmbedding", x, *self.turning), [heads, groups], axis=1
        )
        self.cache += [keys, values]

        prefix_keys, prefix_values, branch_keys, branch_values = Shape.inputs(layer)
        graph.input(prefix_keys, np.float32, [groups, size, "prefix"])
        graph.input(prefix_values, np.float32, [groups, "prefix", size])
        keys, values = self.follow(branch_keys, keys), self.follow(branch_values, values)

        # Heads that share keys are stacked, so that one product serves them all.
        queries = op("Reshape", queries, [1, groups, -1, size])
        far = op("MatMul", queries, prefix_keys)
        near = op("Add", op("com.microsoft.FusedMatMul", queries, keys, transB=1), self.mask)
        if not layer:
            self.lengths = op("Concat", op("Shape", far, start=3), op("Shape", near, start=3), axis=0)
        far, near = graph.ops(
            2, "Split", op("Softmax", op("Concat", far, near, axis=3)), self.lengths, axis=3
        )
        x = op("Add", op("MatMul", far, prefix_values), op("MatMul", near, values))
        x = op("Transpose", op("Reshape", x, [heads, -1, size]), perm=[1, 0, 2])
        return self.write_back(x, self.weight(layer, "self_attn.o_proj"))

    def follow(self, name: str, new: str) -> str:
        """Keys or values of the branches so far, which arrive in 16 bits, and then the new ones."""
        graph = self.graph
        old = graph.input(name, np.float16, [1, self.shape.groups, "branches", self.shape.size])
        return graph.op("Concat", graph.op("Cast", old, to=graph.element(np.float32)), new, axis=2)

    def feed_forward(self, x: str, layer: int) -> str:
        weight = np.concatenate([self.weight(layer, f"mlp.{name}_proj") for name in ("gate", "up")])
        x = self.read(x, weight, self.weight(layer, "post_attention_layernorm"))
        gate, up = self.graph.ops(2, "Split", x, axis=1, num_outputs=2)
        x = self.graph.op("Mul", self.graph.op("com.microsoft.QuickGelu", gate, alpha=1.0), up)
        return self.write_back(x, self.weight(layer, "mlp.down_proj"))

    def read(self, x: str, weight: Floats, gain: Floats) -> str:
        """A product with the normalised residual stream."""
        return self.graph.even_linear(self.normalize(x), _rotate(weight * gain))

    def write_back(self, x: str, weight: Floats) -> str:
        """A product that joins the residual stream. Each token's input is rotated and scaled on the way."""
        op, width = self.graph.op, weight.shape[1]
        outer, inner = _factors(width)
        x = op("MatMul", outer, op("MatMul", op("Reshape", x, [-1, len(outer), len(inner)]), inner))
        x = op("Reshape", x, [-1, width])
        peak = op("ReduceMax", op("Abs", x), [1])
        return op("Mul", self.graph.even_linear(op("Div", x, peak), _rotate(_rotate(weight).T).T), peak)

    def normalize(self, x: str) -> str:
        epsilon = self.checkpoint.config["rms_norm_eps"]
        return self.graph.op("RMSNormalization", x, self.ones, epsilon=epsilon)

    def weight(self, layer: int, name: str) -> Floats:
        return self.checkpoint.tensor(f"model.layers.{layer}.{name}.weight")
