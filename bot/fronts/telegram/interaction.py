"""A request and the messages that answered it: what buttons, follow-ups and edits go on from."""

import re
from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter, ValidationError

from bot.contract.context import RepliedMessage
from bot.contract.reply import Action, Button, Reply
from bot.contract.request import Request
from bot.core.chat.answer import Answer
from bot.fronts.telegram.incoming import Attachment, Content, Place
from bot.store.telegram import InteractionRow

_BUTTON_ID = re.compile(r"(-?[0-9]{1,18}):([0-9]{1,18}):([0-9]{1,3})")


@dataclass(slots=True)
class Interaction:
    user: str
    place: Place
    origin: int
    """The id of the user's message, or, negated, that of the update in which they pressed a button."""
    row: str
    """Names the row in the user's history."""
    request: Request
    """Its file is empty: `attachment` says where to fetch the content. With no command, it is an offer."""
    attachment: Attachment | None = None
    parts: list[Content] = field(default_factory=list)
    """The messages that made the request."""
    base: Request | None = None
    """What they were added to, if they were a follow-up."""
    replied: RepliedMessage | None = None
    """The message that they replied to."""
    earlier: Answer | None = None
    """The answer, or the person's text, that they may speak of."""
    hidden: str = ""
    """In a group, the words that this or an earlier request had in a spoiler."""
    ready: Annotated[Reply | None, Field(exclude=True)] = None
    """The reply, if the chat has it without running the request."""

    version: int = 0
    """The id of the update that was answered last. Buttons drawn for an earlier one are dead."""
    failed: bool = False
    unasked: bool = False
    """Like a failure, it leaves an earlier prompt waiting for the user's next message."""
    buttons: list[Button] = field(default_factory=list)
    more: list[list[Button]] = field(default_factory=list)
    """All the buttons, if some are under More."""
    follow_up: Action | None = None
    answer: Answer | None = None
    """What a later message may speak of."""
    texts: list[int] = field(default_factory=list)
    """The ids of the answer's messages of text."""
    files: list[int] = field(default_factory=list)
    """The ids of its pictures and documents."""
    format: Literal[1] = 1

    @staticmethod
    def load(state: str | None) -> "Interaction | None":
        """One in a format that this release does not know counts as expired."""
        try:
            return _JSON.validate_json(state) if state else None
        except ValidationError:
            return None

    def dump(self) -> InteractionRow:
        answer = self.texts[-1] if self.texts else None
        state = _JSON.dump_json(self).decode()
        return InteractionRow(
            self.place.chat,
            self.origin,
            self.user,
            self.place.topic,
            self.failed or self.unasked,
            answer,
            state,
            self.row,
        )

    def button_id(self, index: int) -> str:
        return f"{self.origin}:{self.version}:{index}"


def read_button_id(data: str) -> tuple[int, int, int] | None:
    """The origin, version and index. A client can send any data, so each must still be checked."""
    found = _BUTTON_ID.fullmatch(data)
    return (int(found[1]), int(found[2]), int(found[3])) if found else None


_JSON = TypeAdapter(Interaction)
