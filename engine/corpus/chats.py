"""The messages in Telegram Desktop's export of one chat or of a whole account."""

from collections.abc import Iterator
from typing import IO

from pydantic import BaseModel, Field, ValidationError

from engine.corpus import Document
from engine.errors import InputError


class _Formatted(BaseModel):
    text: str = ""


class _Message(BaseModel):
    type: str = ""
    author: str | None = Field(None, alias="from")
    forwarded_from: str | None = None
    text: str | list[str | _Formatted] = ""


class _Chat(BaseModel):
    messages: list[_Message] = []


class _Chats(BaseModel):
    chats: list[_Chat] = Field([], alias="list")


class _Export(_Chat):
    chats: _Chats = _Chats()


def messages(file: IO[str], name: str) -> Iterator[Document]:
    """What people wrote, labelled by author. Forwarded and service messages are left out."""
    refusal = InputError(
        f"{name} is not a whole Telegram export. In Telegram Desktop, export the chat again as JSON."
    )
    try:
        export = _Export.model_validate_json(file.read())
    except ValidationError:
        raise refusal from None
    alien = export.messages and not any("text" in message.model_fields_set for message in export.messages)
    if alien or not export.model_fields_set:
        raise refusal
    for chat in (export, *export.chats.chats):
        for message in chat.messages:
            if message.type != "service" and "forwarded_from" not in message.model_fields_set:
                pieces = [message.text] if isinstance(message.text, str) else message.text
                text = "".join(piece if isinstance(piece, str) else piece.text for piece in pieces)
                if text:
                    yield Document(message.author or "", text)
