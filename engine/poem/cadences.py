"""The common ways for a sentence to reach its last word, from `cadences.txt`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from itertools import product
from typing import NamedTuple

from engine.poem.english import POSSESSIVES
from engine.poem.sounds import Sounds
from engine.resources import Resources

Phrase = tuple[str, ...]


class Lead(NamedTuple):
    """A word on the way to the end of a phrase."""

    word: str
    syllables: int
    """From the start of this word to the end of the phrase."""
    end: str


class Cadences:
    """Get it with `resources.get(Cadences)`."""

    def __init__(self, resources: Resources) -> None:
        sound = cache(resources.get(Sounds).get)
        listed = dict.fromkeys(phrases())
        self.ways = Counter(phrase[-1] for phrase in listed)
        """How many phrases end on each word."""
        self._leads: defaultdict[Phrase, dict[Lead, None]] = defaultdict(dict)
        for phrase in listed:
            lengths = [len(known.stress) for word in phrase if (known := sound(word))]
            for at, word in enumerate(phrase[:-1]):
                for form in sorted(POSSESSIVES) if word == "my" else [word]:
                    self._leads[_key(phrase[:at])][Lead(form, sum(lengths[at:]), phrase[-1])] = None

    def leads(self, start: Phrase) -> Sequence[Lead]:
        """How the phrases that start with these words go on, short of their last word."""
        return list(self._leads.get(_key(start), ()))


def phrases() -> Iterator[Phrase]:
    for line in (files(__package__) / "cadences.txt").read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            end, patterns = line.split(": ")
            for pattern in patterns.split(", "):
                yield from product(*(part.split("|") for part in pattern.split()), [end])


def _key(start: Phrase) -> Phrase:
    return tuple("my" if word in POSSESSIVES else word for word in start)
