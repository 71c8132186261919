"""Every failure as a status and `{"error": "<cause and remedy>"}`."""

from pydantic import BaseModel
from starlette.responses import JSONResponse

from bot.core.errors import (
    CommandFailedError,
    DeadlineError,
    RateLimitedError,
    UnconfirmedError,
    UnknownCommandError,
)
from engine import FrostlineError, InputError
from engine.errors import TooLargeError


class KeyRefusedError(FrostlineError):
    """The request has no key that works."""


class ForbiddenError(FrostlineError):
    """The caller is known, and may not do this."""


class Error(BaseModel):
    error: str


STATUSES: dict[type[FrostlineError], tuple[int, str]] = {
    KeyRefusedError: (401, "The key is missing, wrong or revoked."),
    ForbiddenError: (403, "The Mini App's user has no access to the bot."),
    UnknownCommandError: (404, "There is no such command."),
    UnconfirmedError: (409, "With `ask=true`: it would destroy something, and the message is the question."),
    TooLargeError: (413, "The body or its text is past a limit, or the key's storage is full."),
    InputError: (422, "The request cannot be answered as given."),
    RateLimitedError: (429, "The key is past its rate limit. `Retry-After` gives the seconds to wait."),
    CommandFailedError: (500, "The command crashed."),
    FrostlineError: (503, "The server is busy, or something that the command needs cannot be had now."),
    DeadlineError: (504, "The command ran out of time."),
}


def status_of(error: FrostlineError) -> int:
    return next(STATUSES[kind][0] for kind in type(error).__mro__ if kind in STATUSES)


def refusal(error: FrostlineError) -> JSONResponse:
    response = JSONResponse({"error": str(error)}, status_of(error))
    if isinstance(error, KeyRefusedError):
        response.headers["WWW-Authenticate"] = "Bearer"
    elif isinstance(error, RateLimitedError):
        response.headers["Retry-After"] = str(error.retry_after)
    return response
