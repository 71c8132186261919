"""A command as fronts know it: plain data, since its code may live in another process."""

from dataclasses import dataclass, field
from typing import Any, Literal

DEFAULT_DEADLINE = 30.0

TEXT_FILES = (".txt", ".text", ".md", "")

Schema = dict[str, Any]
Shortcuts = dict[str, dict[str, Any]]
"""Options, by the label of the button that sets them."""

Category = Literal["writing", "chat", "settings", "about"]
"""Where menus list a command: it works on text, goes on over time, changes settings, or tells of the bot."""
Ability = Literal["writer"]
"""What only some machines have: a field of `Engine.abilities()`."""


def title(name: str) -> str:
    """A command's or a listener's name, as a message gives it."""
    return f"listener {name}" if "." in name else f"/{name}"


@dataclass(frozen=True, slots=True)
class Declaration:
    """The arguments of `@command`, which explains them."""

    name: str
    examples: dict[str, str | None]
    prompt: str
    files: tuple[str, ...]
    deadline: float
    long_text: bool
    private: bool
    history: bool
    inline: bool
    destructive: bool
    category: Category
    example_patterns: dict[str, str]
    """The regular expressions among the `examples`, which have None in their place."""
    patterns: tuple[str, ...] = field(default=(), kw_only=True)
    """What a listener listens for. A command has none."""
    shortcuts: Shortcuts = field(default_factory=dict, kw_only=True)
    phrases: tuple[str, ...] = field(default=(), kw_only=True)
    help_options: tuple[str, ...] | None = field(default=None, kw_only=True)
    needs: Ability | None = field(default=None, kw_only=True)


@dataclass(frozen=True, slots=True)
class CommandSpec(Declaration):
    """What was declared, and what the function itself tells."""

    plugin: str
    summary: str
    """The docstring's first line."""
    description: str
    """The rest of the docstring."""
    text: Literal["required", "optional", "none"]
    request_schema: Schema
    """JSON Schema of the request: `text`, `file` and the options."""

    @property
    def works_on_text(self) -> bool:
        """As opposed to a command whose text is a word, such as a style's name."""
        return self.category == "writing" and self.text != "none" and (self.long_text or not self.files)

    @property
    def endings(self) -> tuple[str, ...]:
        """The kinds of file that it takes: its own, or else plain text in place of `text`."""
        if ".jpeg" in self.files and ".jpg" not in self.files:  # A chat's photos have the shorter ending.
            return (*self.files, ".jpg")
        return self.files or (TEXT_FILES if self.text != "none" else ())

    @property
    def options(self) -> dict[str, Schema]:
        """Each option's JSON Schema, by name."""
        properties: dict[str, Schema] = self.request_schema["properties"]
        return {name: schema for name, schema in properties.items() if name not in ("text", "file")}

    def forms(self, option: str) -> list[Schema]:
        """The schemas that an option's value may match, besides null."""
        schema, shared = self.options[option], self.request_schema.get("$defs", {})
        forms = [form for form in schema.get("anyOf", [schema]) if form.get("type") != "null"]
        return [shared[form["$ref"].rpartition("/")[2]] if "$ref" in form else form for form in forms]

    def types(self, option: str) -> set[str]:
        """The JSON types that an option takes."""
        return {form.get("type", "string") for form in self.forms(option)}

    def choices(self, option: str) -> list[str]:
        """The values that an option takes, if they can be listed."""
        return [str(value) for form in self.forms(option) for value in form.get("enum", ())]
