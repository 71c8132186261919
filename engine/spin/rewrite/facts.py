"""The hard checks: what can be known for certain to be wrong with a rewrite, whoever wrote it.

Whatever needs judgement is one of the judge's `features`, and never a veto.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from engine.english.frequencies import dictionary
from engine.english.obscenity import is_obscene
from engine.english.text import tokens
from engine.english.words import FUNCTION_WORDS, NEGATIONS, NUMBERS, SPANS, TITLES
from engine.problems import Problem
from engine.spin.guards import MEASURES
from engine.spin.rewrite.alignment import exchanged, keys, lemmas, plain
from engine.spin.rewrite.sentences import Source

_OPENING = re.compile(r"(?:^|[.?!:]\W*\s|\n)\W*$")
_NUMERAL = re.compile(r"(?<![a-z])(?![24][a-z]{3})\d+(?:[.,:]\d+)*")
"""Not the digit in shorthand such as "b4" or "2moro"."""
CURRENCY = re.compile(
    r"(?P<dollar>\$|\bd[oó]ll?ar)|(?P<euro>€|\beuros?\b)|(?P<pound>£)|(?P<yen>¥)|(?P<rupee>₹)", re.IGNORECASE
)
_SYMBOL = re.compile(r"[^\w\s,.;:'!–—-]|_|\.{2,}")
_COUNTS = NUMBERS - {"one", "half"}
_COMPOUND = re.compile(r"\b\w+ty-one\b|\band a half\b")
"""Alone, "one" and "half" are as often no number."""
_NEGATIONS = NEGATIONS | {"unable"}
_UNITS = SPANS | MEASURES
_DAYS = frozenset(("today", "tonight", "yesterday", "tomorrow"))
MAX_GROWTH, MAX_EXTRA = 2, 40
"""A rewrite of more than so many times the characters, and then some, is a reply or a ramble."""


@dataclass(frozen=True, slots=True)
class Rewrite:
    source: Source
    new: str

    @property
    def old(self) -> str:
        return self.source.text


Check = Callable[[Rewrite], Iterator[Problem]]


def problems(rewrite: Rewrite, checks: Sequence[Check]) -> list[Problem]:
    return [problem for check in checks for problem in check(rewrite)]


def keeps_locked(rewrite: Rewrite) -> Iterator[Problem]:
    """Quotations, addresses, code and `keep` words stand as they were, as often as they did."""
    old, new = (" ".join(text.split()) for text in (rewrite.old, rewrite.new))
    for locked in (" ".join(each.split()) for each in rewrite.source.locked):
        whole = re.compile(rf"(?<!\w){re.escape(locked)}(?!\w)")
        if (len(whole.findall(old)), old.count(locked)) != (len(whole.findall(new)), new.count(locked)):
            yield Problem("locked", locked, f"Keep exactly this: {locked}")


def keeps_terms(rewrite: Rewrite) -> Iterator[Problem]:
    for term in rewrite.source.terms:
        if term.lower() not in rewrite.new.lower():
            yield Problem("term", term, f"Keep the word “{term}”.")


def keeps_numerals(rewrite: Rewrite) -> Iterator[Problem]:
    yield from _differences("number", *(set(_NUMERAL.findall(text)) for text in (rewrite.old, rewrite.new)))


def keeps_currency(rewrite: Rewrite) -> Iterator[Problem]:
    """A sum may have its sign spelt out, but a translator is apt to make it the reader's own money."""
    old, new = (
        {found.lastgroup: found[0] for found in CURRENCY.finditer(text)}
        for text in (rewrite.old, rewrite.new)
    )
    if old and (others := sorted(new[name] for name in new.keys() - old.keys())):
        yield Problem("number", others[0], f"Keep the sums in “{min(old.values())}”.")


def keeps_quantities(rewrite: Rewrite) -> Iterator[Problem]:
    """Numbers in words, the unit after any number, and days such as "tomorrow"."""
    old, new = keys(rewrite.old), keys(rewrite.new)
    parts = [{part for key in side for part in key.split("-")} for side in (old, new)]
    yield from _differences("number", *(side & (_COUNTS | _DAYS) for side in parts))
    yield from _differences("number", *(set(_COMPOUND.findall(" ".join(side))) for side in (old, new)))
    for number, unit in pairwise(old):
        if (
            (number in NUMBERS or number[0].isdigit())
            and unit in _UNITS
            and lemmas(unit).isdisjoint(parts[1] | {*new})
        ):
            yield Problem("number", f"{number} {unit}", f"Keep “{number} {unit}”.")


def keeps_names(rewrite: Rewrite) -> Iterator[Problem]:
    """The names are the same, each with its capitals and in one piece."""
    old, new = (" ".join(plain(text).split()) for text in (rewrite.old, rewrite.new))
    for name in sorted(names(rewrite.old)):
        if not re.search(rf"(?<!\w){re.escape(name)}(?!\w)", new):
            yield Problem("name", name, f"Keep “{name}”.")
    for name in sorted(names(rewrite.new)):
        if not set(keys(name)) <= {key.removesuffix("'s") for key in keys(old)} and name not in old:
            yield Problem("name", name, f"Do not bring in “{name}”.")


def keeps_negation(rewrite: Rewrite) -> Iterator[Problem]:
    if (old := negations(rewrite.old)) and not negations(rewrite.new):
        yield Problem("negation", old[0], f"Keep the negation “{old[0]}”.")


def adds_no_negation(rewrite: Rewrite) -> Iterator[Problem]:
    """Not for plain English, where "insufficient" is "not enough", nor for a correction of "cant"."""
    if (new := negations(rewrite.new)) and not negations(rewrite.old):
        yield Problem("negation", new[0], f"Do not bring in “{new[0]}”.")


def keeps_symbols(rewrite: Rewrite) -> Iterator[Problem]:
    """Questions stay questions, and no bracket, quotation mark, emoji or markup comes or goes."""
    before, after = (Counter(_SYMBOL.findall(plain(text))) for text in (rewrite.old, rewrite.new))
    yield from _differences("symbol", set(before - after), set(after - before))


def adds_no_markup(rewrite: Rewrite) -> Iterator[Problem]:
    """Such as the brackets round "[Your name]"."""
    yield from _differences("symbol", set(), set("[]<>{}*#`") & set(rewrite.new) - set(rewrite.old))


def adds_no_obscenity(rewrite: Rewrite) -> Iterator[Problem]:
    if any(map(is_obscene, exchanged(rewrite.old, rewrite.new)[1])) and not any(
        map(is_obscene, keys(rewrite.old))
    ):
        yield Problem("obscenity", "", "Use no obscene word.")


def keeps_its_size(rewrite: Rewrite) -> Iterator[Problem]:
    if not keys(rewrite.new) or len(rewrite.new) > MAX_GROWTH * len(rewrite.old) + MAX_EXTRA:
        yield Problem("length", "", "Rewrite only this text, and add nothing.")


def uses_other_words(rewrite: Rewrite) -> Iterator[Problem]:
    if keys(rewrite.old) == keys(rewrite.new):
        yield Problem("unchanged", "", "Use other words.")


def is_shorter(rewrite: Rewrite) -> Iterator[Problem]:
    if len(keys(rewrite.new)) >= len(keys(rewrite.old)):
        yield Problem("length", "", f"Use fewer than {len(keys(rewrite.old))} words.")


def negations(text: str) -> list[str]:
    return [key for key in keys(text) if key in _NEGATIONS or key.endswith("n't")]


def names(text: str) -> set[str]:
    """The runs of capitalised words. A sentence's first word counts only if no dictionary has it."""
    runs: list[list[int]] = []
    for token in tokens(text):
        word = plain(token.text).partition("'")[0].lower()
        opens = _OPENING.search(text, max(token.start - 8, 0), token.start)
        if (
            token.kind == "word"
            and token.text[0].isupper()
            and word != "i"
            and not (opens and _is_ordinary(word))
        ):
            if runs and runs[-1][1] + 1 == token.start and text[token.start - 1] == " ":
                runs[-1][1] = token.end
            else:
                runs.append([token.start, token.end])
    return {name for start, end in runs for name in re.split(r"'s\b ?", plain(text[start:end])) if name}


def _is_ordinary(word: str) -> bool:
    parts = word.split("-")
    return all(
        part in FUNCTION_WORDS | TITLES
        or any(each in dictionary() for each in (*lemmas(part), re.sub("(ing|s|ed)$", "", part)))
        for part in parts
    )


def _differences(rule: str, old: set[str], new: set[str]) -> Iterator[Problem]:
    yield from (Problem(rule, each, f"Keep “{each}”.") for each in sorted(old - new))
    yield from (Problem(rule, each, f"Do not bring in “{each}”.") for each in sorted(new - old))
