"""Restores the spaces of text that lost them, its sentences and capitals, and the lines that a PDF broke.

pipeline     the steps in order, for a text or a file; `result` is what they give
spaces/      word segmentation: where the spaces go
tagger/      a small network that does the same from characters alone
sentences/   punctuation restoration, truecasing and paragraphs
repair       closing stray spaces; `preference` asks the language model about one
hashtags     writing words as #CamelCase
lexicon/     what words and pairs of words cost
data/        the fitted punctuation head, and names with unusual capitals
"""

from engine.files import File
from engine.resources import Resources
from engine.segment.result import Segmentation
from engine.settings import SegmentMethod
from engine.styles import Style

__all__ = ["Segmentation", "segment", "segment_file"]


def segment(
    resources: Resources,
    text: str,
    *,
    sentences: bool | None = None,
    repair: bool | None = None,
    hashtag: bool = False,
    method: SegmentMethod | None = None,
    style: Style | str | None = None,
) -> Segmentation:
    """Put the missing spaces into `text`. Subtitles keep their numbers and times.

    Args:
        sentences: Also restore stops, commas, capitals and apostrophes. By default this is done if the text
            is long enough to be a sentence and has next to no stops of its own.
        repair: Also join wrapped lines and hyphenated words, unfold ligatures and close stray spaces.
        hashtag: Only write the text's hashtags, or else the text itself, as `#ThrowbackThursday`.
        style: A trained style, whose words are then known.
    """
    from engine.segment.pipeline import Pipeline

    return Pipeline(resources, method, style, sentences, repair, hashtag).on_text(text)


def segment_file(
    resources: Resources,
    file: File,
    *,
    sentences: bool | None = None,
    repair: bool | None = None,
    hashtag: bool = False,
    method: SegmentMethod | None = None,
    style: Style | str | None = None,
) -> Segmentation:
    """The same for the prose in a file, which comes back in its own format if that can be written.

    A PDF is repaired unless `repair` is false.
    """
    from engine.segment.pipeline import Pipeline

    repair = file.suffix == ".pdf" if repair is None else repair
    return Pipeline(resources, method, style, sentences, repair, hashtag).on_file(file)
