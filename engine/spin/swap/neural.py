"""The `neural` method: swaps from the word lists, ranked and vetoed in context by the masked model."""

from collections.abc import Iterator

from engine import work
from engine.models.masked import Encoder
from engine.resources import Resources
from engine.spin.analysis import Analysis
from engine.spin.lexicon import Thesaurus
from engine.spin.results import DEFAULT_RATES
from engine.spin.swap import ranking
from engine.spin.swap.candidates import Slot, Tier, slots
from engine.spin.swap.choices import Choice
from engine.spin.swap.features import Evidence, Passage

USUAL_RATE = DEFAULT_RATES["neural"]
"""Up to this rate only the safest swaps are made, more or fewer of them. Past it the bar comes down."""
USUAL_RISK, MAX_RISK = 0.07, 0.3
"""The risk that a swap may carry at the usual rate, and at the highest."""
MAX_TRIED = 3
"""Candidates for one place. Each costs the model several tokens."""


def choices(resources: Resources, analysis: Analysis, rate: float) -> Iterator[Choice]:
    boldness = max(0, rate - USUAL_RATE) / (1 - USUAL_RATE)
    bar = USUAL_RISK + boldness**2 * (MAX_RISK - USUAL_RISK)
    for sentence in analysis.sentences:
        work.report("Rewording", sentence.start, len(analysis.tokens))
        for places, risks in weighed(resources, analysis, sentence, Tier.LOOSE if boldness else Tier.PARTIAL):
            if options := {text: risk**-2 for text, risk in risks.items() if risk <= bar}:
                yield Choice(places, options, min(1, rate / USUAL_RATE))


def weighed(
    resources: Resources, analysis: Analysis, sentence: range, widest: Tier
) -> Iterator[tuple[range, dict[str, float]]]:
    """Each place in a sentence for which the lists offer something, with the risk of each offer."""
    found = [
        Slot(slot.places, sorted(slot.candidates, key=lambda each: (each.tier, each.rank))[:MAX_TRIED])
        for slot in slots(analysis, resources.get(Thesaurus), sentence, widest)
    ]
    evidence = Passage(resources.get(Encoder), analysis, sentence).weigh(found) if found else ()
    for slot, tried in zip(found, evidence, strict=True):
        yield (
            slot.places,
            {each.candidate.text: ranking.risk(each) for each in tried if _is_grammatical(each)},
        )


def _is_grammatical(evidence: Evidence) -> bool:
    """Whether the candidate has the word's part of speech. A frame that holds is evidence of that too."""
    return evidence.grammar >= (0.3 if evidence.candidate.cued else 0.6)
