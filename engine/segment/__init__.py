"""Restores the spaces of text that lost them, and on request its sentences and capitals."""

from dataclasses import dataclass

from engine.errors import InputError
from engine.resources import Resources
from engine.settings import SegmentMethod
from engine.styles import Style


@dataclass(frozen=True, slots=True)
class Segmentation:
    text: str
    sentences: bool
    """Whether stops and capitals were restored. If not, `text` is the input plus spaces."""
    alternatives: tuple[str, ...] = ()
    """Other readings of a short input that came close, best first."""
    note: str = ""


def segment(
    resources: Resources,
    text: str,
    *,
    sentences: bool | None = None,
    method: SegmentMethod | None = None,
    style: Style | str | None = None,
) -> Segmentation:
    """Put the missing spaces into `text`.

    Args:
        sentences: Also restore stops, commas, capitals and apostrophes. By default this is done if the text
            is long enough to be a sentence and has no capitals or stops of its own.
        style: A trained style, whose words are then known.
    """
    from engine.segment.sentences import lacks_sentences, restore_sentences
    from engine.segment.vocabulary import open_vocabulary
    from engine.segment.words import restore_spaces

    if not text.strip():
        raise InputError("There is no text to segment. Give some, such as `thisisatest`.")
    method = method or resources.settings.segment.method
    vocabulary = open_vocabulary(resources, style)
    best, *alternatives = restore_spaces(resources, text, method, vocabulary)
    if not (lacks_sentences(best, vocabulary) if sentences is None else sentences):
        return Segmentation(best, False, tuple(alternatives))
    restored, note = restore_sentences(resources, best, vocabulary, use_model=method == "best")
    return Segmentation(restored, True, note=note)
