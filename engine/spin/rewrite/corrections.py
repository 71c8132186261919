"""The mode `correct`, and what kind of mistake each of its changes mends."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import partial
from itertools import chain

from engine.documents.edits import Change, difference
from engine.english.frequencies import dictionary
from engine.english.words import BE, DO, HAVE, MODALS, PREPOSITIONS, word_set
from engine.models.cross_encoder import CrossEncoder
from engine.models.writer.types import Writer
from engine.problems import Problem
from engine.resources import Resources
from engine.spin.lexicon import VERBS, Tag, Words
from engine.spin.rewrite import facts, prompts
from engine.spin.rewrite.alignment import exchanged, keys, lemmas
from engine.spin.rewrite.attempts import Outcome, attempt
from engine.spin.rewrite.facts import Rewrite
from engine.spin.rewrite.modes import MESSAGE, Aim
from engine.spin.rewrite.sentences import Source

COPY_BONUS, LEARNER_BONUS = 2.5, -0.7
"""In nats. The first keeps the writer from polishing what is right, and the other from copying a mistake."""
SLIPS = ("capital letter", "spacing", "punctuation", "apostrophe", "spelling")
"""The kinds of mistake that anyone makes."""
MIN_LIKENESS = 0.55
"""Of a text to its correction, or a misspelling to its word, as the share of their letters that match."""
MAX_CONTRADICTION = 0.8
_ARTICLES = word_set("a an the")
_HOMOPHONES = dict.fromkeys(("2", "two"), word_set("to too")) | dict.fromkeys(("4", "four"), word_set("for"))
_AUXILIARIES = BE | DO | HAVE | MODALS


def aim(resources: Resources) -> Aim:
    checks = (
        facts.keeps_its_size,
        facts.keeps_locked,
        _keeps_numbers,
        facts.keeps_currency,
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


def corrected(resources: Resources, writer: Writer, sources: Sequence[Source], seed: int) -> list[Outcome]:
    """A cautious reading of each piece, and a bolder one wherever that finds more than slips."""
    cautious, words = aim(resources), resources.get(Words)
    outcomes = attempt(resources, writer, cautious, sources, seed, 1)
    faulty = [
        at
        for at, (source, outcome) in enumerate(zip(sources, outcomes, strict=True))
        if not outcome.passed or _is_more_than_slips(source.text, outcome.passed[0].text, words)
    ]
    bold = replace(cautious, ask=prompts.CORRECT_LEARNER, copy_bonus=LEARNER_BONUS)
    again = attempt(resources, writer, bold, [sources[at] for at in faulty], seed, 1, rounds=1)
    for at, outcome in zip(faulty, again, strict=True):
        if outcome.passed and outcome.passed[0].text != sources[at].text:
            outcomes[at] = outcome
    return outcomes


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


def _is_more_than_slips(old: str, new: str, words: Words) -> bool:
    return any(kind(change, words) not in SLIPS for change in difference(old, new))


def _keeps_numbers(rewrite: Rewrite) -> Iterator[Problem]:
    """But for one that stands for its homophone, as in "thanks 4 coming". One in words may be mended in."""
    had, added = keys(rewrite.old), exchanged(rewrite.old, rewrite.new)[1]
    lost = (each for each in facts.keeps_quantities(rewrite) if each.span in had)
    for problem in chain(facts.keeps_numerals(rewrite), lost):
        if _HOMOPHONES.get(problem.span, frozenset()).isdisjoint(added):
            yield problem


def _is_the_same_text(rewrite: Rewrite) -> Iterator[Problem]:
    """And so no reply to it, and no part of it."""
    old, new = ("".join(keys(text)) for text in (rewrite.old, rewrite.new))
    if SequenceMatcher(None, old, new, autojunk=False).ratio() < MIN_LIKENESS or 3 * len(new) < 2 * len(old):
        yield Problem("rewritten", "", "Give the whole text, and change only its mistakes.")


def _contradicts_nothing(resources: Resources, rewrite: Rewrite) -> Iterator[Problem]:
    """The entailment model takes a misspelt word for another word, so slips are not put to it."""
    if _is_more_than_slips(rewrite.old, rewrite.new, resources.get(Words)):
        both = resources.get(CrossEncoder).classify([(rewrite.old, rewrite.new), (rewrite.new, rewrite.old)])
        if min(each.contradiction for each in both) > MAX_CONTRADICTION:
            yield Problem("meaning", "", "Keep what its author means.")
