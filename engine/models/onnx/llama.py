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


def convert(checkpoint: Checkpoint, folder: Path, adaptable: bool = False) -> None:
    """An `adaptable` body also takes the factors of a LoRA adapter as inputs."""
    config = checkpoint.config
    if config.get("model_type") != "llama" or any(
        map(config.get, ("rope_scaling", "attention_bias", "mlp_bias"))
    ):
        raise ValueError("it is not a plain Llama model like SmolLM2")
    for file, layers in stages(config).items():
        _Stage(checkpoint, folder / file, adaptable).write(layers)
    _write_head(checkpoint, folder / HEAD)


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


def _write_head(checkpoint: Checkpoint, path: Path) -> None:
    weight, graph = head(checkpoint), Graph(path)
    logits = graph.even_linear(graph.input("hidden", np.float32, ["states", weight.shape[1]]), weight)
    graph.output("log_probs", graph.op("LogSoftmax", logits), np.float32)
    graph.save()


class _Stage:
    def __init__(self, checkpoint: Checkpoint, path: Path, adaptable: bool) -> None:
        self.checkpoint, self.adaptable = checkpoint, adaptable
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
            x = graph.embedding(tokens, embedding(self.checkpoint))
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
        x = self.read(x, layer, "qkv")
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
        return self.write_back(x, layer, "output")

    def feed_forward(self, x: str, layer: int) -> str:
        x = self.read(x, layer, "gate_up")
        gate, up = self.graph.ops(2, "Split", x, axis=1, num_outputs=2)
        x = self.graph.op("Mul", self.graph.op("com.microsoft.QuickGelu", gate, alpha=1.0), up)
        return self.write_back(x, layer, "down")

    def read(self, x: str, layer: int, name: str) -> str:
        """A product with the normalised residual stream."""
        x, weight = self.normalize(x), projection(self.checkpoint, layer, name)
        return self.adapt(x, self.graph.even_linear(x, weight), layer, name, weight.shape)

    def write_back(self, x: str, layer: int, name: str) -> str:
        """A product that joins the residual stream."""
        weight = projection(self.checkpoint, layer, name)
        return self.adapt(x, self.graph.linear(x, weight), layer, name, weight.shape)

    def adapt(self, x: str, product: str, layer: int, name: str, shape: tuple[int, ...]) -> str:
        """The product with a low-rank update added. At rank 0, which is the default, that adds nothing."""
        if not self.adaptable:
            return product
        graph, (outputs, inputs), (a, b) = self.graph, shape, Shape.factors(layer, name)
        graph.optional_input(a, np.zeros((inputs, 0), np.float32))
        graph.optional_input(b, np.zeros((0, outputs), np.float32))
        x = graph.op("Reshape", x, [-1, inputs]) if name == "output" else x
        return graph.op("Gemm", graph.op("MatMul", x, a), b, product)

    def normalize(self, x: str) -> str:
        epsilon = self.checkpoint.config["rms_norm_eps"]
        return self.graph.op("RMSNormalization", x, self.ones, epsilon=epsilon)
