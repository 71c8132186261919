"""Writes a RoBERTa checkpoint as two 8-bit ONNX graphs.

The body turns tokens into hidden states. Each token has its own position and its own row of the attention
mask, so one run can hold several sentences with no padding, and stand-ins for a word that see its sentence
without being seen by it. The head turns hidden states into log-probabilities, of tokens or of classes.
"""

from pathlib import Path

import numpy as np

from engine import work
from engine.models.runtime.onnx.checkpoint import Checkpoint
from engine.models.runtime.onnx.graph import Graph
from engine.models.runtime.onnx.quantization import Floats
from engine.models.runtime.onnx.shape import BODY, HEAD

WORDS = "roberta.embeddings.word_embeddings.weight"


def convert_masked(checkpoint: Checkpoint, folder: Path) -> None:
    _Roberta(checkpoint, folder / BODY).body()
    _Roberta(checkpoint, folder / HEAD).masked_head()


def convert_classifier(checkpoint: Checkpoint, folder: Path) -> None:
    _Roberta(checkpoint, folder / BODY).body()
    _Roberta(checkpoint, folder / HEAD).classifier_head()


class _Roberta:
    def __init__(self, checkpoint: Checkpoint, path: Path) -> None:
        if checkpoint.config.get("model_type") != "roberta":
            raise ValueError("it is not a RoBERTa model like distilroberta-base")
        self.checkpoint = checkpoint
        self.graph = Graph(path)
        self.width: int = checkpoint.config["hidden_size"]
        self.heads: int = checkpoint.config["num_attention_heads"]

    def body(self) -> None:
        graph, layers = self.graph, self.checkpoint.config["num_hidden_layers"]
        x = self.embed(*(graph.input(name, np.int64, ["tokens"]) for name in ("tokens", "positions")))
        mask = graph.input("mask", np.float32, ["tokens", "tokens"])
        wanted = graph.input("wanted", np.int64, ["wanted"])
        for number in range(layers):
            work.report("Converting the model", number, layers)
            layer = f"roberta.encoder.layer.{number}"
            seen = self.attend(x, mask, f"{layer}.attention.self")
            if number == layers - 1:  # Nothing looks at the other tokens from here on.
                x, seen = graph.op("Gather", x, wanted), graph.op("Gather", seen, wanted)
            x = self.join(x, seen, f"{layer}.attention.output")
            x = self.join(x, self.activate(x, f"{layer}.intermediate.dense"), f"{layer}.output")
        graph.output("hidden", x, np.float32)
        graph.save()

    def masked_head(self) -> None:
        graph, tensor = self.graph, self.checkpoint.tensor
        x = self.activate(graph.input("hidden", np.float32, ["states", self.width]), "lm_head.dense")
        words = tensor(WORDS)
        words -= words.mean(axis=0)  # Softmax ignores what all logits share, and 8 bits then go further.
        logits = self.linear(self.normalize(x, "lm_head.layer_norm"), words, tensor("lm_head.bias"))
        graph.output("log_probs", graph.op("LogSoftmax", logits), np.float32)
        graph.save()

    def classifier_head(self) -> None:
        graph, op = self.graph, self.graph.op
        x = graph.input("hidden", np.float32, ["states", self.width])
        x = op("Tanh", op("Gemm", x, *self.pair("classifier.dense"), transB=1))
        logits = op("Gemm", x, *self.pair("classifier.out_proj"), transB=1)
        graph.output("log_probs", op("LogSoftmax", logits), np.float32)
        graph.save()

    def embed(self, tokens: str, positions: str) -> str:
        op, tensor = self.graph.op, self.checkpoint.tensor
        rows = self.graph.embedding(tokens, tensor(WORDS))
        # RoBERTa numbers its positions from just after the padding token's id.
        places = tensor("roberta.embeddings.position_embeddings.weight")
        places = places[self.checkpoint.config["pad_token_id"] + 1 :]
        places = places + tensor("roberta.embeddings.token_type_embeddings.weight")[0]
        rows = op("Add", rows, op("Gather", places, positions))
        return self.normalize(rows, "roberta.embeddings.LayerNorm")

    def attend(self, x: str, mask: str, name: str) -> str:
        graph, op, size = self.graph, self.graph.op, self.width // self.heads
        parts = [self.pair(f"{name}.{part}") for part in ("query", "key", "value")]
        x = self.linear(x, *(np.concatenate(tensors) for tensors in zip(*parts, strict=True)))
        x = op("Transpose", op("Reshape", x, [-1, 3 * self.heads, size]), perm=[1, 0, 2])
        queries, keys, values = graph.ops(3, "Split", x, axis=0, num_outputs=3)
        scores = op("com.microsoft.FusedMatMul", queries, keys, transB=1, alpha=size**-0.5)
        x = op("MatMul", op("Softmax", op("Add", scores, mask)), values)
        return op("Reshape", op("Transpose", x, perm=[1, 0, 2]), [-1, self.width])

    def activate(self, x: str, name: str) -> str:
        return self.graph.op("com.microsoft.Gelu", self.linear(x, *self.pair(name)))

    def join(self, residual: str, x: str, name: str) -> str:
        x = self.graph.op("Add", residual, self.linear(x, *self.pair(f"{name}.dense")))
        return self.normalize(x, f"{name}.LayerNorm")

    def linear(self, x: str, weight: Floats, bias: Floats) -> str:
        return self.graph.op("Add", self.graph.linear(x, weight), bias)

    def normalize(self, x: str, name: str) -> str:
        epsilon = self.checkpoint.config["layer_norm_eps"]
        return self.graph.op("LayerNormalization", x, *self.pair(name), epsilon=epsilon)

    def pair(self, name: str) -> tuple[Floats, Floats]:
        return self.checkpoint.tensor(f"{name}.weight"), self.checkpoint.tensor(f"{name}.bias")
