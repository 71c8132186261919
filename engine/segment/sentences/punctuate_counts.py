"""Sentence ends from word counts alone, by dynamic programming. The weights are set by hand."""

import math
import re
from collections.abc import Sequence

from engine.segment.lexicon.alphabet import fold
from engine.segment.lexicon.vocabulary import ExtendedLexicon
from engine.segment.sentences.truecase import capitalised, usual_form
from engine.segment.sentences.words import MarkedForm, SpacedWord, cheapest_breaks, punctuated

OPENERS = {
    **dict.fromkeys(["however", "meanwhile", "he", "she", "we", "they", "i", "there", "but"], 3.0),
    **dict.fromkeys(["it", "this", "these", "you", "mr", "if", "last", "despite", "although"], 2.0),
    **dict.fromkeys(["the", "his", "her", "our", "my", "in", "a", "when", "what", "then", "now"], 1.3),
    **dict.fromkeys(["of", "to", "is", "are", "was", "were", "has", "have", "had", "be", "than", "or"], -4.0),
}
"""How much likelier than other words, in nats, each is to open a sentence."""
BREAK_COST = 2.6
LEAD_IN_COST = 3.0
USUAL_LENGTH, LENGTH_WEIGHT, MAX_SENTENCE = 16, 1.2, 60

_LEADS_IN = re.compile(
    r"that|when|as|because|while|which|what|where|how|why|so|said|says|think|thought|know|hope|a|to|for|with|in|"
    r"on|at|by|from|is|was|are|were|he|she|we|they|after|before|until|since|though|although|however"
)


def opening_bonus(word: str) -> float:
    return OPENERS.get(fold(word).partition("'")[0], 0)


def punctuate_by_counts(words: Sequence[SpacedWord], vocabulary: ExtendedLexicon) -> list[SpacedWord]:
    starts = sentence_starts(words, vocabulary)
    choices = []
    for index, word in enumerate(words):
        added = index in starts and not words[index - 1].ends_sentence
        form = usual_form(word.text, vocabulary) if word.bare else word.text
        if word.bare and (not index or added or words[index - 1].ends_sentence):
            form = capitalised(form)
        choices.append(MarkedForm("." if added else "", form))
    return punctuated(words, choices, ".")


def sentence_starts(words: Sequence[SpacedWord], vocabulary: ExtendedLexicon) -> set[int]:
    """Break where a word would rather open a sentence than follow the last, at likely lengths."""
    lexicon, entries = vocabulary.lexicon, [vocabulary.entry(word.text) for word in words]
    lengths = [LENGTH_WEIGHT * math.log((size + 1) / USUAL_LENGTH) ** 2 for size in range(MAX_SENTENCE)]

    def break_cost(at: int) -> float:
        before = words[at - 1]
        if before.ends_sentence:
            return -100
        link = lexicon.link(entries[at - 1].left, entries[at].entered)
        cost = BREAK_COST - opening_bonus(words[at].text) - link
        return cost + 1000 * (not before.takes_mark) + LEAD_IN_COST * bool(_LEADS_IN.fullmatch(before.text))

    breaks = cheapest_breaks(
        len(words), MAX_SENTENCE, break_cost, lambda start, end: lengths[end - start - 1]
    )
    return {at for at in breaks if words[at - 1].takes_mark}
