"""Other ways to space a few characters."""

from dataclasses import dataclass

from engine.segment.lexicon.alphabet import Cuts


@dataclass(frozen=True, slots=True)
class Alternative:
    """Another reading of `text[start:end]`. The gaps at its two ends stay as they are."""

    start: int
    end: int
    cuts: tuple[int, ...]
    cost: float
    """In nats, beyond that of the reading in hand."""

    def apply(self, cuts: Cuts, offset: int = 0) -> None:
        """Put this reading into `cuts`, which begin at `offset` in the text."""
        cuts[self.start + 1 - offset : self.end - offset] = False
        cuts[[cut - offset for cut in self.cuts]] = True
