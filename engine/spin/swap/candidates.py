"""Finds the words and phrases that the lists offer something for, and what they offer."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

from engine.english.words import DETERMINERS, OBJECTS, PARTICLES
from engine.spin import guards
from engine.spin.analysis import Analysis
from engine.spin.lexicon import VERBS, Sense, Tag, Thesaurus
from engine.spin.swap import conditions

MAX_PHRASE = 5
NEARBY = 6
"""A word is not brought in this close to another use of it."""


class Tier(IntEnum):
    """How near in meaning a candidate is, by where it was found."""

    SURE = 0
    """Right wherever its frame holds, so it needs no model."""
    CLOSE = 1
    """Right unless the model objects."""
    PARTIAL = 2
    """Right for only some of the word's senses."""
    LOOSE = 3
    """Worth showing to someone who will choose."""
    UNFRAMED = 4
    """From a line whose frame does not hold."""
    RELATED = 5
    """From a line that lists the word but is not about it."""
    GUESSED = 6
    """From the model alone."""


@dataclass(slots=True)
class Candidate:
    text: str
    tier: Tier
    rank: int
    """Its place in its line."""
    tags: int
    """The readings of the original word under which it has the right form."""
    framed: bool = False
    """Whether its line asks for the word that follows."""
    cued: bool = False
    """Whether its line asks for any neighbour, and so has found its sense."""
    mutual: bool = False
    """Whether the lists also offer the original word for it."""


@dataclass(frozen=True, slots=True)
class Slot:
    places: range
    candidates: list[Candidate]


def slots(analysis: Analysis, thesaurus: Thesaurus, sentence: range, widest: Tier) -> Iterator[Slot]:
    """The places in a sentence that may change, longest phrase first, with no two overlapping."""
    at = sentence.start
    while at < sentence.stop:
        end = at
        while end < min(at + MAX_PHRASE, sentence.stop) and analysis.is_free(end):
            end += 1
        for places in (range(at, stop) for stop in range(end, at, -1)):
            if found := offered(analysis, thesaurus, places, widest):
                found = [candidate for candidate in found if _is_safe(analysis, places, candidate)]
                if found and analysis.is_whole(places) and not is_in_set_phrase(analysis, thesaurus, places):
                    yield Slot(places, found)
                at = places[-1]
                break
        at += 1


def offered(analysis: Analysis, thesaurus: Thesaurus, places: range, widest: Tier) -> list[Candidate]:
    """What the lists give for the words at `places`, inflected like them and spelt like the text."""
    form = _american(analysis, places)
    found: dict[str, Candidate] = {}
    for sense, lemma, tag in thesaurus.senses(form):
        applies = lemma in sense.heads and conditions.holds(sense.frame, analysis, places)
        if not applies and widest < Tier.UNFRAMED:
            continue
        signs = {condition[:2] for condition in sense.frame if applies and condition[0] in "<>"}
        framed = any(sign[0] == ">" != sign[1] for sign in signs)
        for rank, (other, tier) in enumerate(_members(sense, lemma)):
            tier = tier if applies else Tier.UNFRAMED if lemma in sense.heads else Tier.RELATED
            inflected = thesaurus.inflect(other, sense.part, tag)
            if tier > widest or not inflected or inflected == form:
                continue
            text = analysis.spell(inflected) or (inflected if widest >= Tier.RELATED else None)
            if not text:
                continue
            mutual = any(
                other in line.heads and lemma in line.heads + line.close + line.loose
                for line, *_ in thesaurus.senses(inflected)
            )
            new = Candidate(text, tier, rank, tag, framed, bool(signs), mutual)
            old = found.setdefault(text, new)
            if old.tier == tier:
                old.tags |= tag
                old.framed |= new.framed
                old.cued |= new.cued
            elif tier < old.tier:
                found[text] = new
    return list(found.values())


def is_in_set_phrase(analysis: Analysis, thesaurus: Thesaurus, places: range) -> bool:
    """Whether the words are part of a longer compound or idiom."""
    form = _american(analysis, places)
    middles = {form} | {lemma for _, lemma, _ in thesaurus.senses(form)}
    for start in range(max(0, places.start - MAX_PHRASE + 1), places.start + 1):
        for stop in range(places.stop, min(start + MAX_PHRASE + 1, len(analysis.keys)) + 1):
            if stop - start > len(places):
                before, after = analysis.keys[start : places.start], analysis.keys[places.stop : stop]
                phrases = {" ".join([*before, middle, *after]) for middle in middles}
                if any(not thesaurus.fixed.isdisjoint((each, each.removesuffix("s"))) for each in phrases):
                    return True
    return False


def _members(sense: Sense, lemma: str) -> Iterator[tuple[str, Tier]]:
    yield from ((other, Tier(sense.tier)) for other in sense.heads + sense.close if other != lemma)
    yield from ((other, Tier.LOOSE) for other in sense.loose if other != lemma)


def _american(analysis: Analysis, places: range) -> str:
    return " ".join(analysis.words.american.get(analysis.keys[at], analysis.keys[at]) for at in places)


def _is_safe(analysis: Analysis, places: range, candidate: Candidate) -> bool:
    """The rules that hold whatever a model thinks."""
    words = candidate.text.split()
    if any(map(guards.is_fixed, words)) or analysis.words.contrast(analysis.keys[places[0]], candidate.text):
        return False
    never_a_name = Tag.ADVERB | Tag.PHRASE | (Tag.ADJECTIVE if candidate.cued else 0)
    if analysis.tokens[places[0]].text[0].isupper() and not candidate.tags & never_a_name:
        return False
    nearby = analysis.keys[max(0, places.start - NEARBY) : places.stop + NEARBY]
    own = analysis.keys[places.start : places.stop]
    if nearby.count(key := max(words, key=len)) > own.count(key) or words[-1] == analysis.key(places.stop):
        return False
    if candidate.tags & VERBS and not candidate.framed:
        following = [analysis.key(places.stop + step) for step in range(3)]
        if following[0] in PARTICLES:
            return False
        if following[0] in OBJECTS and (following[1] in PARTICLES or len(words) > 1):
            return False
        if following[0] in DETERMINERS and following[2] in PARTICLES:
            return False
    return True
