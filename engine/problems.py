"""What a check finds wrong with a text that a model wrote."""

from typing import NamedTuple


class Problem(NamedTuple):
    rule: str
    span: str
    """The words at fault, if it is not the whole."""
    message: str
    """What to do about it, in words that the writer or a user could read."""
