"""The ways in which the dispatcher turns a request down."""

from engine import FrostlineError, InputError, UnavailableError


class UnknownCommandError(InputError):
    """No plugin offers the command."""


class NoReplyError(FrostlineError):
    """A listener returned None. It takes a reply's way back, so that nothing is recorded."""

    def __init__(self) -> None:
        super().__init__("There is no answer to that.")


class RateLimitedError(FrostlineError):
    def __init__(self, retry_after: int) -> None:
        super().__init__(f"Too many requests. Try again in {retry_after} s.")
        self.retry_after = retry_after


class BusyError(UnavailableError):
    def __init__(self) -> None:
        super().__init__("The bot is busy. Try again in a minute.")


class UnconfirmedError(FrostlineError):
    """The command would destroy something. The message is the question to put to the user."""


class DeadlineError(FrostlineError):
    """The command ran out of time and was stopped."""


class CommandFailedError(FrostlineError):
    """The command crashed. The traceback is in the log, not in this message."""
