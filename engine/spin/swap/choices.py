"""What a method proposes for a text, and drawing one version from that."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from random import Random

from engine.documents.edits import Change
from engine.spin.analysis import Analysis
from engine.spin.swap.agreement import article_before, change

ECHO = 100
"""A word is not brought in twice within this many tokens."""

Place = list[Change]
"""The change that was drawn for a place, and then those that would have served too."""


@dataclass(frozen=True, slots=True)
class Choice:
    """One place in the text, and what it may become."""

    places: range
    options: dict[str, float]
    """Each wording, with its weight in the draw."""
    chance: float
    """That the place changes at all."""
    alone: bool = False
    """Whether it must stay if the word before it has changed."""


def draw(analysis: Analysis, choices: Iterable[Choice], random: Random) -> Iterator[Place]:
    last = -1
    used: dict[str, int] = {}
    for choice in choices:
        at = choice.places.start
        if (
            at == last and (choice.alone or article_before(analysis, at))
        ) or random.random() >= choice.chance:
            continue
        options = {
            text: weight
            for text, weight in choice.options.items()
            if at - used.get(text, -ECHO) >= ECHO and change(analysis, choice.places, text)
        }
        if options:
            (drawn,) = random.choices(list(options), list(options.values()))
            ranked = sorted(options, key=lambda text: (text != drawn, -options[text]))
            used[drawn], last = at, choice.places.stop
            yield [made for text in ranked if (made := change(analysis, choice.places, text))]
