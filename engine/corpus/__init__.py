"""Text to learn from: users' files, the catalogue's corpora and the starter texts.

reading     users' files, folders and zips as blocks of prose; `tables` and `chats` read the labelled kinds
catalogue   the public corpora and their downloads; `layouts` and `gutenberg` read them
starter/    the short texts that ship with the package
coverage    how many n-grams cover a text; `plots` draws it
"""

from typing import NamedTuple

from engine.documents import FORMATS

TRAINING_FORMATS = (*FORMATS, ".json", ".zip")


class LabelledText(NamedTuple):
    label: str
    """Its topic, genre or author; empty if it has none."""
    text: str
    """Whole lines."""


Document = LabelledText
