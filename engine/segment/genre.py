"""Tags and running text call for different weights: a tag has fewer and stranger words, and less context."""

from dataclasses import dataclass

TAG_LENGTH = 16


@dataclass(frozen=True, slots=True)
class Genre:
    """All costs are in nats."""

    per_word: float
    """Added to each word's cost in the search."""
    margin: float
    """How much more than the best reading a rival may cost."""
    doubtful: float
    """The model is called only if some rival is this close: a call costs more than a few further tokens."""
    prompt: str
    ending: str
    """What the model reads before a doubtful span, and after the end of the text."""
    search_weight: float
    """How much the search's cost counts beside the model's."""
    shape_costs: tuple[float, float, float, float]
    """Corrections to the model, for each word, unknown word, letter of one, and stray letter."""


PROSE = Genre(
    per_word=-0.6,
    margin=5,
    doubtful=2.5,
    prompt="Notes, typed in lower case:\n\nwell i dont think weve met before\n"
    "the committee found that the results of the survey were inconclusive\n"
    "prices at this place are fair and sarah was great\n...",
    ending=".",
    search_weight=0.75,
    shape_costs=(-0.3, 2.0, -0.17, 1.3),
)
TAG = Genre(
    per_word=1.0,
    margin=8,
    doubtful=4.5,
    prompt="Tags:\nsummer\ngood news\nnyc\n",
    ending="\n",
    search_weight=0.87,
    shape_costs=(1.4, -3.3, 0.47, 2.6),
)


def genre_of(text: str) -> Genre:
    return TAG if len(text) <= TAG_LENGTH else PROSE
