"""The `neural` method: swaps from the word lists, ranked and vetoed in context by the masked model."""

from collections.abc import Iterator

from engine import work
from engine.resources import Resources
from engine.spin import frames, ranking
from engine.spin.candidates import Slot, Tier, slots
from engine.spin.choices import Choice
from engine.spin.encoder import Encoder
from engine.spin.evidence import Evidence, Passage
from engine.spin.lexicon import NOUNS, Tag, Thesaurus
from engine.spin.reading import Reading


def choices(resources: Resources, reading: Reading, rate: float) -> Iterator[Choice]:
    thesaurus, encoder = resources.get(Thesaurus), resources.get(Encoder)
    for sentence in reading.sentences:
        work.report("Rewording", sentence.start, len(reading.tokens))
        if found := list(slots(reading, thesaurus, sentence, Tier.CLOSE)):
            for slot, evidence in zip(found, Passage(encoder, reading, sentence).weigh(found), strict=True):
                if options := {
                    e.candidate.text: ranking.probability(e) for e in evidence if ranking.probability(e) > 0.5
                }:
                    yield Choice(slot.places, options, 1)
