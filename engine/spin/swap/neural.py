"""The `neural` method: swaps from the word lists, ranked and vetoed in context by the masked model."""

from collections.abc import Iterator

from engine import work
from engine.models.masked import Encoder
from engine.resources import Resources
from engine.spin import DEFAULT_RATES
from engine.spin.analysis import Analysis
from engine.spin.lexicon import Thesaurus
from engine.spin.swap import ranking
from engine.spin.swap.candidates import Slot, Tier, slots
from engine.spin.swap.choices import Choice
from engine.spin.swap.features import Evidence, Passage

USUAL_RATE = DEFAULT_RATES["neural"]
"""Up to this rate only the safest swaps are made, more or fewer of them. Past it the bar comes down."""
USUAL_RISK, MAX_RISK = 0.21, 0.64
"""The risk that a swap may carry at the usual rate, and at the highest."""
MAX_TRIED = 3
"""Candidates for one place. Each costs the model several tokens."""


def choices(resources: Resources, analysis: Analysis, rate: float) -> Iterator[Choice]:
    thesaurus, encoder = resources.get(Thesaurus), resources.get(Encoder)
    boldness = max(0, rate - USUAL_RATE) / (1 - USUAL_RATE)
    bar = USUAL_RISK + boldness**2 * (MAX_RISK - USUAL_RISK)
    for sentence in analysis.sentences:
        work.report("Rewording", sentence.start, len(analysis.tokens))
        found = [
            Slot(slot.places, sorted(slot.candidates, key=lambda each: (each.tier, each.rank))[:MAX_TRIED])
            for slot in slots(analysis, thesaurus, sentence, Tier.LOOSE if boldness else Tier.PARTIAL)
        ]
        weighed = Passage(encoder, analysis, sentence).weigh(found) if found else ()
        for slot, evidence in zip(found, weighed, strict=True):
            risks = {each.candidate.text: ranking.risk(each) for each in evidence if _is_grammatical(each)}
            if options := {text: risk**-2 for text, risk in risks.items() if risk <= bar}:
                yield Choice(slot.places, options, min(1, rate / USUAL_RATE))


def _is_grammatical(evidence: Evidence) -> bool:
    """Whether the candidate has the word's part of speech. A frame that holds is evidence of that too."""
    return evidence.grammar >= (0.3 if evidence.candidate.cued else 0.6)
