"""What the Bot API checks in a request."""

import re
from html.parser import HTMLParser
from urllib.parse import urlsplit

ENTITY_TYPES = {
    *("bold", "italic", "underline", "strikethrough", "spoiler", "code", "pre"),
    *("blockquote", "expandable_blockquote", "text_link"),
}

RICH_TAGS = {
    "p": "paragraph",
    "b": "bold",
    "i": "italic",
    "u": "underline",
    "s": "strikethrough",
    "tg-spoiler": "spoiler",
    "code": "code",
    "a": "url",
}


class RefusedError(Exception):
    def __init__(self, status, description, **parameters):
        super().__init__(description)
        self.status, self.parameters = status, parameters


def require(condition, problem):
    if not condition:
        raise RefusedError(400, f"Bad Request: {problem}")


def units(text):
    return len(text.encode("utf-16-le")) // 2


def covered(text, entity):
    """The part of the text that an entity covers. Raises if that cuts a surrogate pair."""
    start, end = entity["offset"], entity["offset"] + entity["length"]
    return text.encode("utf-16-le")[2 * start : 2 * end].decode("utf-16-le")


def content(text, entities=()):
    """A message's text and entities as Telegram keeps them: entities past the hundredth vanish."""
    require(text.strip(), "message text is empty")
    require(len(text) <= 4096 and len(text.encode()) <= 32_768, "message is too long")
    for entity in entities:
        require(entity["type"] in ENTITY_TYPES, "can't parse MessageEntity: unsupported type specified")
        end = entity["offset"] + entity["length"]
        require(0 <= entity["offset"] < end <= units(text), "entity ends after the end of the text")
        try:
            covered(text, entity)
        except UnicodeDecodeError:
            require(False, "entity begins or ends in a middle of a UTF-16 symbol")
        if entity["type"] == "text_link":
            require("." in urlsplit(entity["url"]).netloc, "entity URL is invalid: wrong HTTP URL")
    require(sum(len(entity.get("url", "")) for entity in entities) < 9500, "ENTITIES_TOO_LONG")
    kept = [piece for entity in entities for piece in _outside_code(entity, entities)][:100]
    return {"text": text} | ({"entities": kept} if kept else {})


def _outside_code(entity, entities):
    """Code can have no other formatting, so Telegram cuts it out of a spoiler, say."""
    if entity["type"] not in ("bold", "italic", "underline", "strikethrough", "spoiler"):
        return [entity]
    start, end, pieces = entity["offset"], entity["offset"] + entity["length"], []
    codes = sorted((one["offset"], one["length"]) for one in entities if one["type"] in ("code", "pre"))
    for offset, length in [*codes, (end, 0)]:
        if start < min(offset, end):
            pieces.append(entity | {"offset": start, "length": min(offset, end) - start})
        start = max(start, offset + length)
    return pieces


class _RichHtml(HTMLParser):
    """The tags that the bot uses, read into blocks. As in a browser, white space collapses."""

    def __init__(self):
        super().__init__()
        self.open, self.length = [{"type": None, "text": []}], 0

    def handle_starttag(self, tag, attrs):
        if tag == "br":
            self.open[-1]["text"].append("\n")
            return
        require(tag in RICH_TAGS and (tag == "p") == (len(self.open) == 1), f"unexpected tag <{tag}>")
        node = {"type": RICH_TAGS[tag], "text": []} | ({"url": dict(attrs)["href"]} if tag == "a" else {})
        self.open[-1]["text"].append(node)
        self.open.append(node)

    def handle_endtag(self, tag):
        require(self.open.pop()["type"] == RICH_TAGS.get(tag), f"unmatched end tag </{tag}>")

    def handle_data(self, data):
        self.length += len(data)
        self.open[-1]["text"].append(re.sub(r"[ \t\r\n]+", " ", data))


def rich_content(rich_message):
    require(len(rich_message.keys() & {"html", "markdown"}) == 1, "rich message must have one format")
    parser = _RichHtml()
    parser.feed(rich_message["html"])
    require(len(parser.open) == 1, "can't find end tag")
    blocks = parser.open[0]["text"]
    require(0 < parser.length <= 32_768 and len(blocks) <= 500, "RICH_MESSAGE_TOO_LONG")
    return {"rich_message": {"blocks": blocks}}


def markup(reply_markup):
    """The part of a `reply_markup` that comes back in the message."""
    if not reply_markup or reply_markup.get("force_reply"):
        return {}
    rows = reply_markup["inline_keyboard"]
    require(sum(map(len, rows)) <= 100 and all(len(row) <= 8 for row in rows), "reply markup is too long")
    for button in (button for row in rows for button in row):
        require(button["text"].strip(), "can't parse inline keyboard button: text is empty")
        require(
            len(button.keys() - {"text", "style"}) == 1, "text buttons are unallowed in the inline keyboard"
        )
        require(1 <= len(button.get("callback_data", "-").encode()) <= 64, "BUTTON_DATA_INVALID")
        if "copy_text" in button:
            require(1 <= len(button["copy_text"]["text"]) <= 256, "BUTTON_COPY_TEXT_INVALID")
        if "url" in button:
            require(re.fullmatch(r"https?://[!-~]{1,2040}", button["url"]), "BUTTON_URL_INVALID")
        require(button.get("style") in (None, "primary", "success", "danger"), "invalid button style")
    return {"reply_markup": reply_markup}


def menu(commands):
    require(len(commands) <= 100, "BOT_COMMANDS_TOO_MUCH")
    for command in commands:
        require(re.fullmatch("[a-z0-9_]{1,32}", command["command"]), "BOT_COMMAND_INVALID")
        require(1 <= len(command["description"]) <= 256, "BOT_COMMAND_DESCRIPTION_INVALID")
    return {command["command"]: command["description"] for command in commands}


def inline_results(results):
    require(len(results) <= 50, "RESULTS_TOO_MUCH")
    require(len({result["id"] for result in results}) == len(results), "RESULT_ID_DUPLICATE")
    for result in results:
        require(1 <= len(result["id"].encode()) <= 64, "RESULT_ID_INVALID")
        require(result["title"].strip(), "ARTICLE_TITLE_EMPTY")
        message = result["input_message_content"]
        content(message["message_text"], message.get("entities", ()))
        markup(result.get("reply_markup"))


def photo(data):
    require(data.startswith(b"\x89PNG") and len(data) <= 10 * 2**20, "IMAGE_PROCESS_FAILED")
