"""What segmenting gives."""

from dataclasses import dataclass

from engine.files import File


@dataclass(frozen=True, slots=True)
class Segmentation:
    text: str
    sentences: bool
    """Whether stops and capitals were restored."""
    alternatives: tuple[str, ...] = ()
    """Other readings of a short input that came close, best first."""
    note: str = ""
    repaired: bool = False
    """Whether lines and words could be joined. If not, no character of the input was removed."""
    repairable: bool = False
    """Whether the text still shows damage that `repair` would mend."""
    file: File | None = None
    """The mended file, if one was given."""
