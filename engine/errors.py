"""Failures whose message is written for the user: the cause, then the remedy."""


class FrostlineError(Exception):
    """Base of every expected failure. Fronts show its message as it is."""


class InputError(FrostlineError):
    """The request cannot be answered as given."""


class TooLargeError(InputError):
    """The input is past a stated limit."""


class UnavailableError(FrostlineError):
    """Something the request needs (a model, a corpus, the disk) cannot be had now."""


class CancelledError(FrostlineError):
    """Nobody is waiting for the answer any more."""
