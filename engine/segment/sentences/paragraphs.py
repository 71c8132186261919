"""Paragraph breaks for a long transcript, after TextTiling (Hearst, 1997).

A break is likelier where the sentences on its two sides share few words. The weights are set by hand.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from engine.english.words import FUNCTION_WORDS, word_set
from engine.segment.sentences.words import SpacedWord, cheapest_breaks

MIN_TEXT_WORDS = 200
USUAL_WORDS, LENGTH_WEIGHT = 90, 2.0
MAX_SENTENCES = 30
CONTEXT_WORDS = 30
"""How many words on each side are compared."""
SHARED_WORD_COST = 0.5
CUES = {
    **dict.fromkeys(word_set("so now ok okay well anyway alright next finally today let's"), -0.7),
    **dict.fromkeys(word_set("he she it they it's that that's because which or and yes no"), 0.7),
}
"""What a paragraph costs for beginning with each word."""


def with_paragraphs(words: Sequence[SpacedWord], line_end: str) -> list[SpacedWord]:
    """Punctuated words, with a blank line before each that should begin a paragraph."""
    broken = list(words)
    if len(words) >= MIN_TEXT_WORDS:
        for index in _breaks(words):
            broken[index] = replace(words[index], space=2 * line_end)
    return broken


def _breaks(words: Sequence[SpacedWord]) -> list[int]:
    edges = [0, *(at for at, (word, _) in enumerate(pairwise(words), 1) if word.ends_sentence), len(words)]

    def length_cost(start: int, end: int) -> float:
        return LENGTH_WEIGHT * math.log((edges[end] - edges[start]) / USUAL_WORDS) ** 2

    def break_cost(at: int) -> float:
        return _break_cost(words, edges[at])

    return [edges[at] for at in cheapest_breaks(len(edges) - 1, MAX_SENTENCES, break_cost, length_cost)]


def _break_cost(words: Sequence[SpacedWord], at: int) -> float:
    before, after = (
        {word.text.lower().removesuffix("s") for word in side if word.text.lower() not in FUNCTION_WORDS}
        for side in (words[max(at - CONTEXT_WORDS, 0) : at], words[at : at + CONTEXT_WORDS])
    )
    answers_question = words[at - 1].closing.endswith("?")
    return SHARED_WORD_COST * len(before & after) + CUES.get(words[at].text.lower(), 0) + answers_question
