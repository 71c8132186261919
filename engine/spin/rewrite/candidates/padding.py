"""Candidates for `shorter` that need no writer: stock phrases with a shorter equal. They are model-written.

A small writer shortens by dropping facts, which the rules refuse, and it often overlooks plain padding.
"""

import re
from collections.abc import Iterator

from engine.spin.rewrite.alignment import Edit
from engine.spin.rewrite.sources import Source

_SHORTER = {
    r"(said|says|say|thinks?|thought|believes?|hopes?) that (?=(?:I|you|he|she|it|we|they|the) )": r"\1 ",
    r", (?:which|who) (?:is|was|are|were) (?=(?:an?|the|based|located) )": ", ",
    r"(all|both|half) of (?=(?:the|my|our|your|his|their|its|these|those) )": r"\1 ",
    r"in order to": "to",
    r"(?:due to|owing to) the fact that": "because",
    r"(?:in spite of|despite) the fact that": "although",
    r"at the present time": "now",
    r"(is|are|am|was|were) in the process of": r"\1",
    r"for (?:a period|the duration) of(?= \w+ (?:day|week|month|year)s)": "for",
    r"over the course of": "over",
    r"(?:really|actually|basically) (?=[a-z]{3})": "",
    r"a (?:large|great) number of": "many",
    r"made (?:a|the) decision to": "decided to",
    r"each and every": "every",
}
_PATTERNS = [(re.compile(rf"\b{old}\b"), new) for old, new in _SHORTER.items()]
_NEGATED = re.compile(r"(?:not|n['’]t|never) $")


def trims(source: Source) -> Iterator[Edit]:
    """An intensifier stays after a negation, where it softens: "not really sure"."""
    for pattern, new in _PATTERNS:
        for found in pattern.finditer(source.text):
            if not _NEGATED.search(source.text, 0, found.start()):
                yield Edit(*found.span(), found.expand(new))
