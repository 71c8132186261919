"""One call of a command, whichever front it came by."""

import json
from collections.abc import Mapping
from typing import Any

from pydantic import Field, ValidationError

from bot.contract.reply import Action, Data, Mark
from bot.contract.validation import explain
from engine import MAX_INSTRUCTION, File, InputError

INSTRUCTION = "instruction"
"""The option that takes a user's own words about what they want."""


class Request(Data):
    command: str
    text: str = ""
    options: dict[str, Any] = Field(default_factory=dict)
    """Not yet validated: the command's signature does that."""
    file: File | None = None
    marks: list[Mark] = Field(default_factory=list)

    @classmethod
    def from_json(cls, command: str, body: Mapping[str, Any]) -> "Request":
        """The request in a program's flat JSON object: `text`, a base64 `file`, and options."""
        options = dict(body)
        text, file = options.pop("text", ""), options.pop("file", None)
        try:
            file = None if file is None else File.model_validate_json(json.dumps(file))
        except ValidationError:
            raise InputError('`file` must be {"name": "notes.txt", "data": "<base64>"}.') from None
        try:
            return cls(command=command, text=text, options=options, file=file)
        except ValidationError as error:
            raise InputError(explain(error, (), "field")) from None

    def then(self, action: Action) -> "Request":
        """The request that a button or follow-up on this request's reply stands for."""
        if action.command not in (None, self.command):
            return Request(command=action.command, text=action.text or "", options=action.options)
        options = self.options | action.options
        if action.text is None:
            return self.model_copy(update={"options": options})
        return Request(command=self.command, text=action.text, options=options)

    def instructed(self, words: str) -> "Request":
        """This request, with `words` as the last line of its instruction. The oldest lines make room."""
        lines = [*str(self.options.get(INSTRUCTION) or "").splitlines(), " ".join(words.split())]
        while lines[1:] and len("\n".join(lines)) > MAX_INSTRUCTION:
            del lines[0]
        return self.model_copy(update={"options": self.options | {INSTRUCTION: "\n".join(lines)}})
