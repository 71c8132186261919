"""An update as the front reads it: who sent it, where, and what it says."""

import re
import time
from dataclasses import dataclass, field

from telegram import Message, Update

from bot.contract.reply import Mark
from bot.fronts.telegram.entities import to_marks

_COMMAND = re.compile(r"/([A-Za-z0-9_]+)(?:@([A-Za-z0-9_]+))?(?![\w/])")


def user_name(sender: int) -> str:
    """What the core calls a Telegram user, or a chat that people post as."""
    return f"telegram:{sender}"


@dataclass(frozen=True, slots=True)
class Place:
    chat: int
    topic: int | None = None

    @classmethod
    def of(cls, message: Message) -> "Place":
        """Outside a topic the thread's id only names a chain of replies, and a send to it fails."""
        return cls(message.chat.id, message.message_thread_id if message.is_topic_message else None)

    @property
    def private(self) -> bool:
        return self.chat > 0

    @property
    def address(self) -> dict[str, int | None]:
        return {"chat_id": self.chat, "message_thread_id": self.topic}


@dataclass(frozen=True, slots=True)
class Attachment:
    name: str
    size: int
    file_id: str = field(compare=False)


@dataclass(frozen=True, slots=True)
class Addressed:
    """A message's opening `/name` or `/name@bot`."""

    name: str
    bot: str
    end: int


@dataclass(frozen=True, slots=True)
class Content:
    """What one message holds."""

    message: int
    text: str
    marks: list[Mark]
    attachment: Attachment | None = None
    forwarded: bool = False

    @classmethod
    def of(cls, message: Message) -> "Content":
        text, file = message.text or message.caption or "", message.document
        return cls(
            message.message_id,
            text,
            to_marks(text, message.entities or message.caption_entities),
            Attachment(file.file_name or "file", file.file_size or 0, file.file_id) if file else None,
            forwarded=message.forward_origin is not None,
        )

    @property
    def command(self) -> Addressed | None:
        """A forwarded command is someone else's words, and is not obeyed."""
        found = None if self.forwarded else _COMMAND.match(self.text)
        return Addressed(found[1].lower(), (found[2] or "").lower(), found.end()) if found else None


@dataclass(slots=True, eq=False)
class Incoming:
    update: Update
    sender: int
    message: Message | None = None
    """The message that was sent or edited."""
    crash_count: int | None = None
    """For an update from the backlog at start-up, how often the process has died while running it."""
    acknowledged: bool = False
    """It is a press, and its button has stopped spinning."""
    erases: bool = False
    """It ran a destructive command, so no trace of the update itself may stay on the disk."""
    arrived: float = field(default_factory=time.monotonic)

    @classmethod
    def of(cls, update: Update) -> "Incoming | None":
        """None for a kind of update that the bot does not ask for."""
        if query := update.callback_query or update.inline_query:
            return cls(update, query.from_user.id)
        message = update.message or update.edited_message
        if not message:
            return None
        if moved := migration(message):
            return cls(update, moved[1], message)
        # Anonymous admins and channels all share a few stand-in users.
        sender = message.sender_chat or message.from_user
        return cls(update, sender.id, message) if sender else None

    @property
    def id(self) -> int:
        return self.update.update_id

    @property
    def user(self) -> str:
        return user_name(self.sender)


def migration(message: Message) -> tuple[int, int] | None:
    """The old and new id, if this announces that a group became a supergroup."""
    old, new, here = message.migrate_from_chat_id, message.migrate_to_chat_id, message.chat.id
    return (old or here, new or here) if old or new else None
