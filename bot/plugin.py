"""All that a plugin imports.

from bot.plugin import Reply, command

@command(examples={"hello": "HELLO!"})
def shout(text: str, times: int = 1) -> Reply:
    "Say it louder."
    return Reply(text.upper() + "!" * times)
"""

from pydantic import Field

from bot.contract.command import command, listen
from bot.contract.context import Context, HistoryEntry, PluginSettings, RepliedMessage
from bot.contract.jobs import Job
from bot.contract.reply import Action, Button, Mark, Reply
from bot.contract.spec import CommandSpec
from engine import File, InputError
from engine.work import loading

__all__ = [
    "Action",
    "Button",
    "CommandSpec",
    "Context",
    "Field",
    "File",
    "HistoryEntry",
    "InputError",
    "Job",
    "Mark",
    "PluginSettings",
    "RepliedMessage",
    "Reply",
    "command",
    "listen",
    "loading",
]
