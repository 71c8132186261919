"""Logs that hold no secret and no user's text."""

import json
import logging
import re
import sys
import traceback
from datetime import UTC, datetime

from bot.core.config import Config, telegram_token

_SECRETS = re.compile(
    r"\d{5,}(?::|%3A)[\w-]{20,}"  # a bot token, whoever's it is
    r"|(?<=://)[^/@\s]*:[^/@\s]+(?=@)"  # a password in a URL
)
_WORD = re.compile(r"\w+")
_TALKATIVE = (
    "httpx",
    "httpcore",
    "httpx2",
    "httpcore2",
    "telegram",
    "aiosqlite",
    "mcp",
    "numba",
    "watchfiles",
)
"""Libraries whose lesser messages quote requests, rows or addresses."""


def redact(text: str) -> str:
    if token := telegram_token():
        text = text.replace(token, "[secret]")
    return _SECRETS.sub("[secret]", text)


def traceback_without(private: str, error: BaseException) -> str:
    """The traceback, with every word of `private` blanked in the exceptions' messages."""
    words = set(_WORD.findall(private.casefold()))

    def blank(line: str) -> str:
        if line.startswith(("  ", "Traceback (")):
            return line
        return _WORD.sub(lambda word: "…" if word[0].casefold() in words else word[0], line)

    return "\n".join(map(blank, "".join(traceback.format_exception(error)).splitlines()))


class _Text(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return redact(f"{record.levelname.lower()}: {super().format(record)}")


class _Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": redact(super().format(record)),
        }
        return json.dumps(entry | getattr(record, "fields", {}), ensure_ascii=False)


def configure_logging(config: Config, *, service: bool) -> None:
    """Log to standard error. A run that is not a `service` is read by a person, so it says less, in text.

    Pass numbers and names for the JSON form as `extra={"fields": {...}}`.
    """
    level, form = config.logging.level, config.logging.format
    as_json = form == "json" or (form == "auto" and service and not sys.stderr.isatty())
    handler = logging.StreamHandler()
    handler.setFormatter(_Json() if as_json else _Text())
    logging.basicConfig(
        level="WARNING" if level == "info" and not service else level.upper(), handlers=[handler], force=True
    )
    for name in _TALKATIVE:
        logging.getLogger(name).setLevel(logging.WARNING)
    sys.excepthook = lambda kind, error, trace: logging.critical("Crashed", exc_info=(kind, error, trace))
