"""The built-in commands under the everyday names by which people look for them, and the menu of those."""

from dataclasses import dataclass, field

from pydantic import JsonValue

from bot.plugin import CommandSpec
from engine import Abilities

MENU = ("fix", "reword", "translate", "poem", "predict", "segment", "help")


@dataclass(frozen=True, slots=True)
class Task:
    """A command with some of its options set."""

    command: str
    options: dict[str, JsonValue] = field(default_factory=dict)
    summary: str = ""
    examples: tuple[str, ...] = ()
    help_options: tuple[str, ...] = ()
    needs_writer: bool = False

    def is_possible(self, spec: CommandSpec, abilities: Abilities) -> bool:
        """Whether this machine can do it."""
        needs = "writer" if self.needs_writer else spec.needs
        return not needs or bool(getattr(abilities, needs))


def _mode(mode: str, summary: str, *examples: str) -> Task:
    return Task("spin", {"mode": mode}, summary, examples, ("keep",), needs_writer=mode != "correct")


TASKS = {
    "fix": _mode(
        "correct",
        "Correct spelling and grammar, and leave the rest as you wrote it.",
        "She dont know were the meeting is.",
        "I am working here since three years.",
    ),
    "reword": Task(
        "spin",
        summary="Say the same in other words.",
        examples=("The firm began a difficult search for a new boss.", "keep=budget We must cut the budget."),
        help_options=("keep", "rate", "variants"),
    ),
    "formal": _mode(
        "formal", "Make a text polite and professional.", "cant make it tmrw", "Send me the report now."
    ),
    "casual": _mode(
        "casual",
        "Make a text relaxed and friendly.",
        "I would be delighted to attend.",
        "Kindly return my book at your convenience.",
    ),
    "shorten": _mode(
        "shorter",
        "Say it in fewer words.",
        "I am writing to let you know that the parcel has now arrived.",
        "Due to the fact that it rained, we made the decision to stay in.",
    ),
    "simplify": _mode(
        "simple",
        "Put a text in plain words.",
        "Payment must be remitted prior to commencement.",
        "Residents are requested to refrain from obstructing the exits.",
    ),
    "punctuate": Task(
        "segment",
        {"sentences": True},
        "Add stops and capitals to dictation or a transcript.",
        ("we missed the train so we took a taxi did you get home", "hi its dave call me back"),
    ),
    **{
        form: Task("poem", {"form": form}, f"Write a {form}.", ("the first snow", "for Maya, who is leaving"))
        for form in ("haiku", "limerick", "sonnet")
    },
}
SYNONYMS = {
    **dict.fromkeys(("rephrase", "paraphrase", "rewrite"), "reword"),
    **dict.fromkeys(("correct", "proofread", "grammar"), "fix"),
}
"""Further names, which no list shows."""


def task_named(name: str, specs: dict[str, CommandSpec]) -> Task | None:
    """A command that has the name comes before any everyday name."""
    if spec := specs.get(name):
        shown = tuple(spec.options) if spec.help_options is None else spec.help_options
        return Task(name, {}, spec.summary, tuple(filter(None, spec.examples)), shown)
    return TASKS.get(SYNONYMS.get(name, name))


def possible_tasks(specs: list[CommandSpec], abilities: Abilities) -> dict[str, Task]:
    """By name, all that this machine can do: the menu, the other everyday names, and then the rest."""
    by_name = {spec.name: spec for spec in specs}
    return {
        name: task
        for name in (*MENU, *TASKS, *by_name)
        if (task := task_named(name, by_name)) and task.is_possible(by_name[task.command], abilities)
    }
