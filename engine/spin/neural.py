"""The `neural` method: swaps from the word lists, ranked and vetoed in context by the masked model."""

import math
from collections.abc import Iterator

from engine import work
from engine.resources import Resources
from engine.spin import frames, ranking
from engine.spin.candidates import Slot, Tier, slots
from engine.spin.choices import Choice
from engine.spin.encoder import Encoder
from engine.spin.evidence import Evidence, Passage
from engine.spin.lexicon import NOUNS, VERBS, Tag, Thesaurus
from engine.spin.reading import Reading

USUAL_RATE = 0.5
"""Up to this rate only the safest swaps are made, more or fewer of them. Past it the bar comes down."""
LEEWAY = {Tier.SURE: 5.5, Tier.CLOSE: 3.5, Tier.PARTIAL: 1.5, Tier.LOOSE: -3.0}
"""How much doubt a swap may carry at the usual rate, in nats."""
BOLDEST = 5.0
"""What the highest rate adds to each leeway."""
SHARPNESS = 1.5
"""How strongly a draw prefers the likelier wording."""


def choices(resources: Resources, reading: Reading, rate: float) -> Iterator[Choice]:
    thesaurus, encoder = resources.get(Thesaurus), resources.get(Encoder)
    boldness = BOLDEST * max(0, rate - USUAL_RATE) / (1 - USUAL_RATE)
    widest = Tier.LOOSE if boldness else Tier.PARTIAL
    for sentence in reading.sentences:
        work.report("Rewording", sentence.start, len(reading.tokens))
        found = list(slots(reading, thesaurus, sentence, widest))
        weighed = Passage(encoder, reading, sentence).weigh(found) if found else ()
        for slot, evidence in zip(found, weighed, strict=True):
            safe = [
                each
                for each in evidence
                if doubt(reading, slot, each) <= LEEWAY[each.candidate.tier] + boldness
            ]
            if safe:
                yield Choice(
                    slot.places,
                    {each.candidate.text: _weight(each) for each in safe},
                    min(1, rate / USUAL_RATE),
                )


def doubt(reading: Reading, slot: Slot, evidence: Evidence) -> float:
    """How much speaks against a swap: nothing if the candidate suits the sentence as well as the word did."""
    candidate = evidence.candidate
    if evidence.grammar < 0.5:
        return math.inf
    if candidate.tags & Tag.PHRASE:  # Its frame vouches for it, and the model sees phrases poorly.
        return 0.0 if evidence.fit is None else -evidence.fit - 1
    # One that fits far better than the writer's word tends to say something else.
    doubt = 2.5 if evidence.fit is None else max(-evidence.fit, evidence.fit - 3)
    doubt += 12 * (0.76 - evidence.likeness) * (0.4 if candidate.tier == Tier.SURE or candidate.cued else 1)
    if candidate.tier == Tier.SURE and candidate.cued:
        doubt -= 2
    before, after = (frames.neighbour(reading, at) for at in (slot.places.start - 1, slot.places.stop))
    if (
        candidate.tags & NOUNS
        and not candidate.cued
        and ("NOUN" in after or ("NOUN" in before and "ADJ" not in before))
    ):
        doubt += 2  # It may be half of a compound.
    if candidate.tags & VERBS and "PREP" in after and not candidate.framed:
        doubt += 1 if evidence.fit is not None else 3
    return doubt


def _weight(evidence: Evidence) -> float:
    chance = ranking.probability(evidence)
    return float((chance / (1 - chance)) ** SHARPNESS)
