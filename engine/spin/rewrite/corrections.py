"""The mode `correct`, and what kind of mistake each of its changes mends."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import partial

from engine.documents.edits import Change
from engine.english.frequencies import dictionary
from engine.english.words import BE, DO, HAVE, MODALS, PREPOSITIONS, word_set
from engine.models.cross_encoder import CrossEncoder
from engine.problems import Problem
from engine.resources import Resources
from engine.spin.lexicon import VERBS, Tag, Words
from engine.spin.rewrite import facts, prompts
from engine.spin.rewrite.alignment import exchanged, keys, lemmas
from engine.spin.rewrite.facts import Rewrite
from engine.spin.rewrite.modes import MESSAGE, Aim

COPY_BONUS = 1.0
"""In nats. It keeps the writer from polishing what is right."""
MIN_LIKENESS = 0.55
"""Of a text to its correction, or a misspelling to its word, as the share of their letters that match."""
MAX_CONTRADICTION = 0.8
_ARTICLES = word_set("a an the")
_AUXILIARIES = BE | DO | HAVE | MODALS


def aim(resources: Resources) -> Aim:
    checks = (
        facts.keeps_its_size,
        facts.keeps_locked,
        facts.keeps_numerals,
        facts.adds_no_markup,
        facts.adds_no_obscenity,
        facts.keeps_negation,
        _is_the_same_text,
        partial(_contradicts_nothing, resources),
    )
    return Aim(
        "correct",
        prompts.CORRECT_PROMPT,
        prompts.CORRECT,
        checks,
        "code",
        MESSAGE,
        (0.0,),
        copy_bonus=COPY_BONUS,
    )


def kind(change: Change, words: Words) -> str:
    """What a correction mends, in the manner of ERRANT (Bryant et al., 2017)."""
    old, new = keys(change.old), keys(change.new)
    if old == new:
        if change.old.lower() == change.new.lower():
            return "capital letter"
        return "spacing" if "".join(change.old.split()) == "".join(change.new.split()) else "punctuation"
    if "".join(old).replace("'", "") == "".join(new).replace("'", ""):
        return "apostrophe" if len(old) == len(new) else "spacing"
    removed, added = exchanged(change.old, change.new)
    differing = {*removed, *added}
    for name, members in (
        ("word order", frozenset[str]()),
        ("article", _ARTICLES),
        ("preposition", PREPOSITIONS),
    ):
        if differing <= members:
            return name
    if any(key.isalpha() and key not in dictionary() and key not in ("a", "i") for key in removed):
        return "spelling"
    pairs = [(gone, come) for gone in removed for come in added if not lemmas(gone).isdisjoint(lemmas(come))]
    if any(Tag.PLURAL & (words.tags(a) ^ words.tags(b)) and not VERBS & words.tags(a) for a, b in pairs):
        return "singular or plural"
    if pairs or differing <= _AUXILIARIES:
        return "word form"
    return "word choice" if removed and added else "missing word" if added else "extra word"


def _is_the_same_text(rewrite: Rewrite) -> Iterator[Problem]:
    """And so no reply to it, and no part of it."""
    old, new = ("".join(keys(text)) for text in (rewrite.old, rewrite.new))
    if SequenceMatcher(None, old, new, autojunk=False).ratio() < MIN_LIKENESS or 3 * len(new) < 2 * len(old):
        yield Problem("rewritten", "", "Give the whole text, and change only its mistakes.")


def _contradicts_nothing(resources: Resources, rewrite: Rewrite) -> Iterator[Problem]:
    if keys(rewrite.old) != keys(rewrite.new):
        both = resources.get(CrossEncoder).classify([(rewrite.old, rewrite.new), (rewrite.new, rewrite.old)])
        if min(each.contradiction for each in both) > MAX_CONTRADICTION:
            yield Problem("meaning", "", "Keep what its author means.")
