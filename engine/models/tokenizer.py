"""A model's byte-level BPE tokenizer."""

from collections.abc import Sequence
from pathlib import Path

import tokenizers

from engine.models.filenames import TOKENIZER


class Tokenizer:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = tokenizers.Tokenizer.from_file(folder / TOKENIZER).compile()

    def encode(self, text: str) -> list[int]:
        """Text that spells a special token stays text."""
        text = text.encode(errors="replace").decode()  # JSON can carry lone surrogates.
        return self._tokenizer.encode(text, add_special_tokens=False, encode_special_tokens=True).ids

    def special(self, spelling: str) -> int:
        return self._tokenizer.encode(spelling, add_special_tokens=False).ids[0]

    def decode(self, tokens: Sequence[int]) -> str:
        return self._tokenizer.decode(tokens)

    def pieces(self, vocabulary_size: int) -> list[bytes]:
        """The UTF-8 bytes of each token. Special tokens have none."""
        visible = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
        hidden = (byte for byte in range(256) if byte not in visible)
        to_byte = dict(enumerate(hidden, start=256))  # Byte-level BPE spells these with later letters.
        special = self._tokenizer.added_tokens
        pieces = [b""] * vocabulary_size
        for spelling, token in self._tokenizer.get_vocab().items():
            if token not in special:
                pieces[token] = spelling.translate(to_byte).encode("latin-1")
        return pieces
