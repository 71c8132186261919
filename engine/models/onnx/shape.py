"""What the graphs and the code that runs them must agree on."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

BODY, HEAD = "body.onnx", "head.onnx"
PROJECTIONS = ("qkv", "output", "gate_up", "down")
"""A layer's matrices. Those that read the same input are fused."""
MAX_STAGE_WEIGHTS = 320_000_000
"""A large model runs in stages, so that a short request can take its turn in the middle of a pass."""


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

    @staticmethod
    def factors(layer: int, projection: str) -> tuple[str, str]:
        """The names of a LoRA update's two factors: inputs by rank, and rank by outputs."""
        return f"lora_a_{projection}_{layer}", f"lora_b_{projection}_{layer}"


def stages(config: Mapping[str, Any]) -> dict[str, range]:
    """The files of a language model's body, in order, and the layers in each."""
    layers, heads, groups, size = Shape.of(config)
    weights = config["hidden_size"] * (2 * (heads + groups) * size + 3 * config["intermediate_size"])
    step = max(1, MAX_STAGE_WEIGHTS // weights)
    return {
        f"layers-{first}.onnx": range(first, min(first + step, layers)) for first in range(0, layers, step)
    }
