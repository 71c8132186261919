"""The forms in which a language model is kept."""

from enum import StrEnum


class Recipe(StrEnum):
    """How a model is converted. Change a value whenever what it names is written differently."""

    FUSED = "tree-2"
    """For searches."""
    ADAPTABLE = "tree-2-lora"
    """The same, with inputs for an adapter."""
    LAYERED = "layered-1"
    """For a writer, whose requests share passes."""
    LAYERED_4_BITS = "layered-1-q4"
