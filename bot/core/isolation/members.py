"""How each member of a `Context` reaches a plugin's process."""

from typing import get_type_hints

from bot.contract.context import Account, Context
from bot.contract.jobs import Jobs
from bot.contract.room import Room
from bot.contract.storage import Storage

SERVICES: dict[str, type] = {
    "storage": Storage,
    "chat_storage": Storage,
    "contributions": Storage,
    "account": Account,
    "jobs": Jobs,
    "room": Room,
}
"""The members of a `Context`, besides the engine, whose methods a plugin's process calls in the bot's."""
CONTEXT_VALUES = {
    name: hint for name, hint in get_type_hints(Context).items() if name not in {"engine", "marks", *SERVICES}
}
"""The types of the members that travel with the request."""
