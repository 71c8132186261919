"""The Telegram front.

front        starts and stops the rest; takes updates by polling or webhook
services     what all the parts share
client/      calls to the Bot API
inbound/     from an update to a request
outbound/    from a reply to messages
elsewhere/   inline and guest mode
unasked/     listeners and stored jobs
owner/       the owner's commands, and approval
profile      the description and menus
probe        what `frostline doctor --telegram` tries
incoming     an update as the front reads it
interaction  a request and the messages that answered it, as stored
entities     marks to and from Telegram's entities
rich_text    marks to and from rich messages
tasks        background tasks
"""

from bot.fronts.telegram.client.api import check_token
from bot.fronts.telegram.front import TelegramFront, run_telegram

__all__ = ["TelegramFront", "check_token", "run_telegram"]
