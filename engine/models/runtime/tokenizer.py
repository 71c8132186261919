"""A model's byte-level BPE tokenizer, and its chat template."""

import json
from collections.abc import Sequence
from pathlib import Path

import tokenizers

from engine.models.runtime.chat_template import ChatTemplate, Message
from engine.models.runtime.filenames import TEMPLATE, TOKENIZER, TOKENIZER_CONFIG


class Tokenizer:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = tokenizers.Tokenizer.from_file(folder / TOKENIZER).compile()
        self._template = ChatTemplate(folder) if (folder / TEMPLATE).exists() else None

    @property
    def can_chat(self) -> bool:
        return self._template is not None

    def encode_chat(self, messages: Sequence[Message], start: str = "") -> list[int]:
        """The messages, and then the opening of the assistant's turn up to the end of `start`.

        Only the template's own text may spell a control token.
        """
        assert self._template
        tokens: list[int] = []
        texts = [*(message.content for message in messages), start]
        for frame, text in zip(self._template.frames([each.role for each in messages]), texts, strict=True):
            tokens += self._tokenizer.encode(frame, add_special_tokens=False).ids + self.encode(text)
        return tokens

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


def copy_tokenizer(source: Path, folder: Path) -> None:
    """Copy the tokenizer and any chat template.

    Every added tag is marked as special, since some, such as `<think>`, would be matched in users' text.
    """
    tokenizer = json.loads((source / TOKENIZER).read_bytes())
    for token in tokenizer.get("added_tokens", ()):
        token["special"] |= token["content"].startswith("<")
    (folder / TOKENIZER).write_text(json.dumps(tokenizer))
    config = (
        json.loads((source / TOKENIZER_CONFIG).read_bytes()) if (source / TOKENIZER_CONFIG).exists() else {}
    )
    template = (
        (source / TEMPLATE).read_text("utf-8")
        if (source / TEMPLATE).exists()
        else config.get("chat_template")
    )
    if isinstance(template, str):
        (folder / TEMPLATE).write_text(template, "utf-8")
        (folder / TOKENIZER_CONFIG).write_text(json.dumps(config))
