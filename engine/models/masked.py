"""The masked language model, which reads a sentence from both sides."""

from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import UnavailableError
from engine.models.runtime.onnx.encoder import Ids, Row, StandIn, Transformer, Vectors
from engine.models.runtime.store import converted
from engine.resources import Resources

if TYPE_CHECKING:
    from engine.models.runtime.onnx.checkpoint import Checkpoint

__all__ = ["Encoder", "Ids", "Row", "StandIn", "Vectors"]

RECIPE = "masked-2"
MAX_REMEMBERED = 24
"""Characters in a word whose tokens are kept."""


class Encoder(Transformer):
    """Get `models.masked` with `resources.get(Encoder)`, or name another model.

    With `layers`, only the first so many run. Their states serve a probe, and `log_probs` means nothing.
    """

    def __init__(self, resources: Resources, name: str | None = None, layers: int | None = None) -> None:
        if not (name := name or resources.settings.models.masked):
            raise UnavailableError("This needs the masked model. Name one in `models.masked`.")
        recipe = f"{RECIPE}-{layers}-layers" if layers else RECIPE
        super().__init__(resources, converted(resources, name, recipe, partial(_convert, layers=layers)))
        self.mask = self.tokenizer.special("<mask>")
        self._encode_short = lru_cache(20_000)(self._encode)
        self.word = lru_cache(None)(self._word)

    def encode(self, text: str) -> Ids:
        """Only plain words are remembered: anything else may be long, or someone's address or number."""
        plain = len(text) <= MAX_REMEMBERED and text.lstrip().isalpha()
        return self._encode_short(text) if plain else self._encode(text)

    def _encode(self, text: str) -> Ids:
        return tuple(self.tokenizer.encode(text))

    def _word(self, token: int) -> str:
        """The word that a token begins, or nothing if it continues one."""
        text = self.tokenizer.decode([token])
        return text[1:] if text.startswith(" ") else ""


def _convert(checkpoint: "Checkpoint", folder: Path, layers: int | None) -> None:
    from engine.models.runtime.onnx.roberta import convert_masked

    if layers:
        checkpoint.config["num_hidden_layers"] = layers
    convert_masked(checkpoint, folder)
