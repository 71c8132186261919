"""Writes a Llama-family checkpoint, such as SmolLM2, as 8-bit ONNX graphs.

The body turns tokens into hidden states, in stages of a few layers. Its tokens may form a tree: each has a
position and a row of the mask. They attend to a shared prefix and to earlier tokens of their own branches,
both read in place. The head turns the hidden states that are wanted into log-probabilities.

The residual stream stays in the rotated basis throughout, which costs nothing, since RMS normalisation
ignores rotation.
"""

from pathlib import Path

import numpy as np

from engine import work
from engine.models.onnx.checkpoint import Checkpoint
from engine.models.onnx.graph import Graph
from engine.models.onnx.quantization import Floats, rotate
from engine.models.onnx.shape import HEAD, Shape, stages

EMBEDDING = "model.embed_tokens.weight"


def convert(checkpoint: Checkpoint, folder: Path) -> None:
    config = checkpoint.config
    if config.get("model_type") != "llama" or any(
        map(config.get, ("rope_scaling", "attention_bias", "mlp_bias"))
    ):
        raise ValueError("it is not a plain Llama model like SmolLM2")
    for file, layers in stages(config).items():
        _Stage(checkpoint, folder / file).write(layers)
    _write_head(checkpoint, folder / HEAD)


def _write_head(checkpoint: Checkpoint, path: Path) -> None:
    weight = checkpoint.tensor("lm_head.weight" if "lm_head.weight" in checkpoint else EMBEDDING)
    weight -= weight.mean(axis=0)  # Softmax ignores what all logits share, and 8 bits then go further.
    weight *= checkpoint.tensor("model.norm.weight")
    graph = Graph(path)
    logits = graph.even_linear(graph.input("hidden", np.float32, ["states", weight.shape[1]]), rotate(weight))
    graph.output("log_probs", graph.op("LogSoftmax", logits), np.float32)
    graph.save()


class _Stage:
    def __init__(self, checkpoint: Checkpoint, path: Path) -> None:
        self.checkpoint = checkpoint
        self.shape = shape = Shape.of(checkpoint.config)
        self.graph = graph = Graph(path)
        self.width: int = checkpoint.config["hidden_size"]
        self.ones = graph.constant(np.ones(self.width, np.float32))
        self.cache: list[str] = []

        mask = graph.input("mask", np.float32, ["tokens", "seen"])
        self.mask = graph.op("Tile", mask, [shape.heads // shape.groups, 1])
        self.lengths = graph.input("lengths", np.int64, [3])
        """How many of the mask's columns are the prefix's, the branches' and the new tokens'."""
        rates = checkpoint.config["rope_theta"] ** -np.linspace(0, 1, shape.size // 2, endpoint=False)
        positions = graph.input("positions", np.float32, [1, "tokens", 1])
        angles = graph.op("Mul", positions, rates.astype(np.float32))
        self.turning = graph.op("Cos", angles), graph.op("Sin", angles)

    def write(self, layers: range) -> None:
        """The first stage's input is tokens; each other's is the output of the stage before."""
        graph, shape = self.graph, self.shape
        if layers.start:
            x = graph.input("input", np.float32, ["tokens", self.width])
        else:
            tokens = graph.input("input", np.int64, ["tokens"])
            x = graph.embedding(tokens, rotate(self.checkpoint.tensor(EMBEDDING)))
        for layer in layers:
            work.report("Converting the model", layer, shape.layers)
            x = graph.op("Add", x, self.attention(x, layer))
            x = graph.op("Add", x, self.feed_forward(x, layer))
        graph.output("hidden", self.normalize(x) if layers.stop == shape.layers else x, np.float32)
        graph.output("cache", graph.op("Concat", *self.cache, axis=0), np.float32)
        graph.save()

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
        return self.write_back(x, self.weight(layer, "self_attn.o_proj"))

    def feed_forward(self, x: str, layer: int) -> str:
        weight = np.concatenate([self.weight(layer, f"mlp.{name}_proj") for name in ("gate", "up")])
        x = self.read(x, weight, self.weight(layer, "post_attention_layernorm"))
        gate, up = self.graph.ops(2, "Split", x, axis=1, num_outputs=2)
        x = self.graph.op("Mul", self.graph.op("com.microsoft.QuickGelu", gate, alpha=1.0), up)
        return self.write_back(x, self.weight(layer, "mlp.down_proj"))

    def read(self, x: str, weight: Floats, gain: Floats) -> str:
        """A product with the normalised residual stream."""
        weight *= gain
        return self.graph.even_linear(self.normalize(x), rotate(weight))

    def write_back(self, x: str, weight: Floats) -> str:
        """A product that joins the residual stream."""
        return self.graph.linear(x, rotate(weight.T).T)

    def normalize(self, x: str) -> str:
        epsilon = self.checkpoint.config["rms_norm_eps"]
        return self.graph.op("RMSNormalization", x, self.ones, epsilon=epsilon)

    def weight(self, layer: int, name: str) -> Floats:
        return self.checkpoint.tensor(f"model.layers.{layer}.{name}.weight")
