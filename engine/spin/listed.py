"""Rewording with no model: only the swaps that the word lists call sure, or whose frame names the sense."""

from collections.abc import Iterator

from engine.resources import Resources
from engine.spin import DEFAULT_RATES, frames
from engine.spin.candidates import Tier, slots
from engine.spin.choices import Choice
from engine.spin.lexicon import NOUNS, VERBS, Tag, Thesaurus
from engine.spin.reading import Reading


def choices(resources: Resources, reading: Reading, rate: float) -> Iterator[Choice]:
    thesaurus = resources.get(Thesaurus)
    for sentence in reading.sentences:
        for slot in slots(reading, thesaurus, sentence, Tier.CLOSE):
            possible = _possible_tags(reading, slot.places)
            options = {
                each.text: 1 / (1 + each.rank)
                for each in slot.candidates
                if (each.tier == Tier.SURE or each.cued)
                and (each.tags & Tag.PHRASE or (possible and each.tags & possible == possible))
            }
            if options:
                yield Choice(slot.places, options, min(1, rate / DEFAULT_RATES["neural"]))


def _possible_tags(reading: Reading, places: range) -> int:
    """What the words can be, less what their neighbours rule out. A swap must suit all that is left."""
    tags = reading.words.tags(reading.phrase(places))
    before, after = reading.key(places.start - 1), frames.neighbour(reading, places.stop)
    if before in ("the", "a", "an") and tags & ~VERBS:
        tags &= ~VERBS
    elif before in frames.SUBJECTS and tags & VERBS:
        tags &= VERBS & ~Tag.PARTICIPLE
    return 0 if tags & NOUNS and "NOUN" in after else tags
