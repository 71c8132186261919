"""Suites for /poem. Whether a poem makes sense takes a reader: see the blind reviews."""

import re
from collections.abc import Iterator

from evaluation.scoring.metrics import mean
from evaluation.scoring.suite import Figure, Subject


def poem(subject: Subject) -> Iterator[Figure]:
    written = [
        (case, _lines(subject, case["topic"], form=case["form"], seed=case["seed"]))
        for case in subject.cases("poems")
    ]
    yield Figure("Poems with all their lines", mean(len(c["scheme"]) == len(lines) for c, lines in written))


def requests(subject: Subject) -> Iterator[Figure]:
    written = [
        (case, "\n".join(_lines(subject, case["request"], seed=0))) for case in subject.cases("requests")
    ]
    yield Figure("Names used", mean(name in text for case, text in written for name in case["names"]))
    details = [(rf"\b(?:{detail})", text) for case, text in written for detail in case["details"]]
    yield Figure("Details used", mean(bool(re.search(*pair, re.IGNORECASE)) for pair in details))


def _lines(subject: Subject, request: str, **options: object) -> list[str]:
    return list(filter(None, subject.ask("poem", request, **options)["lines"]))
