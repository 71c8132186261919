"""`frostline doctor --telegram`: tries the Bot API features that the bot uses, in the operator's chat."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import contextmanager
from functools import partial
from io import BytesIO
from typing import Any

from filelock import FileLock, Timeout
from PIL import Image
from telegram import ForceReply, InputFile, Message
from telegram.constants import ChatAction
from telegram.error import BadRequest, InvalidToken, TelegramError

from bot.contract.reply import Button, Mark, Reply
from bot.contract.request import Request
from bot.core.config import TOKEN_VARIABLE, Config, telegram_token
from bot.fronts.telegram.client.api import BAD_TOKEN, Api
from bot.fronts.telegram.entities import muted_mentions, to_entities, to_marks
from bot.fronts.telegram.incoming import Place
from bot.fronts.telegram.interaction import Interaction
from bot.fronts.telegram.outbound.articles import article
from bot.fronts.telegram.outbound.keyboard import keyboard
from bot.fronts.telegram.outbound.layout import MAX_LENGTH, Piece
from bot.fronts.telegram.rich_text import read_rich, write_rich
from engine import InputError, UnavailableError

Step = Callable[[], Coroutine[Any, Any, str]]
Checks = dict[str, Callable[[], str]]

NO_QUERY = "1"
"""Only a user can open a query, so those methods are tried with an id that Telegram must call expired."""


@contextmanager
def probing(config: Config, chat: int | None) -> Iterator[tuple[Checks, Checks]]:
    """The essential checks, and the rest. Each returns its finding, or raises a `FrostlineError`."""
    token, chat = telegram_token(), chat or next(iter(config.telegram.owners), None)
    if not token:
        raise InputError(f"Set {TOKEN_VARIABLE} to your bot's token.")
    if not chat or chat < 0:
        raise InputError("Give your own Telegram id with --chat, or list it in `telegram.owners`.")
    with asyncio.Runner() as runner:
        api = Api(config, token)
        probe = _Probe(config, api, chat)

        def blocking(steps: dict[str, Step]) -> Checks:
            return {name: partial(run, step) for name, step in steps.items()}

        def run(step: Step) -> str:
            try:
                return runner.run(step())
            except TelegramError as error:
                cause = error.__cause__ if isinstance(error.__cause__, InvalidToken) else error
                raise UnavailableError(f"Telegram said: {api.describe(cause)}") from None

        try:
            yield blocking(probe.essential), blocking(probe.others)
        finally:
            runner.run(api.close())


class _Probe:
    def __init__(self, config: Config, api: Api, chat: int) -> None:
        self._api, self._bot, self._chat = api, api.once, chat
        self._lock = config.data_dir / "telegram.lock"
        self._sent: list[int] = []
        self.essential: dict[str, Step] = {"token": self._token, "your chat": self._reach}
        self.others: dict[str, Step] = {
            "updates": self._updates,
            "menu": self._menu,
            "formatting": self._formatting,
            "long message": self._long_message,
            "buttons": self._buttons,
            "editing": self._editing,
            "prompt": self._prompt,
            "draft": self._draft,
            "rich message": self._rich_message,
            "picture": self._picture,
            "file": self._file,
            "presses": lambda: _expired(self._bot.answer_callback_query(NO_QUERY)),
            "inline mode": self._inline_mode,
            "guest mode": self._guest_mode,
            "groups": self._groups,
            "deleting": self._deleting,
        }

    async def _token(self) -> str:
        try:
            return f"Telegram knows it as @{(await self._bot.get_me()).username}"
        except InvalidToken:
            raise UnavailableError(BAD_TOKEN) from None

    async def _reach(self) -> str:
        try:
            await self._say("Frostline is trying Telegram's features here, and will delete these messages.")
        except TelegramError as error:
            reason = self._api.describe(error)
            raise UnavailableError(
                f"Cannot write to {self._chat} ({reason}). Send the bot /start first."
            ) from None
        return f"{self._chat} can be written to"

    async def _updates(self) -> str:
        """With no offset, nothing is confirmed, so nothing is lost."""
        if (webhook := await self._bot.get_webhook_info()).url:
            waiting, failure = webhook.pending_update_count, webhook.last_error_message
            _require(not (waiting and failure), f"The webhook fails: {failure}")
            return f"they go to a webhook; {waiting} are waiting"
        try:
            with FileLock(self._lock, blocking=False):
                await self._bot.do_api_request("getUpdates", {"limit": 1})
        except Timeout:
            return "not tried, since the running bot is polling for them"
        return "polling works"

    async def _menu(self) -> str:
        commands = await self._bot.get_my_commands()
        await self._bot.get_my_description()
        await self._bot.get_chat_menu_button()
        return f"it lists {len(commands)} commands" if commands else "empty until the bot has been started"

    async def _formatting(self) -> str:
        text = "😀 bold, and hidden: ask @telegram now"
        marks = [Mark(start=2, end=6, kind="bold"), Mark(start=20, end=len(text), kind="spoiler")]
        sent = await self._say(text, entities=to_entities(text, marks + muted_mentions(text, marks)))
        kept = to_marks(text, sent.entities)
        hidden = {at for mark in kept if mark.kind == "spoiler" for at in range(mark.start, mark.end)}
        _require(marks[0] in kept, "Bold text after an emoji came back out of place.")
        _require(hidden >= set(range(24, 33)), "An @name inside a spoiler was not hidden.")
        _require(all(entity.type != "mention" for entity in sent.entities), "A muted @name would notify.")
        return "it stays in place; an @name in a spoiler is hidden and notifies nobody"

    async def _long_message(self) -> str:
        await self._say("😀" + "é" * (MAX_LENGTH - 1))
        return f"{MAX_LENGTH:,} code points fit"

    async def _buttons(self) -> str:
        buttons = [Button("Chosen", selected=True), Button("Copy", kind="copy"), Button("Send", kind="send")]
        interaction = Interaction("", Place(self._chat), 0, "", Request(command=""))
        keys = keyboard(interaction, Reply("Buttons", buttons=[buttons]))
        drawn = (await self._say("Buttons", reply_markup=keys)).reply_markup
        _require(drawn and len(drawn.inline_keyboard[0]) == len(buttons), "Some were dropped.")
        return "request, copy and send buttons are drawn"

    async def _editing(self) -> str:
        sent = await self._say("Before")
        edit = partial(self._bot.edit_message_text, "After", self._chat, sent.message_id)
        await edit()
        try:
            await edit()
        except BadRequest as error:
            if "not modified" not in error.message:
                raise
        return "a message can be edited, and an edit that changes nothing is recognised"

    async def _prompt(self) -> str:
        await self._say("A prompt", reply_markup=ForceReply(selective=True))
        return "a reply can be asked for"

    async def _draft(self) -> str:
        await self._bot.send_chat_action(self._chat, ChatAction.TYPING)
        await self._bot.send_message_draft(self._chat, 1, "A draft")
        return "typing and a draft can be shown"

    async def _rich_message(self) -> str:
        text = "Bold <and> plain & more\na second line\n\n" + " ".join(["A long answer."] * 400)
        marks = [Mark(start=0, end=4, kind="bold")]
        content = {"chat_id": self._chat, "rich_message": {"html": write_rich(text, marks)}}
        sent = self._keep(await self._bot.do_api_request("sendRichMessage", content, Message))
        _require(read_rich(sent.api_kwargs.get("rich_message", {})) == (text, marks), "It came back changed.")
        return "a long one is sent, and reads back the same"

    async def _picture(self) -> str:
        self._keep(await self._bot.send_photo(self._chat, InputFile(_grey_square(), "square.png")))
        return "one can be sent"

    async def _file(self) -> str:
        data = "Snö\n".encode()
        document = self._keep(await self._bot.send_document(self._chat, InputFile(data, "snö.txt"))).document
        _require(document and await self._api.download(document.file_id) == data, "It came back changed.")
        return "one can be sent, and fetched again"

    async def _inline_mode(self) -> str:
        if not (await self._bot.get_me()).supports_inline_queries:
            return "off; /setinline in @BotFather turns it on"
        await _expired(self._bot.answer_inline_query(NO_QUERY, [article("0", "Test", Piece("Test", []))]))
        return "on; with /setinlinefeedback at 100% in @BotFather, a slow result needs no tap"

    async def _guest_mode(self) -> str:
        if not (await self._bot.get_me()).supports_guest_queries:
            return "off; the bot's settings in @BotFather turn it on"
        await _expired(self._bot.answer_guest_query(NO_QUERY, article("0", "Test", Piece("Test", []))))
        return "on"

    async def _groups(self) -> str:
        me = await self._bot.get_me()
        if not me.can_join_groups:
            return "off; /setjoingroups in @BotFather turns them on"
        if me.can_read_all_group_messages:
            return "on, with privacy mode off"
        return "on, with privacy mode: the bot sees mentions and plain messages only where it is an admin"

    async def _deleting(self) -> str:
        for message in self._sent:
            await self._bot.delete_message(self._chat, message)
        return f"{len(self._sent)} messages were deleted"

    async def _say(self, text: str, **options: Any) -> Message:
        sent = await self._bot.send_message(self._chat, text, disable_notification=True, **options)
        return self._keep(sent)

    def _keep(self, message: Message) -> Message:
        self._sent.append(message.message_id)
        return message


async def _expired(answer: Awaitable[object]) -> str:
    try:
        await answer
    except BadRequest as error:
        if "query" not in error.message.lower():
            raise
    return "Telegram accepts the form of the answer"


def _require(holds: object, problem: str) -> None:
    if not holds:
        raise UnavailableError(problem)


def _grey_square() -> bytes:
    picture = BytesIO()
    Image.new("L", (64, 64), 128).save(picture, "PNG")
    return picture.getvalue()
