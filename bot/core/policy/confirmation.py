"""The question that a chat asks before destroying anything. Its buttons repeat the request, answered."""

from bot.contract.reply import Button, Reply
from bot.contract.request import Request
from bot.contract.spec import CommandSpec

YES, NO = "Yes, go ahead", "No"
DECLINED = "Nothing was changed."

_ANSWER = "_confirmed"
"""No command's option can have this name, and nobody can type it."""


def question_for(spec: CommandSpec) -> str:
    return f"{spec.summary}\nThis cannot be undone. Go ahead with /{spec.name}?"


def as_reply(question: str) -> Reply:
    answers = [Button(YES, options={_ANSWER: True}), Button(NO, options={_ANSWER: False})]
    return Reply(question, buttons=[answers])


def is_question(reply: Reply) -> bool:
    return any(button.options.get(_ANSWER) for row in reply.buttons for button in row)


def take_answer(request: Request) -> tuple[Request, bool | None]:
    """The request as its command should see it, and the user's answer if they have given one."""
    if _ANSWER not in request.options:
        return request, None
    options = dict(request.options)
    answer = options.pop(_ANSWER)
    return request.model_copy(update={"options": options}), None if answer is None else answer is True


def withdraw_answer(reply: Reply) -> None:
    """A button or follow-up inherits its request's options, but a yes was for that one request alone."""
    for action in (reply.follow_up, reply.amend, *(button for row in reply.buttons for button in row)):
        if action:
            action.options = action.options | {_ANSWER: None}
