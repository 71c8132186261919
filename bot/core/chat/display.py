"""How a chat shows an error, and a reply with more buttons than fit."""

import logging
import re
from collections.abc import Sequence
from itertools import accumulate

from bot.contract.reply import Button, Mark, Reply
from bot.core.config import Config
from engine import FrostlineError

log = logging.getLogger(__name__)

MAX_BESIDE_MORE = 5
MORE = "More…"
NOT_SET_UP = "This bot is not set up for that."

_KEYS = [
    f"{name}.{key}"
    for name, section in Config.model_fields.items()
    for key in getattr(section.annotation, "model_fields", ())
]
_SETTING = re.compile(
    rf"in config\.yaml|FROSTLINE_|`(?:frostline |\w+_dir`|{'|'.join(map(re.escape, _KEYS))})"
)


def error_reply(error: FrostlineError) -> Reply:
    """What its message puts in backticks is marked as code. Advice for the operator goes to the log."""
    if _SETTING.search(message := str(error)):
        log.warning("%s", message)
        message = f"{for_users(message) or NOT_SET_UP} The operator's log has the details."
    pieces = re.split(r"`([^`\n]+)`", message)
    ends = list(accumulate(map(len, pieces)))
    marks = [
        Mark(start=start, end=end, kind="code") for start, end in zip(ends[::2], ends[1::2], strict=False)
    ]
    return Reply("".join(pieces), marks=marks)


def for_users(message: str) -> str:
    """Without the sentences that name a setting, which only the operator could change."""
    return "".join(part for part in re.split(r"(?<=[.?!]\s)", message) if not _SETTING.search(part)).strip()


def at_first(rows: Sequence[Sequence[Button]]) -> list[list[Button]]:
    """The buttons that are shown until More is pressed: all of them, if none asks to go under it."""
    buttons = [button for row in rows for button in row]
    shown = [id(button) for button in buttons if not button.more]
    shown = shown if len(shown) == len(buttons) else shown[:MAX_BESIDE_MORE]
    return [kept for row in rows if (kept := [button for button in row if id(button) in shown])]
