"""Rewording with no model: only the swaps that the word lists call sure, or whose frame names the sense."""

from collections.abc import Iterator

from engine.english.words import SUBJECTS
from engine.resources import Resources
from engine.spin.analysis import Analysis
from engine.spin.lexicon import NOUNS, VERBS, Tag, Thesaurus
from engine.spin.results import DEFAULT_RATES
from engine.spin.swap import conditions
from engine.spin.swap.candidates import Tier, slots
from engine.spin.swap.choices import Choice


def choices(resources: Resources, analysis: Analysis, rate: float) -> Iterator[Choice]:
    thesaurus = resources.get(Thesaurus)
    for sentence in analysis.sentences:
        for slot in slots(analysis, thesaurus, sentence, Tier.CLOSE):
            possible = _possible_tags(analysis, slot.places)
            options = {
                each.text: 1 / (1 + each.rank)
                for each in slot.candidates
                if (each.tier == Tier.SURE or each.cued)
                and (each.tags & Tag.PHRASE or (possible and each.tags & possible == possible))
            }
            if options:
                yield Choice(slot.places, options, min(1, rate / DEFAULT_RATES["neural"]))


def _possible_tags(analysis: Analysis, places: range) -> int:
    """What the words can be, less what their neighbours rule out. A swap must suit all that is left."""
    tags = analysis.words.tags(analysis.phrase(places))
    before, after = analysis.key(places.start - 1), conditions.neighbour(analysis, places.stop)
    if before in ("the", "a", "an") and tags & ~VERBS:
        tags &= ~VERBS
    elif before in SUBJECTS and tags & VERBS:
        tags &= VERBS & ~Tag.PARTICIPLE
    return 0 if tags & NOUNS and "NOUN" in after else tags
