"""Checks and judges `formal`, which rewrites a message whole, since nearly every word of it may change."""

import re
from collections.abc import Sequence
from dataclasses import replace

from engine.english.obscenity import is_obscene
from engine.english.words import MODALS, NEGATIONS, word_set
from engine.models.cross_encoder import CrossEncoder
from engine.resources import Resources
from engine.spin import guards
from engine.spin.lexicon import Thesaurus, Words
from engine.spin.rewrite.alignment import Edit, Option, keys, plain, unrelated
from engine.spin.rewrite.candidates.shorthand import in_full
from engine.spin.rewrite.checks import rules
from engine.spin.rewrite.checks.rules import Rewrite, Rule
from engine.spin.rewrite.sources import MAX_MESSAGE, Source

MAX_NEW_CONTENT = 2
"""How many more content words may come than go, courtesies aside."""
MIN_ENTAILMENT, MIN_CASUAL_ENTAILMENT = 0.9, 0.25
"""In each direction. A short, casual message needs less, since the entailment model reads slang poorly."""
_PLEASANTRY = re.compile(
    r"\b(?:hello|hi|oops|ok(?:ay)?(?: cool)?|by the way|to be honest|for your information|unfortunately"
    r"|(?:just a )?heads up|I am afraid(?: that)?|I (?:am sorry|regret|would like) to (?:say|inform you) that"
    r"|(?:I am )?sorry(?:,? but| that)?|please(?: note that)?"
    r"|thanks(?! to| for)|thank you(?! for))\b[,.!]? ?",
    re.IGNORECASE,
)
"""What adds manners and no meaning, and is left out when a candidate is compared with its message."""
_COURTESIES = word_set(
    """please hello thank sorry afraid apologise apologize grateful appreciate kindly inform note like
    possible able"""
)
_REFUSALS = NEGATIONS | word_set("unable unavailable impossible unsure unclear unhappy")
_CONDITIONS = word_set("unless until except before after only")
_CLOCK = re.compile(r"\d+(?:[.:]\d+)? ?(?:[ap]m|mins?|hrs?)\W*")
_FIGURE = re.compile(r"\d+|(?:(?<=\d)|(?<=\d ))[ap](?=\.?m\b)")
_REQUEST = re.compile(r"\?|\b(?:please|grateful|appreciate|wonder\w*|like to (?:know|ask))\b", re.IGNORECASE)


def options(resources: Resources, source: Source, candidates: Sequence[str]) -> list[Option]:
    """The candidates that pass; if none does, the message with its shorthand spelt out."""
    old = " ".join(in_full(source).split())
    loose = replace(
        source,
        locked=tuple(span for span in source.locked if not _CLOCK.fullmatch(source.text[slice(*span)])),
    )
    words, thesaurus = resources.get(Words), resources.get(Thesaurus)
    written = [
        new
        for new in dict.fromkeys(candidates)
        if not rules.broken(Rewrite(loose, old, new, words, thesaurus), FORMAL)
    ]
    tidy = _tidied(old, source)
    message, *bare = (_PLEASANTRY.sub("", text).strip() or text for text in (tidy, *written))
    pairs = [pair for new in bare for pair in ((message, new), (new, message))]
    entailed = [each.entailment for each in resources.get(CrossEncoder).classify(pairs)]
    is_casual = tidy != source.text and len(source.text) <= MAX_MESSAGE
    bar = MIN_CASUAL_ENTAILMENT if is_casual else MIN_ENTAILMENT
    passed = [
        new
        for new, forward, backward in zip(written, entailed[::2], entailed[1::2], strict=True)
        if min(forward, backward) >= bar
    ]
    # The writer's first candidate is its least random, and far the best, so the rank serves as the risk.
    return [Option(Edit(0, len(source.text), new), rank / 2) for rank, new in enumerate(passed or [tidy])]


def _tidied(text: str, source: Source) -> str:
    """With a capital and a full stop, unless something locked stands there."""
    ends = {end for _, end in source.locked}
    opens_locked = any(text.startswith(source.text[:end]) for start, end in source.locked if start == 0)
    opened = text if opens_locked else text[0].upper() + text[1:]
    opened = re.sub(r"^(Hello|Yes) (?=\w)", r"\1, ", opened)
    if not text[-1].isalnum() or (len(source.text) in ends and not text.split()[-1].isalnum()):
        return opened
    return f"{opened}."


def keeps_facts(rewrite: Rewrite) -> bool:
    """Figures, days and units stay. A short form may grow, as "sat" does into "Saturday"."""

    def facts(found: list[str]) -> list[str]:
        plain_ones = MODALS | NEGATIONS | {"one", "minutes", "minute"}
        return [key for key in found if guards.is_fixed(key) and key not in plain_ones and "'" not in key]

    figures = [
        sorted(_FIGURE.findall(text.replace(":00", "").lower())) for text in (rewrite.old, rewrite.new)
    ]
    old, new = keys(rewrite.old), keys(rewrite.new)
    return (
        figures[0] == figures[1]
        and all(key in new for key in facts(rewrite.removed))
        and all(key in old or key[:3] in rewrite.removed for key in facts(rewrite.added))
    )


def keeps_names(rewrite: Rewrite) -> bool:
    """A name may gain its capital, but none comes or goes."""
    old, new = plain(rewrite.old).lower(), plain(rewrite.new).lower()
    first = keys(rewrite.old)[:1] if rewrite.old[0].isupper() else []
    names = [*rules.names(rewrite.old), *(key for key in first if not rewrite.is_known(key))]
    return all(name.lower() in new for name in names) and all(
        word.lower().replace("-", "") in old.replace("-", "")
        or (guards.is_fixed(word.lower()) and word.lower()[:3] in old)
        for name in rules.names(rewrite.new)
        for word in name.split()
    )


def keeps_polarity(rewrite: Rewrite) -> bool:
    """A refusal stays one, and none is added."""
    old, new = (
        sum(
            key.removesuffix("'s") in _REFUSALS or key.endswith("n't")
            for key in keys(
                re.sub(" or not|no problem|never mind", "", text.lower().replace("no-one", "nobody"))
            )
        )
        for text in (rewrite.old, rewrite.new)
    )
    return new <= old and bool(new) == bool(old)


def keeps_conditions(rewrite: Rewrite) -> bool:
    """An "if" may come in, as a courtesy, but none may go. Nor may a hedge."""
    old, new = set(keys(rewrite.old)), set(keys(rewrite.new))
    hedges = word_set("might may maybe perhaps possibly probably likely fairly quite believe")
    return (
        old & _CONDITIONS == new & _CONDITIONS
        and ("if" not in old or bool(new & {"if", "whether", "should", "may"}))
        and (old.isdisjoint(hedges) or not new.isdisjoint(hedges))
    )


def keeps_speakers(rewrite: Rewrite) -> bool:
    """What "you" did is not put on "me", an order does not become a remark, and nobody drops out."""
    bare = [_PLEASANTRY.sub("", text).strip() for text in (rewrite.old, rewrite.new)]
    old, new = ({rules.PERSONS.get(key.partition("'")[0]) for key in keys(text)} for text in bare)
    if _REQUEST.search(rewrite.new) or "thank" in rewrite.new.lower():
        new.add("you")
    is_order = re.match(r"(?i)(?:do not|never) ", bare[0])
    return (
        old - {None, "i"} <= new
        and ("i" not in old or bool(new & {"i", "we"}))
        and not (is_order and bare[1][:2] == "I ")
    )


def still_asks(rewrite: Rewrite) -> bool:
    return "?" not in rewrite.old or bool(_REQUEST.search(rewrite.new))


def adds_only_courtesy(rewrite: Rewrite) -> bool:
    added = [key for key in unrelated(rewrite.added, rewrite.removed) if key not in _COURTESIES]
    lost = unrelated(rewrite.removed, rewrite.added)
    genders = {rules.PERSONS.get(key) for key in rewrite.added} - {
        rules.PERSONS.get(key) for key in keys(rewrite.old)
    }
    return (
        len(added) - len(lost) <= MAX_NEW_CONTENT
        and not genders & {"he", "she"}
        and not any(map(is_obscene, rewrite.added))
        and not re.search(r"[^\w\s,.;:?!'-]", "".join(set(plain(rewrite.new)) - set(plain(rewrite.old))))
    )


FORMAL: tuple[Rule, ...] = (
    rules.keeps_locked,
    keeps_facts,
    keeps_names,
    keeps_polarity,
    keeps_conditions,
    keeps_speakers,
    still_asks,
    adds_only_courtesy,
)
