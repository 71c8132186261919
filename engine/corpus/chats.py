"""What people wrote in Telegram Desktop's and WhatsApp's exports, by author.

Forwarded and service messages are left out, and so is what an app writes in place of a picture or a call.
"""

import json
import re
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser
from typing import Any

from engine.corpus.labelled import LabelledText
from engine.errors import InputError

_HEX_ESCAPE = re.compile(r"\\(?:x([0-9A-Fa-f]{2})|\\)")
"""Telegram Desktop writes control characters as `\\x0C`, which is not JSON."""
_TEXT_FIELDS = ("blocks", "items", "cells", "summary", "text", "caption")
_NOT_PROSE = ("pre", "preformatted", "code", "blockquote")
_TELEGRAM_PAGE = re.compile(r'<div class="(?:history"|message (?:default|service))')

_DATE = r"\d{1,4}\u200f?[./-]\s?\d{1,2}\u200f?[./-]\s?\d{1,4}\.?"
_WORDS = r"[^\d\n:\[\]]{0,24}?"
"""Whatever a locale writes around a time: "at", "PM", "nachm.", "in the afternoon"."""
_TIME = r"\d{1,2}(?:[:.]|\s?h\s?)\d{2}(?:(?:[:.]|\smin\s)\d{2})?"
_STAMP = rf"(?:{_DATE}{_WORDS}{_TIME}{_WORDS}|{_TIME}{_WORDS}{_DATE})"
_WHATSAPP_LINE = re.compile(
    rf"[\u200e\u200f]?(?:\[{_STAMP}\]\s|{_STAMP}\s[-–]\s)(?:(?P<author>[^:\n]{{1,80}}):\s?)?"
)
MAX_TITLE_LINES = 5
_PLACEHOLDER = re.compile(
    r"<[^<>]*>|null|(?:image|video|audio|sticker|GIF|document|Contact card) omitted|POLL:"
    r"|(?:This message was deleted|You deleted this message|Waiting for this message|Missed \w+ call)\.?"
    r"|(?:live )?location(?: shared|: \S+)|[A-Z]{3}-\d{8}-\S+ \([^()]+\)|.* \(file attached\)"
)
"""An iPhone marks these with U+200E, in any language. Android does so only in part, with angle brackets."""
_EDITED = re.compile(r"\u200e?<[^<> ]*+ [^<>]*+>$")


def telegram_json(text: str, name: str) -> Iterator[LabelledText]:
    """The export of one chat or of a whole account."""
    refusal = InputError(
        f"{name} is not a whole Telegram export. In Telegram Desktop, export the chat again as JSON."
    )
    text = _HEX_ESCAPE.sub(lambda found: f"\\u00{found[1]}" if found[1] else found[0], text)
    try:
        export = json.loads(text, object_hook=_reduced, strict=False)
        chats = [export] if "messages" in export else []
        chats += [chat for key in ("chats", "left_chats") if export.get(key) for chat in export[key]["list"]]
        messages = [message for chat in chats if chat for message in chat.get("messages", ())]
    except (ValueError, TypeError, KeyError, AttributeError):
        raise refusal from None
    found = [message for message in messages if isinstance(message, LabelledText)]
    if not chats or (messages and not found):
        raise refusal
    return (message for message in found if message.text)


def _reduced(record: dict[str, Any]) -> object:
    """A JSON object with no more than is needed of it, so that memory stays near the text's size."""
    kind = record.get("type")
    if kind in ("message", "service") or ("from" in record and "text" in record):
        own = kind != "service" and "forwarded_from" not in record
        text = _flat(record.get("text")) or _flat(record.get("rich_message")) if own else ""
        parts = str(record.get("from") or ""), text.strip()  # An app may have cut an emoji in half.
        return LabelledText(*(part.encode(errors="replace").decode() for part in parts))
    if "messages" in record or "list" in record or "chats" in record or "left_chats" in record:
        return record
    if kind in _NOT_PROSE or not record:
        return None
    lines = (
        _flat(record[field], "" if field == "text" else "\n") for field in _TEXT_FIELDS if field in record
    )
    return "\n".join(filter(None, lines))


def _flat(value: object, between: str = "") -> str:
    if isinstance(value, list):
        return between.join(_flat(each, between) for each in value)
    return value if isinstance(value, str) else ""


def is_telegram_page(text: str) -> bool:
    return "<title>Exported Data</title>" in text[:1000] and bool(_TELEGRAM_PAGE.search(text))


def telegram_page(text: str) -> list[LabelledText]:
    """One `messages.html`."""
    parser = _TelegramPage()
    parser.feed(text)
    return parser.messages


class _TelegramPage(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.messages: list[LabelledText] = []
        self._author = ""
        """A message that follows one of the same author's does not name them again."""
        self._depth = 0
        self._forwarded_at = self._reading_at = self._aside = 0
        self._reading = ""
        self._parts: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        classes = (dict(attrs).get("class") or "").split()
        if tag == "br":
            self._parts.append("\n")
        elif tag in _NOT_PROSE or (tag == "span" and self._reading == "from_name"):
            self._aside += 1
        elif tag == "div":
            self._depth += 1
            if "forwarded" in classes:
                self._forwarded_at = self._forwarded_at or self._depth
            elif classes in (["from_name"], ["text"]) and not (self._forwarded_at or self._reading):
                self._reading, self._reading_at, self._parts, self._aside = classes[0], self._depth, [], 0

    def handle_data(self, data: str) -> None:
        if self._reading and not self._aside:
            self._parts.append(data)

    def handle_endtag(self, tag: str) -> None:
        if tag in _NOT_PROSE:
            self._aside = max(self._aside - 1, 0)
        if tag != "div":
            return
        if self._reading and self._depth == self._reading_at:
            text = "".join(self._parts).strip()
            if self._reading == "from_name":
                self._author = text.partition(" via @")[0].strip()
            elif text:
                self.messages.append(LabelledText(self._author, text))
            self._reading = ""
        if self._depth == self._forwarded_at:
            self._forwarded_at = 0
        self._depth -= 1


def is_whatsapp(head: str) -> bool:
    """Whether a text begins as an export does, perhaps under a title, and most stamps name an author."""
    lines = [_WHATSAPP_LINE.match(line) for line in head.lstrip().split("\n", 200)[:200] if line.strip()]
    authored = sum(bool(found and found["author"]) for found in lines)
    if lines and lines[0]:
        return 2 * authored >= sum(map(bool, lines))
    return any(lines[: MAX_TITLE_LINES + 1]) and 2 * authored > len(lines)


def whatsapp(lines: Iterable[str]) -> Iterator[LabelledText]:
    """The text export from Android or an iPhone. A line with no date continues the message before it."""
    author = ""
    for line in lines:
        text = line.rstrip()
        if found := _WHATSAPP_LINE.match(line):
            author = " ".join((found["author"] or "").split()).strip("\u200e\u202a\u202c~ ")
            text = text[found.end() :]
            if text == "POLL:" or text.startswith("\u200ePOLL:"):
                author = ""
        text = (
            _EDITED.sub("", text).partition("\u200e")[0].strip() if "<" in text or "\u200e" in text else text
        )
        if author and text and not _PLACEHOLDER.fullmatch(" ".join(text.split())):
            yield LabelledText(author, text)
