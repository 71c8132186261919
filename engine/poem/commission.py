"""What is settled before a poem is written, whoever writes it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from engine.english.pronunciation import Pronunciations
from engine.poem.bank import Bank
from engine.poem.brief import MAX_TITLE_CHARACTERS, MAX_TITLE_WORDS, Brief
from engine.poem.forms import Stanza
from engine.poem.rules import Rules
from engine.poem.source import VerseSource, words
from engine.resources import Resources

TITLE = "Title:"


@dataclass(frozen=True, slots=True)
class Commission:
    brief: Brief
    form: str
    """The form of the bank's examples."""
    plan: Sequence[Stanza]
    source: VerseSource
    seed: int
    title: str = ""
    """Empty leaves it to the writer."""
    given: Mapping[int, str] = field(default_factory=dict)
    """Lines to keep word for word, by their number from 0."""
    spurned: Sequence[str] = ()
    """Lines not to write again."""
    stop: int | None = None
    """How many of the plan's lines are wanted, if not all."""

    @property
    def length(self) -> int:
        return self.stop or sum(map(len, self.plan))

    def rules(self, resources: Resources) -> Rules:
        guards = [self.source.runs, resources.get(Bank).runs]
        return Rules(self.brief, self.plan, resources.get(Pronunciations), guards)


class Written(NamedTuple):
    """The poem so far."""

    title: str
    lines: Sequence[str]
    others: Sequence["Written"] = ()
    """The runners-up, best first."""
    note: str = ""


def title_and_lines(answer: str) -> tuple[str, list[str]]:
    """A writer's poem, which may lack its title."""
    lines = [line.strip() for line in answer.splitlines() if line.strip()]
    if lines and lines[0].startswith(TITLE):
        return lines[0].removeprefix(TITLE).strip(), lines[1:]
    return "", lines


def is_fit_title(title: str, rules: Rules) -> bool:
    said = words(title)
    short = 0 < len(said) <= MAX_TITLE_WORDS and len(title) <= MAX_TITLE_CHARACTERS
    return short and title.isprintable() and rules.permits(said, len(said))


def plain_title(brief: Brief, rules: Rules) -> str:
    name = " ".join(rules.names[: 2 if rules.honorifics else 1])
    return f"For {name}" if name and brief.is_personal else brief.title
