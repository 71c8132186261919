"""From a text to the places where spaces go, by any method."""

from bisect import bisect_right
from collections.abc import Iterable

import numpy as np

from engine.english.text import Span
from engine.resources import Resources
from engine.segment.addresses import keep_addresses
from engine.segment.alphabet import Cuts, with_spaces
from engine.segment.damage import confine
from engine.segment.genre import Genre, genre_of
from engine.segment.punctuation import punctuate
from engine.segment.rival import Rival
from engine.segment.vocabulary import Vocabulary
from engine.settings import SegmentMethod

READINGS_LENGTH = 40
MOST_READINGS = 3
CLOSE_READING = 4.0


def restore_spaces(
    resources: Resources, text: str, method: SegmentMethod, vocabulary: Vocabulary
) -> list[str]:
    """The best reading and then, for a short text under `best`, those that came close."""
    genre, wants_readings = genre_of(text), method == "best" and len(text) <= READINGS_LENGTH
    asks_model = method == "best" and bool(resources.settings.models.language)
    cuts, rivals = _words(resources, text, method, vocabulary, genre, asks_model or wants_readings)
    rivals += punctuate(text, cuts)
    addresses = keep_addresses(text, cuts)
    damaged = confine(text, cuts, vocabulary)
    rivals = [rival for rival in rivals if _within(rival, damaged) and not _touches(rival, addresses)]
    if not rivals:
        return [with_spaces(text, cuts)]
    if asks_model and any(rival.cost <= genre.doubtful for rival in rivals):
        from engine.segment.doubts import Judge

        rivals = resources.get(Judge).reweigh(text, cuts, rivals, genre)
    rivals.sort(key=lambda rival: rival.cost)
    winners = [rival for rival in rivals if rival.cost < 0]
    readings = [winners]
    if wants_readings and rivals:
        limit = min(rivals[0].cost, 0) + CLOSE_READING
        others = [(0.0, []), *((rival.cost, [rival, *winners]) for rival in rivals)]
        readings += [other for cost, other in sorted(others, key=lambda other: other[0]) if cost <= limit]
    spaced = (with_spaces(text, _with_rivals(cuts, reading)) for reading in readings)
    return list(dict.fromkeys(spaced))[: 1 + MOST_READINGS]


def _words(
    resources: Resources,
    text: str,
    method: SegmentMethod,
    vocabulary: Vocabulary,
    genre: Genre,
    with_rivals: bool,
) -> tuple[Cuts, list[Rival]]:
    """The cuts between letters. Each method is imported when needed: the tagger must not wait for Numba."""
    if method == "tagger":
        from engine.segment.tagger import Tagger

        return resources.get(Tagger).cuts(text), []
    from engine.segment.search import Search

    search = Search(text, vocabulary, genre.per_word, genre.margin if with_rivals else 0)
    return search.cuts, list(search.rivals()) if with_rivals else []


def _within(rival: Rival, spans: list[Span]) -> bool:
    index = bisect_right(spans, rival.start, key=lambda span: span.start)
    return index > 0 and rival.end <= spans[index - 1].end


def _touches(rival: Rival, spans: list[Span]) -> bool:
    index = bisect_right(spans, rival.start, key=lambda span: span.end)
    return index < len(spans) and spans[index].start < rival.end


def _with_rivals(cuts: Cuts, rivals: Iterable[Rival]) -> Cuts:
    """Apply the rivals in turn, each unless an earlier one has taken some of its text."""
    cuts, taken = cuts.copy(), np.zeros_like(cuts)
    for rival in rivals:
        if not taken[rival.start : rival.end].any():
            taken[rival.start : rival.end] = True
            rival.apply(cuts)
    return cuts
