"""An update as the front reads it: who sent it, where, and what it says."""

import re
import time
from dataclasses import dataclass, field, replace
from typing import Literal

from telegram import Chat, Message, Update, User

from bot.contract.reply import Mark
from bot.core.policy.access import user_name
from bot.fronts.telegram.entities import to_marks, without
from bot.fronts.telegram.rich_text import read_rich

Medium = Literal["", "picture", "speech", "other"]

_COMMAND = re.compile(r"/([A-Za-z0-9_]+)(?:@([A-Za-z0-9_]+))?(?![\w/])")
MAX_NAME = 64
_PRESENT = ("creator", "administrator", "member", "restricted")


@dataclass(frozen=True, slots=True)
class Place:
    chat: int
    topic: int | None = None
    direct: bool = False
    """The topic is one person's direct messages to a channel, and not a forum's."""

    @classmethod
    def of(cls, message: Message) -> "Place":
        """Outside a topic the thread's id only names a chain of replies, and a send to it fails."""
        if message.direct_messages_topic:
            return cls(message.chat.id, message.direct_messages_topic.topic_id, direct=True)
        return cls(message.chat.id, message.message_thread_id if message.is_topic_message else None)

    @property
    def private(self) -> bool:
        return self.chat > 0

    @property
    def thread(self) -> int | None:
        return None if self.direct else self.topic

    @property
    def direct_topic(self) -> int | None:
        return self.topic if self.direct else None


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
    medium: Medium = ""
    """What it carries that is neither text nor a file. A picture is also the attachment."""
    rich: bool = False
    mentions_bot: bool = False
    """The bot's @name has been taken out of the text."""

    @classmethod
    def of(cls, message: Message, me: User | None = None) -> "Content":
        text = message.text or message.caption or ""
        marks = to_marks(text, message.entities or message.caption_entities)
        if rich := message.api_kwargs.get("rich_message"):
            text, marks = read_rich(rich)
        forwarded = message.forward_origin is not None
        content = cls(
            message.message_id, text, marks, _attachment(message), forwarded, _medium(message), bool(rich)
        )
        return content._unaddressed(me) if me and not (forwarded or content.command) else content

    @property
    def command(self) -> Addressed | None:
        """A forwarded command is someone else's words, and is not obeyed."""
        found = None if self.forwarded else _COMMAND.match(self.text)
        return Addressed(found[1].lower(), (found[2] or "").lower(), found.end()) if found else None

    def _unaddressed(self, me: User) -> "Content":
        found = re.search(rf"(?<![\w/])@{me.username}\b[,:]?\s*", self.text, re.IGNORECASE)
        if not found:
            return self
        text = self.text[: found.start()] + self.text[found.end() :]
        return replace(self, text=text, marks=without(self.marks, *found.span()), mentions_bot=True)


def _attachment(message: Message) -> Attachment | None:
    if message.photo:
        largest = max(message.photo, key=lambda size: size.width)
        return Attachment("photo.jpg", largest.file_size or 0, largest.file_id)
    if (file := message.document) and not message.animation:
        return Attachment(file.file_name or "file", file.file_size or 0, file.file_id)
    return None


def _medium(message: Message) -> Medium:
    if message.photo:
        return "picture"
    if message.voice or message.audio or message.video_note or message.video:
        return "speech"
    return "other" if message.effective_attachment and not _attachment(message) else ""


@dataclass(slots=True, eq=False)
class Incoming:
    update: Update
    author: User | Chat
    """A person, or a chat: one that people post as, or one that the update is news about."""
    message: Message | None = None
    """The message that was sent or edited."""
    content: Content | None = None
    joined: bool = False
    """It says that the bot was added to a group."""
    left: bool = False
    """It says that the bot was removed from a chat, or blocked in it."""
    crash_count: int | None = None
    """For an update from the backlog at start-up, how often the process has died while running it."""
    acknowledged: bool = False
    """It is a press, and its button has stopped spinning."""
    refused: bool = False
    """It is a press that its sender had no right to make."""
    erases: bool = False
    """It ran a destructive command, so no trace of the update itself may stay on the disk."""
    discarded: bool = False
    """The owner has banned or erased its sender since it arrived."""
    shortcut: str = ""
    """The label of the shortcut for which its request was cancelled."""
    arrived: float = field(default_factory=time.monotonic)

    @classmethod
    def of(cls, update: Update, me: User) -> "Incoming | None":
        """None for a kind of update that the bot does not ask for."""
        if query := update.callback_query or update.inline_query or update.chosen_inline_result:
            return cls(update, query.from_user)
        if change := update.my_chat_member:
            was_in, is_in = (
                one.status in _PRESENT for one in (change.old_chat_member, change.new_chat_member)
            )
            joined = is_in and not was_in and _is_group(change.chat)
            return cls(update, change.chat, joined=joined, left=not is_in)
        message = update.message or update.edited_message or update.guest_message
        if not message:
            return None
        if moved := migration(message):
            return cls(update, Chat(moved[1], Chat.SUPERGROUP), message)
        if message.group_chat_created or me in message.new_chat_members:
            return cls(update, message.chat, joined=True)
        # Anonymous admins and channels all share a few stand-in users.
        author = message.sender_chat or message.from_user
        return cls(update, author, message, Content.of(message, me)) if author else None

    @property
    def id(self) -> int:
        return self.update.update_id

    @property
    def sender(self) -> int:
        return self.author.id

    @property
    def user(self) -> str:
        return user_name(self.sender)

    @property
    def name(self) -> str:
        return display_name(self.author)

    @property
    def known_as(self) -> str:
        """A name for the owner's eyes: on one line, with nothing in it that a terminal would act on."""
        name = "".join(filter(str.isprintable, self.name))[:MAX_NAME]
        return f"{name} (@{self.author.username})" if self.author.username else name

    @property
    def is_from_bot(self) -> bool:
        return isinstance(self.author, User) and self.author.is_bot

    @property
    def is_elsewhere(self) -> bool:
        """Whether it comes by inline or guest mode, so that the bot cannot send to its chat."""
        update, press = self.update, self.update.callback_query
        is_query = update.inline_query or update.chosen_inline_result or update.guest_message
        return bool(is_query or (press and press.inline_message_id))

    @property
    def group(self) -> int | None:
        """The group that it happened in, if the bot is in it. A guest message's chat id proves nothing."""
        chat = None if self.update.guest_message else self.update.effective_chat
        return chat.id if chat and chat.id < 0 else None


def display_name(author: User | Chat) -> str:
    return author.full_name if isinstance(author, User) else author.effective_name or ""


def migration(message: Message) -> tuple[int, int] | None:
    """The old and new id, if this announces that a group became a supergroup."""
    old, new, here = message.migrate_from_chat_id, message.migrate_to_chat_id, message.chat.id
    return (old or here, new or here) if old or new else None


def _is_group(chat: Chat) -> bool:
    return chat.type in (Chat.GROUP, Chat.SUPERGROUP) and not chat.is_direct_messages
