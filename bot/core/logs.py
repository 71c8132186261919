"""Logs that hold no secret and no user's text."""

import json
import logging
import re
import sys
import traceback
from datetime import UTC, datetime

from bot.core.config import Config, telegram_token
from engine.rpc.calls import RemoteError

_SECRETS = re.compile(
    r"\d{5,}(?::|%3A)[\w-]{20,}"  # a bot token, whoever's it is
    r"|(?<=://)[^/@\s]*:[^/@\s]+(?=@)"  # a password in a URL
)
_FRAME_OR_WORD = re.compile(
    r'^(?P<indent>[ |]*)File ".*", line \d+.*(?:\n(?P=indent)  .*)*'  # a frame, with its source
    r"|^Traceback \(.*|\\[nrt]"  # what is ours, and an escape that `repr` glued to a word
    r"|(?P<word>\w+)",
    re.MULTILINE,
)
_MIN_FRAGMENT_LENGTH = 4
_VERBOSE_LOGGERS = ("httpx", "httpcore", "httpx2", "httpcore2", "telegram", "aiosqlite", "mcp", "numba")
"""Libraries whose lesser messages quote requests, rows or addresses."""


def redact(text: str) -> str:
    if token := telegram_token():
        text = text.replace(token, "[secret]")
    return _SECRETS.sub("[secret]", text)


def traceback_without(private: str, error: BaseException) -> str:
    """The traceback, with the words of `private`, whole or cut short, blanked in the exceptions' messages."""
    words = set(re.findall(r"\w+", private.casefold()))
    joined = " ".join(words)

    def blank(found: re.Match[str]) -> str:
        word = (found["word"] or "").casefold()
        return "…" if word in words or (len(word) >= _MIN_FRAGMENT_LENGTH and word in joined) else found[0]

    # For a crash in another process, this one's frames only show it waiting.
    report = str(error) if isinstance(error, RemoteError) else "".join(traceback.format_exception(error))
    return _FRAME_OR_WORD.sub(blank, report.strip())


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
    for name in _VERBOSE_LOGGERS:
        logging.getLogger(name).setLevel(logging.WARNING)
    sys.excepthook = lambda kind, error, trace: logging.critical("Crashed", exc_info=(kind, error, trace))
