"""A reply's buttons as an inline keyboard."""

from collections.abc import Mapping, Sequence
from urllib.parse import quote

from telegram import CopyTextButton, InlineKeyboardButton, InlineKeyboardMarkup
from telegram.constants import InlineKeyboardButtonLimit, InlineKeyboardMarkupLimit

from bot.contract.reply import Button, Reply
from bot.core.chat.display import MORE, at_first
from bot.fronts.telegram.interaction import Interaction

MAX_IN_ROW = int(InlineKeyboardMarkupLimit.BUTTONS_PER_ROW)
MAX_BUTTONS = int(InlineKeyboardMarkupLimit.TOTAL_BUTTON_NUMBER)
MORE_INDEX = MAX_BUTTONS
"""The number of the More button, which no other can have."""
MAX_LABEL = 64
MAX_COPY = int(InlineKeyboardButtonLimit.MAX_COPY_TEXT)
MAX_SHARE_LINK = 2000
SHARE_LINK = "https://t.me/share/url?url="
"""An app asks for a chat, and puts the text in its message box. This needs no inline mode."""


def requests_in(rows: Sequence[Sequence[Button]]) -> list[Button]:
    """The buttons that come back to the bot when pressed, in the order that `keyboard` numbers them."""
    return [button for row in rows for button in row if button.kind == "request"][:MAX_BUTTONS]


def with_copy(reply: Reply) -> Reply:
    """The reply with a Copy button, if it is a finished result, short enough, and has none."""
    has_one = any(button.kind == "copy" for row in reply.buttons for button in row)
    if has_one or reply.follow_up or reply.gist or reply.files or len(reply.text) > MAX_COPY:
        return reply
    return reply.model_copy(update={"buttons": [*reply.buttons, [Button("Copy", kind="copy")]]})


def one_row(data: Mapping[str, str]) -> InlineKeyboardMarkup:
    """Buttons that belong to no interaction, from each one's label and data."""
    return InlineKeyboardMarkup.from_row(
        [InlineKeyboardButton(label, callback_data=data[label]) for label in data]
    )


def under_more(reply: Reply) -> list[list[Button]]:
    """All the buttons, each with its text, if some of them wait under More."""
    if not any(button.more for row in reply.buttons for button in row):
        return []
    text = reply.text[: MAX_SHARE_LINK + 1]
    return [
        [one if one.kind == "request" or one.text else one.model_copy(update={"text": text}) for one in row]
        for row in reply.buttons
    ]


def keyboard(interaction: Interaction, reply: Reply, *, whole: bool = False) -> InlineKeyboardMarkup | None:
    """A button whose text is more than Telegram can copy or share is left out."""
    numbers = {id(button): number for number, button in enumerate(requests_in(reply.buttons))}
    room, rows, shown = MAX_BUTTONS, [], reply.buttons if whole else at_first(reply.buttons)
    for row in shown:
        drawn = (
            _request_key(button, interaction.button_id(numbers.get(id(button), MORE_INDEX)))
            if button.kind == "request"
            else _text_key(button, reply.text if button.text is None else button.text)
            for button in row
        )
        keys = [key for key in drawn if key][:room]
        room -= len(keys)
        rows += [keys[start : start + MAX_IN_ROW] for start in range(0, len(keys), MAX_IN_ROW)]
    if sum(map(len, shown)) < sum(map(len, reply.buttons)):
        rows.append([InlineKeyboardButton(MORE, callback_data=interaction.button_id(MORE_INDEX))])
    return InlineKeyboardMarkup(rows) if rows else None


def _request_key(button: Button, data: str) -> InlineKeyboardButton:
    if button.selected:
        return InlineKeyboardButton(f"✓ {_label(button)}", callback_data=data, style="primary")
    return InlineKeyboardButton(_label(button), callback_data=data)


def _text_key(button: Button, text: str) -> InlineKeyboardButton | None:
    if not text.strip():
        return None
    if button.kind == "copy":
        fits = len(text) <= MAX_COPY
        return InlineKeyboardButton(_label(button), copy_text=CopyTextButton(text)) if fits else None
    link = SHARE_LINK + quote(text, safe="")
    return InlineKeyboardButton(_label(button), url=link) if len(link) <= MAX_SHARE_LINK else None


def _label(button: Button) -> str:
    return button.label.strip()[:MAX_LABEL] or "…"
