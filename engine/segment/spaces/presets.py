"""Tags and running text call for different weights: a tag has fewer and stranger words, and less context.

All are set by hand, against scored examples, for SmolLM2-360M.
"""

from dataclasses import dataclass
from typing import NamedTuple

MAX_TAG_LENGTH = 16


class ReadingCounts(NamedTuple):
    """Counts in a reading that the model misjudges, or the correction for each."""

    words: float
    unknown_words: float
    unknown_letters: float
    stray_letters: float


@dataclass(frozen=True, slots=True)
class Preset:
    """All costs are in nats."""

    per_word: float
    """Added to each word's cost in the search."""
    margin: float
    """How much more than the best reading an alternative may cost."""
    doubtful: float
    """The model is called only if an alternative is this close: a call costs more than a few tokens."""
    prompt: str
    ending: str
    """What the model reads before a doubtful span, and after the end of the text."""
    search_weight: float
    """How much the search's cost counts beside the model's."""
    shape_costs: ReadingCounts


PROSE = Preset(
    per_word=-0.6,
    margin=5,
    doubtful=2.5,
    prompt="Notes, typed in lower case:\n\nwell i dont think weve met before\n"
    "the committee found that the results of the survey were inconclusive\n"
    "prices at this place are fair and sarah was great\n...",
    ending=".",
    search_weight=0.75,
    shape_costs=ReadingCounts(words=-0.3, unknown_words=2.0, unknown_letters=-0.17, stray_letters=1.3),
)
TAG = Preset(
    per_word=1.0,
    margin=8,
    doubtful=4.5,
    prompt="Tags:\nsummer\ngood news\nnyc\n",
    ending="\n",
    search_weight=0.87,
    shape_costs=ReadingCounts(words=1.4, unknown_words=-3.3, unknown_letters=0.47, stray_letters=2.6),
)


def preset_for(text: str) -> Preset:
    return TAG if len(text) <= MAX_TAG_LENGTH else PROSE
