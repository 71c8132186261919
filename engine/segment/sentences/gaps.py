"""Token classification: the odds of each mark in each gap between words, from one pass of an encoder.

The encoder is frozen. The head is a softmax regression on the hidden states at the gap's two sides, fitted by
`evaluation.segment.fit`.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from engine.errors import UnavailableError
from engine.models.onnx.encoder import Row, Transformer
from engine.models.store import converted
from engine.resources import Resources

if TYPE_CHECKING:
    from engine.models.onnx.checkpoint import Checkpoint

MARKS = ("", ",", ".", "?")
HEAD = "data/gaps.npy"
"""A column for each mark. The last row is the bias."""
LAYERS = 9
"""How many of the encoder's twelve layers run. The last ones know less about structure."""
WINDOW, MARGIN = 112, 12
"""In words: how many gaps one pass judges, and how much more it reads on each side."""
MAX_WORD_TOKENS = 3
"""With `WINDOW` and `MARGIN`, this keeps a pass within the encoder's 512 positions."""
MAX_WORD_LENGTH = 40

Floats = NDArray[np.float32]


class GapModel:
    """Get it with `resources.get(GapModel)`."""

    def __init__(self, resources: Resources) -> None:
        if not (name := resources.settings.models.masked and "FacebookAI/roberta-base"):
            raise UnavailableError("This needs the encoder. Name it in `segment.encoder`.")
        self._encoder = Transformer(resources, converted(resources, name, f"gaps-{LAYERS}-1", _convert))

    def log_probs(self, words: Sequence[str]) -> Iterator[Floats]:
        """For each word but the first, the log-probability of each of the `MARKS` before it, in batches."""
        for features in self.features(words):
            logits = features @ self._head[:-1] + self._head[-1]
            yield logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)

    def features(self, words: Sequence[str]) -> Iterator[Floats]:
        """For each gap, the states of the token before it and of the token after it."""
        encoder = self._encoder
        for first in range(1, len(words), WINDOW):
            tokens, wanted = [encoder.opening], []
            for index in range(max(first - MARGIN, 0), min(first + WINDOW + MARGIN, len(words))):
                if first <= index < first + WINDOW:
                    wanted += [len(tokens) - 1, len(tokens)]
                tokens += encoder.tokenizer.encode(f" {words[index][:MAX_WORD_LENGTH].lower()}")[
                    :MAX_WORD_TOKENS
                ]
            (states,) = encoder.read([Row([*tokens, encoder.closing], wanted)])
            yield states.reshape(len(wanted) // 2, -1)

    @cached_property
    def _head(self) -> Floats:
        with (files("engine.segment") / HEAD).open("rb") as file:
            return np.asarray(np.load(file), np.float32)


def _convert(checkpoint: "Checkpoint", folder: Path) -> None:
    from engine.models.onnx.roberta import convert_masked

    if (checkpoint.config.get("num_hidden_layers"), checkpoint.config.get("hidden_size")) != (12, 768):
        raise ValueError("`segment.encoder` must be a copy of roberta-base")
    checkpoint.config["num_hidden_layers"] = LAYERS
    convert_masked(checkpoint, folder)
