"""A text with its label, as every reader of a corpus gives it."""

from typing import NamedTuple


class LabelledText(NamedTuple):
    label: str
    """Its topic, genre or author; empty if it has none."""
    text: str
    """Whole lines."""
