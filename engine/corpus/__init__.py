"""Text to learn from: users' files, the catalogue's corpora and the starter texts."""

from typing import NamedTuple


class Document(NamedTuple):
    label: str
    """Its topic, genre or author; empty if it has none."""
    text: str
    """Whole lines."""
