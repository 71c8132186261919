"""From a text to the places where spaces go, by any method."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import partial
from typing import assert_never

import numpy as np

from engine.documents.edits import touches
from engine.english.text import Span
from engine.resources import Resources
from engine.segment import preference
from engine.segment.lexicon.alphabet import Cuts, is_plain, with_spaces
from engine.segment.lexicon.vocabulary import ExtendedLexicon
from engine.segment.spaces.addresses import keep_addresses
from engine.segment.spaces.alternative import Alternative
from engine.segment.spaces.detect import Judge, keep_damaged
from engine.segment.spaces.marks import space_marks
from engine.segment.spaces.presets import Preset, preset_for
from engine.settings import SegmentMethod

READINGS_LENGTH = 40
MAX_READINGS = 3
CLOSE_READING = 4.0

_PREFIXED_INITIALS = re.compile(r"(?<![\w'’.])[b-z](?=[A-Z]{2})")
"""The first letter of `mRNA` or `eSIM`."""


def restore_spaces(
    resources: Resources, text: str, method: SegmentMethod, vocabulary: ExtendedLexicon, repair: bool = False
) -> list[str]:
    """The best reading and then, for a short text under `best`, those that came close.

    In a `repair`, plain damage needs less evidence, and what could be a name needs more.
    """
    preset, wants_readings = preset_for(text), method == "best" and len(text) <= READINGS_LENGTH
    asks_model = method == "best" and bool(resources.settings.models.language)
    cuts, alternatives = _words(resources, text, method, vocabulary, preset, asks_model or wants_readings)
    if not text.islower():
        cuts[[found.end() for found in _PREFIXED_INITIALS.finditer(text)]] = False
    if not alternatives and is_plain(text):
        return [with_spaces(text, cuts)]
    alternatives += space_marks(text, cuts)
    addresses = keep_addresses(text, cuts)
    judge: Judge = partial(preference.gains, resources, text) if asks_model else lambda _: []
    damaged = keep_damaged(text, cuts, vocabulary, addresses, judge if repair else None)
    alternatives = [
        alternative
        for alternative in alternatives
        if _within(alternative, damaged) and not touches(alternative.start, alternative.end, addresses)
    ]
    if not alternatives:
        return [with_spaces(text, cuts)]
    if asks_model and any(alternative.cost <= preset.doubtful for alternative in alternatives):
        from engine.segment.spaces.rescore import Rescorer

        alternatives = resources.get(Rescorer).rescore(text, cuts, alternatives, preset)
    alternatives.sort(key=lambda alternative: alternative.cost)
    winners = [alternative for alternative in alternatives if alternative.cost < 0]
    readings = [winners]
    if wants_readings and alternatives:
        limit = min(alternatives[0].cost, 0) + CLOSE_READING
        others = [(0.0, []), *((alternative.cost, [alternative, *winners]) for alternative in alternatives)]
        readings += [other for cost, other in sorted(others, key=lambda other: other[0]) if cost <= limit]
    spaced = (with_spaces(text, _with_alternatives(cuts, reading)) for reading in readings)
    return list(dict.fromkeys(spaced))[: 1 + MAX_READINGS]


def _words(
    resources: Resources,
    text: str,
    method: SegmentMethod,
    vocabulary: ExtendedLexicon,
    preset: Preset,
    with_alternatives: bool,
) -> tuple[Cuts, list[Alternative]]:
    """The cuts between letters. Each method is imported when needed: the tagger must not wait for Numba."""
    match method:
        case "tagger":
            from engine.segment.tagger.tagger import Tagger

            return resources.get(Tagger).cuts(text), []
        case "search" | "best":
            from engine.segment.spaces.search import Viterbi

            search = Viterbi(text, vocabulary, preset.per_word, preset.margin if with_alternatives else 0)
            return search.cuts, list(search.alternatives()) if with_alternatives else []
        case _:
            assert_never(method)


def _within(alternative: Alternative, spans: list[Span]) -> bool:
    index = bisect_right(spans, alternative.start, key=lambda span: span.start)
    return index > 0 and alternative.end <= spans[index - 1].end


def _with_alternatives(cuts: Cuts, alternatives: Iterable[Alternative]) -> Cuts:
    """Apply the alternatives in turn, each unless an earlier one has taken some of its text."""
    cuts, taken = cuts.copy(), np.zeros_like(cuts)
    for alternative in alternatives:
        if not taken[alternative.start : alternative.end].any():
            taken[alternative.start : alternative.end] = True
            alternative.apply(cuts)
    return cuts
