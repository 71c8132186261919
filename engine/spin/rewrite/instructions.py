"""Rewriting as the user's own words say. A fact may change only where they ask for that."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from engine.english.words import word_set
from engine.problems import Problem
from engine.spin.results import Mode
from engine.spin.rewrite import facts, prompts
from engine.spin.rewrite.alignment import is_content, keys, plain
from engine.spin.rewrite.facts import Check, Rewrite
from engine.spin.rewrite.modes import JUDGED, Aim

REACH = 900
"""A text of up to so many characters is edited as a whole, so that what is added is added once."""
_KEEPING = re.compile(
    r"(?:please )?(?:keep|use|leave|do(?: not|n't) (?:change|touch)) "
    r"(?:the (?:word|phrase|term|name)s? |(?=[\"']))"
    r"[\"']?([^\"',]+?)[\"']?(?: in| alone| as it is)?[.!]?",
    re.IGNORECASE,
)
_REMOVING = re.compile(
    r"\b(?:remov|delet|drop|cut|omit|hid|anonym|without|instead|replac|\w+ out\b)|n[o']?t (?:mention|say|inc)"
)
_DELETING = re.compile(
    r"\W*(?:please )?(?:remove|delete|drop|omit|(?:take|cut) out|don't mention)\b"
    r"(?:(?! and | but | from )[^,;.])*"
)
_STAYING = word_set("keep stay stays leave still")
_RESPELLING = re.compile(r"\b(?:spell|americ|british|line)")
_PART = re.compile(r"[^\W\d]+|\d+|[^\w\s']")
_FACTS = (facts.keeps_locked, facts.keeps_numerals, facts.keeps_quantities, facts.keeps_names)
MIN_CONTENT = 6
"""An edit of a text with so many content words keeps one at least."""


def word_to_keep(instruction: str) -> str:
    """The word, if all that the instruction asks is that the text should have it."""
    return found[1] if (found := _KEEPING.fullmatch(plain(instruction).strip())) else ""


def aim(instruction: str, mode: Mode, text: str, is_plain: bool) -> Aim:
    wish = prompts.CORRECT if mode == "correct" else "" if mode == "standard" else JUDGED[mode].ask
    ask = prompts.FOLLOW.format(f"{wish} {'; '.join(instruction.splitlines())}".strip())
    checks: list[Check] = [facts.adds_no_markup, facts.adds_no_obscenity, _is_an_edit]
    checks.append(partial(_changes_only_what_is_asked, plain(instruction).lower()))
    if len(text) <= REACH and (is_plain or "\n" not in text.strip()):  # One part of many may rightly stay.
        checks += [_does_something, partial(_removes_what_is_named, plain(instruction).lower())]
    if not facts.CURRENCY.search(instruction):
        checks.append(facts.keeps_currency)
    return Aim(
        "instructed",
        prompts.INSTRUCTED_PROMPT,
        ask,
        checks,
        "code",
        REACH,
        (0.3,),
        restores_voice=not _RESPELLING.search(instruction.lower()),
        across_lines=is_plain,
    )


def _is_an_edit(rewrite: Rewrite) -> Iterator[Problem]:
    """And so no refusal or comment."""
    old, new = (set(filter(is_content, keys(text))) for text in (rewrite.old, rewrite.new))
    if len(old) >= MIN_CONTENT and old.isdisjoint(new):
        yield Problem("rewritten", "", "Reply with the edited text alone.")


def _unlisted(text: str) -> str:
    """The numbers of a list's items are no facts."""
    return re.sub(r"(?m)^\d{1,2}[.)] ", "", text)


def _removes_what_is_named(instruction: str, rewrite: Rewrite) -> Iterator[Problem]:
    """Where something is to go, and the instruction has words of the text, one of them goes."""
    clause = found[0] if (found := _DELETING.match(instruction)) else ""
    named = sorted(filter(is_content, set(keys(clause)).intersection(keys(rewrite.old))))
    if named and set(named) <= set(keys(rewrite.new)):
        yield Problem("unchanged", named[0], f"Leave out “{named[0]}”.")


def _does_something(rewrite: Rewrite) -> Iterator[Problem]:
    if rewrite.new == rewrite.old:
        yield Problem("unchanged", "", "Make that change.")


def _changes_only_what_is_asked(instruction: str, rewrite: Rewrite) -> Iterator[Problem]:
    """A fact may come if the instruction has it, and go if it is named, replaced, or something is to go."""
    said, had, has = set(_PART.findall(instruction)), keys(rewrite.old), keys(rewrite.new)
    kept = {word_to_keep(instruction)} if word_to_keep(instruction).isalpha() else set()
    if said & _STAYING and not _REMOVING.search(instruction):
        kept |= set(filter(is_content, said.intersection(had))) - _STAYING
    yield from (Problem("locked", word, f"Use the word “{word}”.") for word in sorted(kept.difference(has)))
    found = facts.problems(
        Rewrite(replace(rewrite.source, text=_unlisted(rewrite.old)), _unlisted(rewrite.new)), _FACTS
    )
    recased = rewrite.old.lower(), rewrite.new.lower()
    found = [x for x in found if x.rule != "name" or not all(x.span.lower() in text for text in recased)]
    come = [
        each for each in found if each.span not in rewrite.old and each.span.lower() not in keys(rewrite.old)
    ]
    gone = [each for each in found if each not in come]
    unasked = [each for each in found if not said.issuperset(_PART.findall(each.span.lower()))]
    yield from (each for each in come if each in unasked)
    replaced = {each.rule for each in come if each not in unasked}
    if not _REMOVING.search(instruction):
        yield from (each for each in gone if each in unasked and each.rule not in replaced)
