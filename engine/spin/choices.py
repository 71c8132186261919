"""What a method proposes for a text, and drawing one version from that."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from random import Random

from engine.spin.edits import Change
from engine.spin.fitting import change
from engine.spin.reading import Reading

ECHO = 25
"""A word is not brought in twice within this many tokens."""


@dataclass(frozen=True, slots=True)
class Choice:
    """One place in the text, and what it may become."""

    places: range
    options: dict[str, float]
    """Each wording, with its weight in the draw."""
    chance: float
    """That the place changes at all."""


def draw(reading: Reading, choices: Iterable[Choice], random: Random) -> Iterator[list[Change]]:
    """For each place that changes, the change drawn and then those that would have served too.

    Each wording was judged beside the original's neighbours, so two words in a row never both change.
    """
    free = 0
    used: dict[str, int] = {}
    for choice in choices:
        at = choice.places.start
        if at < free or random.random() >= choice.chance:
            continue
        options = {
            text: weight
            for text, weight in choice.options.items()
            if at - used.get(text, -ECHO) >= ECHO and change(reading, choice.places, text)
        }
        if options:
            (drawn,) = random.choices(list(options), list(options.values()))
            ranked = sorted(options, key=lambda text: (text != drawn, -options[text]))
            used[drawn], free = at, choice.places.stop + 1
            yield [made for text in ranked if (made := change(reading, choice.places, text))]
