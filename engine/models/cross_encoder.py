"""Natural language inference (NLI): whether one text follows from another."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from engine.errors import UnavailableError
from engine.models.runtime.filenames import CONFIG
from engine.models.runtime.onnx.encoder import Row, Transformer
from engine.models.runtime.store import converted
from engine.resources import Resources

if TYPE_CHECKING:
    from engine.models.runtime.onnx.checkpoint import Checkpoint

RECIPE = "classifier-1"
MAX_TOKENS = 250
"""Of each text of a pair; the rest is not read."""


class Inference(NamedTuple):
    """Three probabilities."""

    entailment: float
    neutral: float
    contradiction: float


class CrossEncoder:
    """Get `models.judge` with `resources.get(CrossEncoder)`."""

    def __init__(self, resources: Resources) -> None:
        if not (name := resources.settings.models.judge):
            raise UnavailableError("This needs the entailment model. Name one in `models.judge`.")
        folder = fetch(resources, name)
        self._model = Transformer(resources, folder)
        self._columns = _columns(json.loads((folder / CONFIG).read_bytes())["id2label"])

    def classify(self, pairs: Sequence[tuple[str, str]]) -> list[Inference]:
        """For each premise and hypothesis, whether the hypothesis follows."""
        model, rows = self._model, []
        for pair in pairs:
            premise, hypothesis = (model.tokenizer.encode(text)[:MAX_TOKENS] for text in pair)
            end = model.closing
            rows.append(Row([model.opening, *premise, end, end, *hypothesis, end], wanted=[0]))
        odds = (np.exp(model.log_probs(hidden)[0, self._columns]) for hidden in model.read(rows))
        return [Inference(*three.tolist()) for three in odds]


def fetch(resources: Resources, name: str) -> Path:
    """The model's folder, which is downloaded and converted if the cache lacks it."""
    return converted(resources, name, RECIPE, _convert)


def _columns(labels: dict[str, str]) -> list[int]:
    columns = {label.lower(): int(column) for column, label in labels.items()}
    return [columns[label] for label in ("entailment", "neutral", "contradiction")]


def _convert(checkpoint: "Checkpoint", folder: Path) -> None:
    from engine.models.runtime.onnx.roberta import convert_classifier

    _columns(checkpoint.config["id2label"])
    convert_classifier(checkpoint, folder)
