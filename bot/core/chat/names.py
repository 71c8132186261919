"""Aliases: the everyday names by which people look for the built-in commands."""

import asyncio
import re
from collections.abc import Sequence

from bot.contract.reply import Mark
from bot.contract.request import Request
from bot.contract.spec import CommandSpec
from bot.core.chat.syntax import parse
from bot.core.registry import Registry
from bot.plugins._tasks import MENU, SYNONYMS, possible_tasks
from bot.plugins._tasks import TASKS as TASKS
from bot.plugins._tasks import Task as Task
from engine import Abilities, Engine, FrostlineError

START, HELP, CANCEL, FIX = "start", "help", "cancel", "fix"
MIN_TRANSCRIPT_WORDS = 12
MAX_RUN_ON_WORDS = 60
"""A writer puts the stops into so short a text as it corrects it."""

_RUN_TOGETHER = re.compile(r"(?<![^\s#])[A-Za-z]{22,}|^#\w{8,}$|^[A-Za-z]{14,}$")
_SENTENCE_END = re.compile(r"[.!?…。](?:\W*$|\W*\s)")

SPACE = Task("segment")
REPLY = Task("predict", {"reply": True})
BY_MODE = {"standard": "reword"} | {
    str(task.options["mode"]): name for name, task in TASKS.items() if "mode" in task.options
}


def resolve(name: str, registry: Registry | None, text: str = "", has_writer: bool = False) -> Task | None:
    """What `/name text` stands for. A command that has the name in the registry comes before any alias."""
    if registry and name in registry:
        return Task(name)
    if name == FIX and lacks_spaces(text):  # It means what the text most needs.
        return SPACE
    if name == FIX and lacks_stops(text) and not (has_writer and len(text.split()) <= MAX_RUN_ON_WORDS):
        return TASKS["punctuate"]
    return TASKS.get(SYNONYMS.get(name, name))


def spec_of(task: Task | None, registry: Registry, abilities: Abilities | None = None) -> CommandSpec | None:
    """None unless the command is there with these options and, given `abilities`, this machine can do it."""
    if not (task and (spec := registry.spec(task.command))):
        return None
    is_possible = not abilities or task.is_possible(spec, abilities)
    return spec if is_possible and task.options.keys() <= spec.options.keys() else None


def apply(task: Task, request: Request) -> Request:
    """Options that the user typed come first."""
    return request.model_copy(update={"command": task.command, "options": task.options | request.options})


async def abilities_of(engine: Engine) -> Abilities:
    """An engine on other machines may not answer, and can then do nothing extra."""
    try:
        return await asyncio.to_thread(engine.abilities)
    except FrostlineError:
        return Abilities(writer=False)


async def can_fix_stops(name: str, engine: Engine) -> bool:
    """`resolve`'s `has_writer`. No other name needs it, and an engine on other machines is slow to ask."""
    return name.lower() == FIX and (await abilities_of(engine)).writer


def menu(registry: Registry, abilities: Abilities, *, private: bool) -> dict[str, str]:
    """Summaries by name: the few tasks that most people come for, and the operator's own plugins."""
    return {
        name: task.summary
        for name, task in possible_tasks(registry.specs(), abilities).items()
        if (spec := spec_of(task, registry))
        and (name in MENU or spec.plugin not in registry.built_in)
        and (private or not spec.private)
    }


def request_for(
    name: str,
    typed: str,
    registry: Registry,
    marks: Sequence[Mark] = (),
    replied: str = "",
    has_writer: bool = False,
) -> Request | None:
    """What `/name typed` asks, perhaps in reply to a text; None if no command goes by that name."""
    task = resolve(name, registry, typed.strip() or replied, has_writer)
    return apply(task, parse(spec, typed, marks)) if task and (spec := spec_of(task, registry)) else None


def command_in(line: str, registry: Registry, has_writer: bool = False) -> Request | None:
    """The request in a line that opens with `/name`."""
    found = re.match(r"/(\S+)", line)
    return (
        request_for(found[1].lower(), line[found.end() :], registry, has_writer=has_writer) if found else None
    )


def lacks_spaces(text: str) -> bool:
    return bool(_RUN_TOGETHER.search(text.strip()))


def lacks_stops(text: str) -> bool:
    """Whether it reads like a transcript: long, in lines that are not verse, and with hardly a stop."""
    words = len(text.split())
    stops = len(_SENTENCE_END.findall(text)) + text.count(",")
    return words >= MIN_TRANSCRIPT_WORDS and stops <= words // 60 and not is_verse(text)


def is_verse(text: str) -> bool:
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    capitals = sum(line[0].isupper() for line in lines)
    return 3 <= len(lines) <= 40 and max(map(len, lines)) <= 60 and capitals > len(lines) * 0.7
