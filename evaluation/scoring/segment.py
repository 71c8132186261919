"""Suites for /segment. Places are counted in letters and digits, which it never changes."""

import re
from collections import defaultdict
from collections.abc import Iterator

from engine.english import text as english
from evaluation.scoring.metrics import f_score, mean
from evaluation.scoring.suite import Figure, Subject

MARKS = {",": ",", ":": ",", ".": ".", "!": ".", ";": ".", "?": "?"}
"""The three classes of the IWSLT punctuation task."""

Spans = set[tuple[int, int]]


def segment(subject: Subject) -> Iterator[Figure]:
    by_set: dict[str, list[tuple[Spans, Spans]]] = defaultdict(list)
    for case in subject.cases("segment"):
        restored = subject.ask("segment", case["gold"].replace(" ", ""), sentences=False)["text"]
        by_set[case["set"]].append((_spans(case["gold"]), _spans(restored)))
    for name, pairs in sorted(by_set.items()):
        yield Figure(f"Word F1: {name}", f_score(pairs), floor=60)


def sentences(subject: Subject) -> Iterator[Figure]:
    """From lower-case letters and digits alone."""
    breaks, cases = [], []
    for case in subject.cases("sentences"):
        right = " ".join(case["sentences"])
        reply = subject.ask("segment", _letters(right).lower(), sentences=True)
        restored = [reply["text"][start:end] for start, end in english.sentences(reply["text"])]
        breaks.append((_breaks(case["sentences"]), _breaks(restored)))
        letters, found = _letters(right), _letters(reply["text"])
        spans = _spans(" ".join(map(_letters, re.split(r"[\s-]", right))))
        cases += [letters[start:end] == found[start:end] for start, end in spans if letters[start].isalpha()]
    yield Figure("From bare letters: sentence-break F1", f_score(breaks))
    yield Figure("From bare letters: words in the right case", mean(cases))


def transcripts(subject: Subject) -> Iterator[Figure]:
    pairs = [
        (_marks(case["gold"]), _marks(subject.ask("segment", case["text"])["text"]))
        for case in subject.cases("transcripts")
    ]
    yield Figure("Punctuation F1", f_score(pairs), floor=50)


def repair(subject: Subject) -> Iterator[Figure]:
    cases = subject.cases("repair")
    for measure, given in (
        ("Damaged paragraphs restored exactly", "text"),
        ("Clean ones left alone", "gold"),
    ):
        same = (
            subject.ask("segment", case[given], repair=True)["text"].strip() == case["gold"] for case in cases
        )
        yield Figure(measure, mean(same), floor=40)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text)


def _spans(text: str) -> Spans:
    spans, start = set(), 0
    for word in text.split():
        spans.add((start, start := start + len(word)))
    return spans


def _breaks(parts: list[str]) -> set[int]:
    return {start for start, _ in _spans(" ".join(map(_letters, parts))) if start}


def _marks(text: str) -> set[tuple[int, str]]:
    """All but the last word's, which is given away by the end of the text."""
    marks, place = set(), 0
    for word in text.split()[:-1]:
        place += len(_letters(word))
        if mark := MARKS.get(word[-1]):
            marks.add((place, mark))
    return marks
