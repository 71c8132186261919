"""What can be corrected with no model: common misspellings, spacing and capitals."""

import re

from engine.documents.edits import Change, apply, difference
from engine.english.frequencies import dictionary
from engine.english.spelling import Spelling
from engine.english.text import Token, tokens
from engine.english.words import ABBREVIATIONS, STOPS, lookup_form, word_set
from engine.resources import Resources
from engine.spin.analysis import Analysis
from engine.spin.results import Draft
from engine.spin.rewrite.sentences import Source, sources

_CAPITALISED = word_set(
    """i i'm i've i'll i'd monday tuesday wednesday thursday friday saturday sunday january february april
    june july september october november december"""
)
_MARKS = frozenset(",;.?!")


def proofread_drafts(resources: Resources, analysis: Analysis, variants: int) -> list[Draft]:
    drafts = []
    for source in sources(analysis):
        changes = difference(source.text, proofread(resources, source), source.start)
        end = source.start + len(source.text)
        drafts.append(Draft(source.start, end, [changes] * variants, [[change] for change in changes]))
    return drafts


def proofread(resources: Resources, source: Source) -> str:
    spelling, text, found = resources.get(Spelling), source.text, tokens(source.text)
    spans = (each.span() for part in source.locked for each in re.finditer(re.escape(part), text))
    locked = {at for span in spans for at in range(*span)}
    changes = []
    for at, token in enumerate(found):
        before = found[max(at - 2, 0) : at]
        start = before[-1].end if before else token.start
        if not locked.isdisjoint(range(start - 1, token.end)):
            continue
        gap = _gap(text[start : token.start], before, token, text[token.end : token.end + 1])
        new = gap + _word(spelling, before, token, len(found) > 2 and not source.goes_on)
        changes.append(Change(start, token.end, text[start : token.end], new))
    return apply(text, changes)


def _gap(gap: str, before: list[Token], token: Token, after: str) -> str:
    if gap.strip(" ") or not before:
        return gap
    if token.text in _MARKS and before[-1].kind == "word":
        is_mark = not after.strip() or after in _MARKS or token.text == ","
        return "" if is_mark else gap[:1]
    between_words = len(before) == 2 and before[0].kind == token.kind == "word" and before[1].text in _MARKS
    if between_words and (before[1].text != "." or (token.text.istitle() and before[0].text in dictionary())):
        return " "
    return gap[:1]


def _word(spelling: Spelling, before: list[Token], token: Token, is_sentence: bool) -> str:
    word = token.text
    if token.kind != "word" or not re.fullmatch(r"[A-Za-z][a-z'’]*", word):
        return word
    opens = (
        len(before) == 2
        and before[1].text in STOPS[:3]
        and len(before[0].text) > 1
        and before[0].text.lower().rstrip(".") not in ABBREVIATIONS | {"etc"}
    ) or (not before and is_sentence)
    if (word.islower() or opens) and spelling.is_misspelt(word):
        word = spelling.correction(lookup_form(word)) or word
    is_capital = opens or token.text[0].isupper() or lookup_form(word) in _CAPITALISED
    return word[0].upper() + word[1:] if is_capital else word
