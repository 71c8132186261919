"""What no method may touch, or bring in: numbers, names, negations, quotations, code and the like."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Literal

from engine.english.words import MODALS, NEGATIONS, NUMBERS, ORDINALS, SPANS, word_set
from engine.errors import InputError
from engine.spin.quotations import quotations

MAX_KEPT = 500


MEASURES = word_set(
    """percent cent cents pence pound pounds dollar dollars euro euros yen mile miles inch inches feet metres
    meters kilometres kilometers tonnes tons ounces grams litres liters gallons acres today tonight yesterday
    tomorrow noon midnight monday tuesday wednesday thursday friday saturday sunday january february april
    june july august september october november december"""
)
TIMES = word_set("morning mornings afternoon afternoons evening evenings night nights summer autumn winter")
_FIXED = NEGATIONS | MODALS | NUMBERS | ORDINALS | SPANS | MEASURES | TIMES
UNITS = word_set("cup foot yard degree stone barrel point bit dose")
"""Everyday words that are units even two words after a number, as in "2 level cups"."""

Locks = Literal["code", "quotations", "figures"]
"""How much is protected. Each level includes those before it."""

# Straight marks do not show which way they face, so plain pairs count too.
_QUOTED = [re.compile(r'"[^"\n]*+"'), re.compile(r"(?m)^[^\S\n]*+>.*")]
_FIGURE = re.compile(r"(?<!\S)(?=\S*?(?:[\d_/\\@#=$%^+|]|&\w|\w[.:]+\w|\w\()|--?\w)\S++")
"""Anything between spaces that holds a digit, a symbol, a call, an option or an inner stop."""
_PATTERNS = [
    r"(?ms)^[^\S\n]*+(```|~~~).*?(?:^[^\S\n]*+\1|\Z)",
    r"(`{1,3}+)(?:(?!\n[^\S\n]*\n)[^`])++\1",
    r"(?is)<(code|pre|script|style)\b.*?(?:</\1>|\Z)|<!--.*?(?:-->|\Z)",
    r"</?[A-Za-z][^<>]*+>",
    r"\[[^\[\]]*+\](?:\([^()\n]*+\))?",
    r"\{[^{}\n]*+\}",
    r"\b[a-zA-Z] ?[<>=≤≥] ?-?[\d.]*\d",
    r"\$\$[^$]++\$\$|\$(?=[A-Za-z\\])[^$\n]++\$",
    # A line that ends or begins as a program's does.
    r"(?m)^.*(?:[{}]|\);)[^\S\n]*$",
    r"(?m)^[^\S\n]*+(?:\$ |[\w.]++ [+-]?= |(?:def|import|class) [\w.]++(?:[(:]|\r?$)).*",
    r"(?m)^[^\S\n]*+(?:(?:export )?(?:const|let|var) \w++ =|export (?:default|function|class) \w).*",
    r"""(?m)^[^\S\n]*+(?:import .* from ['"]|from [\w.]++ import ).*""",
    r"(?m)^[^\S\n]*+(?:for|while|if|elif|with) .*:\r?\n(?=[ \t])",
    # An indented block that starts as no sentence does, after a blank line or a colon.
    r"(?m)(?:^[^\S\n]*+|:\r?)\n(?: {4}|\t)[^\S\n]*+[a-z].*(?:\n[ \t].*)*",
    # An address, a handle, a path, an identifier, an option or a file's name.
    r"(?<!\S)(?=\S*?(?:[_\\=^|]|[@#]\w|://|/\w+/|\w\(\)|\w\.[a-z]{2,4}\b)|--\w|[/~]\w)\S++",
]
_COMPILED = [re.compile(pattern) for pattern in _PATTERNS]

_FIELDS = [
    (
        r"\b[pnrt] ?[<>=≤] ?\.?\d|\b(?:statistic|participant|regression|correlat|hypothes|placebo|cohort)",
        r"""significan\w+ samples? populations? effects? errors? mean median variance bias(?:ed)? power
        control(?:s|led|ling)? associat(?:ed|ions?) correlat\w+ random\w* normal(?:ly)? robust reliab\w+
        valid(?:ity)? accuracy precision confidence estimates? trials? interventions? recall causal odds
        theor(?:y|ies) hypothes[ie]s models? factors? variables? rates? risks? (?:posi|nega)tive(?:ly)?""",
    ),
    (
        r"\b(?:stud(?:y|ies)|experiments?|findings|data)\b",
        r"significant(?:ly)? samples? populations? variables?",
    ),
    (
        r"\b(?:servers?|databases?|compilers?|API|cache|Python|JavaScript|source code)\b",
        r"""functions? methods? class(?:es)? objects? arguments? strings? threads? locks? keys? values?
        fields? tables? requests? responses? clients? librar(?:y|ies) packages? memory returns? errors?
        exceptions? process(?:es)? servers? entr(?:y|ies)""",
    ),
    (
        r"\b(?:shall|hereby|herein|pursuant|liable|liability|plaintiff|defendant|tenants?|landlord)\b",
        r"""part(?:y|ies) agreements? notice consent damages consideration terms? reasonable material liable
        breach terminat\w+ propert(?:y|ies) claims? rights?""",
    ),
]
"""What shows that a text is statistics, computing or law, and the everyday words that are then terms."""
_TERMS = [
    (re.compile(cue, re.IGNORECASE), re.compile(rf"\b(?:{'|'.join(terms.split())})\b", re.IGNORECASE))
    for cue, terms in _FIELDS
]


def is_fixed(word: str) -> bool:
    """Whether a word, in lower case, says something that no other word may say in its place."""
    return word in _FIXED or word.endswith("n't")


def protected(text: str, keep: Sequence[str], locks: Locks = "figures") -> Iterator[tuple[int, int]]:
    """Spans of the text that must stay as they are. They may overlap."""
    if len(keep) > MAX_KEPT:
        raise InputError(f"`keep` takes up to {MAX_KEPT} words and phrases.")
    if locks != "code":
        yield from quotations(text)
    by_level = {"code": [], "quotations": _QUOTED, "figures": [*_QUOTED, _FIGURE]}
    for pattern in chain(_COMPILED, by_level[locks], filter(None, map(_kept, keep))):
        yield from (found.span() for found in pattern.finditer(text))


def _kept(phrase: str) -> re.Pattern[str] | None:
    """Matches a phrase in any case, spacing or style of apostrophe, and its plural."""
    if not (words := phrase.strip().strip("\"'“”‘’").split()):
        return None
    pattern = re.sub("['’]", "['’]", r"\s+".join(map(re.escape, words)))
    pattern = re.sub("[yY]$", "(?:y|ie(?=s))", pattern)
    return re.compile(rf"(?<!\w){pattern}(?:e?s)?(?!\w)", re.IGNORECASE)


def terms(text: str) -> Iterator[tuple[int, int]]:
    """The words that have a technical sense in this text. They may be corrected, but not reworded."""
    for cue, pattern in _TERMS:
        if cue.search(text):
            yield from (found.span() for found in pattern.finditer(text))
