"""What `/synonyms` adds to the features of a swap, since it compares far looser candidates for one word."""

import math
from collections.abc import Iterator, Sequence

from engine.spin.lexicon import Sense, Thesaurus, Words
from engine.spin.swap import ranking
from engine.spin.swap.candidates import Tier
from engine.spin.swap.features import Evidence

OF_GUESSES = ("usual", "likeness", "echo", "drift", "misfit", "overfit")
"""These weigh differently for a guess: it was picked for its fit, so that says little of its meaning."""
OF_OFFERS = ("usual", "likeness", "echo", "rank", "grammar")
"""And these for a word from a line that is about the original."""


def features(
    words: Words, thesaurus: Thesaurus, word: str, evidence: Sequence[Evidence]
) -> Iterator[dict[str, float]]:
    """A row for each of a word's candidates."""

    def lines(form: str) -> list[Sense]:
        return [sense for sense, _, _ in thesaurus.senses(words.american.get(form, form))]

    ours = lines(word)
    our_kin = _members(ours)
    has_offer = any(each.candidate.tier <= Tier.LOOSE for each in evidence)
    for each in evidence:
        found, theirs = ranking.features(each), lines(each.candidate.text)
        their_kin = _members(theirs)
        if each.candidate.tier == Tier.GUESSED:
            found |= {f"guessed {name}": found.get(name, 0) for name in OF_GUESSES} | {"needless": has_offer}
        elif each.candidate.tier <= Tier.LOOSE:
            found |= {f"offered {name}": found.get(name, 0) for name in OF_OFFERS}
        yield found | {
            "senses": math.log1p(len(theirs)),
            "word's senses": math.log1p(len(ours)),
            "shared lines": math.log1p(sum(line in ours for line in theirs)),
            "shared kin": 3 * len(our_kin & their_kin) / math.sqrt(len(our_kin) * len(their_kin) or 1),
            "likeness behind": 10 * (max(other.likeness for other in evidence) - each.likeness),
            "drift behind": each.drift - min(other.drift for other in evidence),
        }


def _members(lines: list[Sense]) -> set[str]:
    return {word for line in lines for word in line.heads + line.close + line.loose}
