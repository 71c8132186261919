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
LEEWAY = {Tier.SURE: 6.5, Tier.CLOSE: 5.0, Tier.PARTIAL: 2.6, Tier.LOOSE: -3.0}
"""How much doubt a swap may carry at the usual rate, in nats."""
BOLDEST = 8.0
"""What the highest rate adds to each leeway."""
USUAL_LIKENESS = 0.76
MOST_LEEWAY = 7.0
"""Past this a swap breaks the grammar too often for any rate."""
SHARPNESS = 1.5
"""How strongly a draw prefers the likelier wording."""


def choices(resources: Resources, reading: Reading, rate: float) -> Iterator[Choice]:
    thesaurus, encoder = resources.get(Thesaurus), resources.get(Encoder)
    boldness = BOLDEST * max(0, rate - USUAL_RATE) / (1 - USUAL_RATE)
    leeway = {tier: min(usual + boldness, MOST_LEEWAY) for tier, usual in LEEWAY.items()}
    widest = Tier.LOOSE if boldness else Tier.PARTIAL
    for sentence in reading.sentences:
        work.report("Rewording", sentence.start, len(reading.tokens))
        found = list(slots(reading, thesaurus, sentence, widest))
        weighed = Passage(encoder, reading, sentence).weigh(found) if found else ()
        for slot, evidence in zip(found, weighed, strict=True):
            safe = [each for each in evidence if doubt(reading, slot, each) <= leeway[each.candidate.tier]]
            if safe:
                yield Choice(
                    slot.places,
                    {each.candidate.text: _weight(each) for each in safe},
                    min(1, rate / USUAL_RATE),
                )


def doubt(reading: Reading, slot: Slot, evidence: Evidence) -> float:
    """How much speaks against a swap: nothing if the candidate suits the sentence as well as the word did."""
    candidate = evidence.candidate
    if evidence.grammar < (0.3 if candidate.cued else 0.6):
        return math.inf
    if candidate.tags & Tag.PHRASE:  # Its frame vouches for it, and the model sees phrases poorly.
        return 0.0 if evidence.fit is None else -evidence.fit - 1
    if (
        evidence.fit is None
    ):  # Unmeasured, so it is doubted the more where the writer's word was all but forced.
        misfit = max(3.0, 5.0 + evidence.expected)
    else:  # One that fits far better than the writer's word tends to say something else.
        misfit = max(-evidence.fit, evidence.fit - 3)
    unlike = 12 * (USUAL_LIKENESS - evidence.likeness)
    before, after = (frames.neighbour(reading, at) for at in (slot.places.start - 1, slot.places.stop))
    if candidate.tags & VERBS and "PREP" in after and not candidate.framed:
        misfit += 1 if evidence.fit is not None else 3
    if candidate.tags & NOUNS and not candidate.framed:  # It may be the first half of a compound.
        misfit += 4 * ("PLURAL" in after or ("NOUN" in after and "VERB" not in after))
    if candidate.cued:  # The frame has settled the sense.
        return misfit + 0.4 * unlike - (2 if candidate.tier == Tier.SURE else 0.5)
    if candidate.tags & NOUNS and "NOUN" in before and "ADJ" not in before:  # Or the second half.
        misfit += 3
    if candidate.tier == Tier.SURE:
        return misfit + 0.4 * unlike
    return misfit + unlike + 0.7


def _weight(evidence: Evidence) -> float:
    chance = ranking.probability(evidence)
    return float((chance / (1 - chance)) ** SHARPNESS)
