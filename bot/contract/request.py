"""One call of a command, whichever front it came by."""

from typing import Any

from pydantic import Field

from bot.contract.reply import Action, Data, Mark
from engine import File


class Request(Data):
    command: str
    text: str = ""
    options: dict[str, Any] = Field(default_factory=dict)
    """Not yet validated: the command's signature does that."""
    file: File | None = None
    marks: list[Mark] = Field(default_factory=list)

    def then(self, action: Action) -> "Request":
        """The request that a button or follow-up on this request's reply stands for."""
        if action.command not in (None, self.command):
            return Request(command=action.command, text=action.text or "", options=action.options)
        options = self.options | action.options
        if action.text is None:
            return self.model_copy(update={"options": options})
        return Request(command=self.command, text=action.text, options=options)
