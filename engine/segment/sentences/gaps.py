"""Token classification: the odds of each mark in each gap between words, from one pass of an encoder.

The encoder is frozen. The head is a softmax regression on the hidden states at the gap's two sides, fitted by
`evaluation.segment.fit`.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from engine.errors import UnavailableError
from engine.models.masked import Encoder, Row
from engine.resources import Resources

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
        if not (name := resources.settings.segment.encoder):
            raise UnavailableError("This needs the encoder. Name it in `segment.encoder`.")
        self._encoder = Encoder(resources, name, LAYERS)

    def log_probs(self, words: Sequence[str]) -> Iterator[Floats]:
        """For each word but the first, the log-probability of each of the `MARKS` before it, in batches."""
        for features in self.features(words):
            if features.shape[1] != len(self._head) - 1:
                raise UnavailableError("`segment.encoder` must be roberta-base, a copy of it, or none.")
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
                word = words[index][:MAX_WORD_LENGTH].lower()
                tokens += encoder.tokenizer.encode(f" {word}")[:MAX_WORD_TOKENS]
            (states,) = encoder.read([Row([*tokens, encoder.closing], wanted)])
            yield states.reshape(len(wanted) // 2, -1)

    @cached_property
    def _head(self) -> Floats:
        with (files("engine.segment") / HEAD).open("rb") as file:
            return np.asarray(np.load(file), np.float32)
