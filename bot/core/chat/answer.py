"""An answer as data, from which "funnier", "try again" or "now in German" makes the next request."""

from pydantic import Field

from bot.contract.reply import Action, Data, Mark, Reply
from bot.contract.request import Request
from bot.contract.spec import CommandSpec

NO_COMMAND = ""
"""The command of a text that nothing has been asked of yet."""
RECENT_SECONDS = 3600
"""Later than this, a plain message goes on from an answer only if it replies to it."""


class Answer(Data):
    request: Request
    text: str = ""
    """What is on the screen. It is empty if the answer was a file."""
    marks: list[Mark] = Field(default_factory=list)
    amend: Action | None = None
    chosen: list[str] = Field(default_factory=list)
    """The options that the command chose by itself, such as a seed."""

    @classmethod
    def of(cls, request: Request, reply: Reply, spec: CommandSpec | None) -> "Answer | None":
        """None unless the reply is a piece of writing, or says how to change it."""
        if not (reply.amend or (spec and spec.works_on_text and spec.history and not reply.follow_up)):
            return None
        return cls(
            request=request,
            text="" if request.file and reply.files else reply.text,
            marks=[mark for mark in reply.marks if mark.kind != "changed"],
            amend=reply.amend,
            chosen=list(reply.replay),
        )

    @classmethod
    def of_message(cls, message: Request) -> "Answer":
        """A person's own text or file, which a later "fix it" speaks of in the same way."""
        return cls(request=message, text="" if message.file else message.text, marks=message.marks)

    @property
    def subject(self) -> Request:
        """What "it" means, for another command."""
        if self.text:
            return Request(command=NO_COMMAND, text=self.text, marks=self.marks)
        return Request(command=NO_COMMAND, file=self.request.file)

    def to_amend(self) -> Request | None:
        """The request that lacks only the user's words. A text from the screen keeps its formatting."""
        if not self.amend:
            return None
        request = self.request.then(self.amend)
        return request.model_copy(update={"marks": self.marks}) if request.text == self.text else request

    def again(self) -> Request | None:
        """The same request, with the command free to choose afresh. One that only acts is not repeated."""
        options = {name: value for name, value in self.request.options.items() if name not in self.chosen}
        return self.request.model_copy(update={"options": options}) if self.amend or self.chosen else None
