"""Aliases: the everyday names by which people look for the built-in commands."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from pydantic import JsonValue

from bot.contract.reply import Mark
from bot.contract.request import Request
from bot.contract.spec import CommandSpec
from bot.core.chat.syntax import parse
from bot.core.registry import Registry

START, HELP, CANCEL = "start", "help", "cancel"
MIN_TRANSCRIPT_WORDS = 12

_RUN_TOGETHER = re.compile(r"(?<![^\s#])[A-Za-z]{22,}|^#\w{8,}$|^[A-Za-z]{14,}$")
_SENTENCE_END = re.compile(r"[.!?…。](?:\W*$|\W*\s)")


@dataclass(frozen=True, slots=True)
class Shortcut:
    """A command with some of its options set."""

    command: str
    options: dict[str, JsonValue] = field(default_factory=dict)

    def spec(self, registry: Registry) -> CommandSpec | None:
        """None unless the command is there, with these options."""
        spec = registry[self.command].spec if self.command in registry else None
        return spec if spec and self.options.keys() <= spec.options.keys() else None

    def apply(self, request: Request) -> Request:
        """Options that the user typed come first."""
        return request.model_copy(update={"command": self.command, "options": self.options | request.options})


REWORD = Shortcut("spin")
CORRECT = Shortcut("spin", {"mode": "correct"})
SHORTEN = Shortcut("spin", {"mode": "shorter"})
SIMPLIFY = Shortcut("spin", {"mode": "simple"})
FORMALISE = Shortcut("spin", {"mode": "formal"})
PUNCTUATE = Shortcut("segment", {"sentences": True})
SPACE = Shortcut("segment")

ALIASES = {
    **dict.fromkeys(("rephrase", "paraphrase", "reword", "rewrite"), REWORD),
    **dict.fromkeys(("fix", "correct", "proofread", "grammar"), CORRECT),
    "shorten": SHORTEN,
    "simplify": SIMPLIFY,
    "formal": FORMALISE,
    "punctuate": PUNCTUATE,
    **{form: Shortcut("poem", {"form": form}) for form in ("haiku", "limerick", "sonnet")},
}


def resolve(name: str, registry: Registry, text: str = "") -> Shortcut | None:
    """What `/name text` stands for. A command that has the name comes before any alias."""
    if name in registry:
        return Shortcut(name)
    preset = ALIASES.get(name)
    if name == "fix":  # It means whatever the text most needs.
        preset = SPACE if lacks_spaces(text) else PUNCTUATE if lacks_stops(text) else CORRECT
    return preset if preset and preset.spec(registry) else None


def request_for(
    name: str, typed: str, registry: Registry, marks: Sequence[Mark] = (), replied: str = ""
) -> Request | None:
    """What `/name typed` asks, perhaps in reply to a text; None if no command goes by that name."""
    preset = resolve(name, registry, typed.strip() or replied)
    if name == HELP and (topic := resolve(typed.strip().removeprefix("/").lower(), registry)):
        typed = topic.command
    return preset.apply(parse(spec, typed, marks)) if preset and (spec := preset.spec(registry)) else None


def command_in(line: str, registry: Registry) -> Request | None:
    """The request in a line that opens with `/name`."""
    found = re.match(r"/(\S+)", line)
    return request_for(found[1].lower(), line[found.end() :], registry) if found else None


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
