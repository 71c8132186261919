"""The Telegram front.

An update is stored by `intake`, waits its turn in `lanes`, becomes a request in `chats`, is run by
`answering`, and is drawn by `layout` and `drawing` through `api`.
"""

from bot.fronts.telegram.api import check_token
from bot.fronts.telegram.front import TelegramFront, run_telegram

__all__ = ["TelegramFront", "check_token", "run_telegram"]
