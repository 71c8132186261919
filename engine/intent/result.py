"""What the classifier makes of a message."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Intent:
    odds: dict[str, float]
    """Each label's probability. The labels are the headings in `evaluation/intent/data`."""
    request: str = ""
    """The words that ask for something, if the message is not just a text."""
    start: int = 0
    end: int = 0
    """The span of the sender's own text, if one came with the request."""
    span_probability: float = 1.0
    likeness: dict[str, float] = field(default_factory=dict)
    """For each group of phrases, how close the request is in meaning to the nearest, up to 1."""

    @property
    def label(self) -> str:
        return max(self.odds, key=self.odds.__getitem__)

    @property
    def has_text(self) -> bool:
        return self.start < self.end
