"""A finished poem."""

from dataclasses import dataclass, field

from engine.poem.forms import DEFAULT_FORM


@dataclass(frozen=True, slots=True)
class Poem:
    title: str
    lines: list[str]
    """An empty string stands between stanzas."""
    seed: int
    """Gives this poem again, with the same topic and options."""
    note: str = ""
    form: str = DEFAULT_FORM
    alternatives: list["Poem"] = field(default_factory=list)
    """Other whole poems for the same request."""
    lead: int = 0
    """The one to show first: 0 for this poem, or an alternative's number from 1."""
    choices: list[str] = field(default_factory=list)
    choices_for: int = 0
    """Other wordings of a line, and that line's number from 1."""

    @property
    def text(self) -> str:
        return "\n".join([self.title, "", *self.lines] if self.title else self.lines)
