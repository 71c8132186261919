"""What this machine can do, so that nothing else is offered."""

from dataclasses import dataclass

from engine.models.writer.choice import choose_writer
from engine.resources import Resources


@dataclass(frozen=True, slots=True)
class Abilities:
    writer: bool
    """Whether sentences can be rewritten, translated or changed as asked, and free verse written."""


def abilities(resources: Resources) -> Abilities:
    """What can be asked for at the moment. Nothing is fetched or loaded."""
    return Abilities(writer=not why_no_writer(resources))


def why_no_writer(resources: Resources) -> str:
    """Empty if there is one."""
    if not resources.settings.models.judge:
        return "`models.judge` is none, so nothing could check its work"
    choice = choose_writer(resources)
    return "" if choice.name else choice.reason
