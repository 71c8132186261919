"""A reply is data: each front draws it in its own way."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue

from engine import File

MarkKind = Literal[
    "bold", "italic", "underline", "strikethrough", "spoiler", "code", "pre", "quote", "link", "changed"
]


class Data(BaseModel):
    model_config = ConfigDict(defer_build=True)


class Mark(Data):
    """A formatted span of text, in code points."""

    start: int
    end: int
    kind: MarkKind
    value: str = ""
    """A link's address, a `pre` block's language, or the words that a `changed` span replaced."""


class Action(Data):
    """A request to make later. What it leaves unset is taken from the request being answered."""

    command: str | None = None
    """Another command, which starts with no text or options; by default the same one."""
    text: str | None = None
    """New text; by default the same text, formatting and file."""
    options: dict[str, JsonValue] = Field(default_factory=dict)
    anyone: bool = False
    """In a group, others may press the button or answer the follow-up too. It then runs as them."""


class Button(Action):
    label: str
    kind: Literal["request", "copy", "send"] = "request"
    """`copy` puts `text`, by default the reply's, on the clipboard, and `send` offers it to a chat that the
    user picks. Neither runs a command, and a front that cannot do so leaves the button out."""
    selected: bool = False
    """Drawn as the current choice."""
    replace: bool = True
    """Whether the answer takes this reply's place, in the chat and in history, or follows it."""
    more: bool = False
    """A chat keeps it under a More button, and then shows at most five others beside that."""

    def __init__(self, label: str, **fields: Any) -> None:
        super().__init__(label=label, **fields)


class Reply(Data):
    """What a command returns. Subclass it to add typed fields, which appear in JSON and in the schema."""

    model_config = ConfigDict(extra="allow")

    text: str
    note: str = ""
    """A remark for the user that is not part of the answer."""
    marks: list[Mark] = Field(default_factory=list)
    buttons: list[list[Button]] = Field(default_factory=list)
    """Rows of buttons."""
    files: list[File] = Field(default_factory=list)
    """Chats show a `.png` as a picture and anything else as a document."""
    follow_up: Action | None = None
    """What the user's next plain message means in a chat: it is added to this action's text."""
    amend: Action | None = None
    """How to change this answer. The user's words, such as "funnier", are added to this action's option
    `instruction` as a new line. Let it start from this answer's text, and not from the request's."""
    replay: dict[str, JsonValue] = Field(default_factory=dict)
    """Options that the command chose by itself, such as a seed. History keeps them."""
    gist: str = ""
    """What history keeps in place of `text`, where the answer itself is in the buttons."""

    def __init__(self, text: str, **fields: Any) -> None:
        super().__init__(text=text, **fields)

    def as_json(self) -> dict[str, Any]:
        """The reply as programs see it: `text`, the command's own fields, and whatever else is not empty."""
        return self.model_dump(mode="json", exclude={name for name in _OPTIONAL if not getattr(self, name)})


_OPTIONAL = ("note", "marks", "buttons", "files", "follow_up", "amend", "replay", "gist")
