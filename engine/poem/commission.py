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

REQUEST, LABEL, TITLE = "Request", "Poem", "Title:"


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
    score: float = 0.0
    """The search's, in nats."""


def title_and_lines(answer: str) -> tuple[str, list[str]]:
    """A writer's poem, which may lack its title."""
    lines = [line.strip() for line in answer.splitlines() if line.strip()]
    if lines and lines[0].startswith(TITLE):
        return lines[0].removeprefix(TITLE).strip(), lines[1:]
    return "", lines


def title_of(job: Commission, offered: str, rules: Rules) -> str:
    """The one that is settled, the writer's if it is fit, or else a plain one."""
    said = words(offered)
    is_short = 0 < len(said) <= MAX_TITLE_WORDS and len(offered) <= MAX_TITLE_CHARACTERS
    if job.title or (is_short and offered.isprintable() and rules.permits(said, len(said))):
        return job.title or offered
    name = " ".join(rules.names[: 2 if rules.honorifics else 1])
    return f"For {name}" if name and job.brief.is_personal else job.brief.title
