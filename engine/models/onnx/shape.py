"""What the language model's graphs and the code that runs them must agree on."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

RECIPE = "tree-1"
BODY, HEAD = "body.onnx", "head.onnx"


class Shape(NamedTuple):
    layers: int
    heads: int
    groups: int
    """Heads that have keys and values of their own."""
    size: int
    """Channels in a head."""

    @classmethod
    def of(cls, config: Mapping[str, Any]) -> Self:
        heads = config["num_attention_heads"]
        size = config.get("head_dim") or config["hidden_size"] // heads
        return cls(config["num_hidden_layers"], heads, config.get("num_key_value_heads", heads), size)

    @staticmethod
    def inputs(layer: int) -> list[str]:
        """The names of a layer's cached keys and values: the prefix's, then the branches'."""
        return [f"{part}_{kind}_{layer}" for part in ("prefix", "branch") for kind in ("keys", "values")]
