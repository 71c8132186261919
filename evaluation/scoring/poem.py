"""Suites for /poem, by the product's own dictionary and scansion. Sense takes a blind review."""

import math
import re
from collections.abc import Iterator

from engine.english.pronunciation import Pronunciations
from engine.poem.forms import PENTAMETER
from engine.poem.metre import line_strain
from engine.poem.source import VerseSource, open_source, words
from evaluation.scoring.metrics import mean
from evaluation.scoring.suite import Figure, Subject


def poem(subject: Subject) -> Iterator[Figure]:
    """Bare topics, in forms of five beats."""
    resources = subject.app.app.engine.resources
    sounds, frost = resources.get(Pronunciations), open_source(resources, None).derived(VerseSource.of)
    lines, pairs = [], []
    for case in subject.cases("poems"):
        written = _lines(subject, case["topic"], form=case["form"], seed=case["seed"])
        firsts: dict[str, str] = {}
        for letter, line in zip(case["scheme"], written, strict=True):
            if letter in firsts and letter != "-":
                pairs.append((firsts[letter], line))
            firsts.setdefault(letter, line)
        lines += written
    yield Figure("Lines that scan", mean(_scans(sounds, line) for line in lines), floor=100)
    yield Figure("Rhymes that hold", mean(_rhyme(sounds, *pair) for pair in pairs), floor=100)
    yield Figure("Lines that copy five words of Frost", mean(frost.runs.found_in(words(x)) for x in lines))


def requests(subject: Subject) -> Iterator[Figure]:
    """Poems for a person, asked for as people ask."""
    return _used(subject, "quatrain", "Quatrains: ")


def free(subject: Subject) -> Iterator[Figure]:
    """The same requests, in free verse."""
    return _used(subject, "free", "Free verse: ")


def _used(subject: Subject, form: str, heading: str) -> Iterator[Figure]:
    written = [
        (case, "\n".join(_lines(subject, case["request"], form=form, seed=0)))
        for case in subject.cases("requests")
    ]
    names = (name in text for case, text in written for name in case["names"])
    yield Figure(f"{heading}names used", mean(names), floor=100)
    details = [(rf"\b(?:{detail})", text) for case, text in written for detail in case["details"]]
    yield Figure(f"{heading}details used", mean(bool(re.search(*pair, re.I)) for pair in details), floor=50)


def _lines(subject: Subject, request: str, **options: object) -> list[str]:
    return list(filter(None, subject.ask("poem", request, **options)["lines"]))


def _scans(sounds: Pronunciations, line: str) -> bool:
    spoken = [(word, sounds.get(word) or sounds.guess(word.removesuffix("'s"))) for word in words(line)]
    return math.isfinite(line_strain([(word, s.stress if s else "") for word, s in spoken], PENTAMETER))


def _rhyme(sounds: Pronunciations, *lines: str) -> bool:
    one, other = (sounds.get(words(line)[-1]) for line in lines)
    return bool(one and other and one.rhyme == other.rhyme and one.onset != other.onset)
