"""What the graphs and the code that runs them must agree on."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

BODY, HEAD, ATTENTION = "body.onnx", "head.onnx", "attention.onnx"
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


def layer_weights(config: Mapping[str, Any]) -> int:
    _, heads, groups, size = Shape.of(config)
    return int(config["hidden_size"] * (2 * (heads + groups) * size + 3 * config["intermediate_size"]))


def stages(config: Mapping[str, Any]) -> dict[str, range]:
    """The files of a fused model's body, in order, and the layers in each."""
    layers, step = Shape.of(config).layers, max(1, MAX_STAGE_WEIGHTS // layer_weights(config))
    return {
        f"layers-{first}.onnx": range(first, min(first + step, layers)) for first in range(0, layers, step)
    }


def before_attention(layer: int) -> str:
    """The file of a layered model that leads from the attention of the layer before to this layer's."""
    return f"before-{layer}.onnx"


def rope(config: Mapping[str, Any]) -> dict[str, Any]:
    """The rotary embedding's settings, which transformers 5 keeps in another place than 4 did."""
    found = config.get("rope_parameters") or config.get("rope_scaling") or {}
    return {"rope_theta": config.get("rope_theta"), "rope_type": found.get("type", "default"), **found}


def rope_rates(config: Mapping[str, Any]) -> NDArray[np.float32]:
    """By how many radians each pair of channels turns from one token to the next."""
    exponents = np.linspace(0, 1, Shape.of(config).size // 2, endpoint=False)
    return np.asarray(rope(config)["rope_theta"] ** -exponents, np.float32)


def has_rope(config: Mapping[str, Any], layer: int) -> bool:
    """SmolLM3 leaves the rotary embedding out of every fourth layer."""
    return bool(config["no_rope_layers"][layer]) if config.get("no_rope_layers") else True
