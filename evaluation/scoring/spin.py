"""Suites for /spin, /translate and /synonyms. Whether a rewrite keeps its meaning takes a blind review."""

import re
from collections.abc import Iterator

from engine.english import text as english
from evaluation.scoring import metrics
from evaluation.scoring.metrics import Edited, mean, word_retention
from evaluation.scoring.predict import offered
from evaluation.scoring.suite import Figure, Subject

MIN_SENTENCE_WORDS = 8
MAX_RETAINED = 0.92
"""The share of its words that a version may have in common with another, and still count as different."""
FIGURE_OR_QUOTATION = re.compile(r'\d(?:[\d.,:]*\d)?|"[^"\n]+"|“[^”\n]+”')
NAME = re.compile(r"(?<=[a-z,] )[A-Z][A-Za-z]+")


def reword(subject: Subject) -> Iterator[Figure]:
    pairs = [(text, subject.ask("spin", text, seed=0)["text"]) for text in _passages(subject)]
    yield Figure("Words changed", 1 - word_retention(pairs), floor=18)
    sentences = [(old[start:end], new) for old, new in pairs for start, end in english.sentences(old)]
    long = [(old, new) for old, new in sentences if len(old.split()) >= MIN_SENTENCE_WORDS and '"' not in old]
    yield Figure("Sentences changed", mean(old not in new for old, new in long), floor=55)
    yield Figure("Passages with their facts intact", mean(_same_facts(*pair) for pair in pairs), floor=100)
    others = [(new, subject.ask("spin", old, seed=1)["text"]) for old, new in pairs[::4]]
    yield Figure("Another seed gives another text", mean(word_retention([p]) < MAX_RETAINED for p in others))


def simple(subject: Subject) -> Iterator[Figure]:
    yield Figure("`simple`: SARI", metrics.sari(_edited(subject, "simple")), floor=32)


def correct(subject: Subject) -> Iterator[Figure]:
    yield Figure("`correct`: GLEU", metrics.gleu(_edited(subject, "correct")), floor=70)
    pairs = [
        (text, subject.ask("spin", text, mode="correct", seed=0)["text"]) for text in _edited_prose(subject)
    ]
    yield Figure("`correct`: words of clean text kept", word_retention(pairs), floor=97)


def shorter(subject: Subject) -> Iterator[Figure]:
    pairs = [
        (text, subject.ask("spin", text, mode="shorter", seed=0)["text"]) for text in _edited_prose(subject)
    ]
    before, after = (sum(len(metrics.words(text)) for text in side) for side in zip(*pairs, strict=True))
    yield Figure("`shorter`: words saved", 1 - after / before, floor=5)
    yield Figure("`shorter`: passages with their facts intact", mean(_same_facts(*pair) for pair in pairs))


def learner(subject: Subject) -> Iterator[Figure]:
    written = [(case, _plainly(subject, case["text"], "correct")) for case in subject.cases("learner")]
    found = (bool(re.search(pattern, new)) for case, new in written for pattern in case["wants"])
    yield Figure("`correct`: learners' mistakes mended", mean(found), floor=55)


def foreign(subject: Subject) -> Iterator[Figure]:
    written = [(case, subject.ask("spin", case["text"], mode="correct")) for case in subject.cases("foreign")]
    taken = [(case, reply["text"]) for case, reply in written if reply["sentences"]]
    for name, is_right in (("faulty sentences mended exactly", False), ("right sentences kept", True)):
        own = [(case, new) for case, new in taken if (case["text"] == case["reference"]) == is_right]
        yield Figure(f"`correct` in other languages: {name}", mean(new == x["reference"] for x, new in own))


def formal(subject: Subject) -> Iterator[Figure]:
    return _toned(subject, "formal", "casual")


def casual(subject: Subject) -> Iterator[Figure]:
    return _toned(subject, "casual", "stiff")


def instructions(subject: Subject) -> Iterator[Figure]:
    found = []
    for case in subject.cases("instructions"):
        text = subject.ask("spin", case["text"], instruction=case["instruction"], seed=0)["text"]
        found.append(all(re.search(each, text) for each in case["wants"]))
    yield Figure("Instructions carried out", mean(found), floor=60)


def translate(subject: Subject) -> Iterator[Figure]:
    pairs = [
        (subject.ask("translate", case["text"], to=case["to"])["text"], case["reference"])
        for case in subject.cases("translate")
    ]
    yield Figure("Translation: chrF", metrics.chrf(pairs), floor=55)


def synonyms(subject: Subject) -> Iterator[Figure]:
    firsts = [
        (case, set(offered(subject.ask("synonyms", case["text"], start=case["start"], end=case["end"]))[:1]))
        for case in subject.cases("synonyms")
    ]
    for rating in ("acceptable", "conceivable"):
        yield Figure(
            f"The first synonym is {rating}", mean(bool(first & {*case[rating]}) for case, first in firsts)
        )


def _plainly(subject: Subject, text: str, mode: str) -> str:
    return str(subject.ask("spin", text, mode=mode, seed=0)["text"]).replace("’", "'")


def _toned(subject: Subject, mode: str, cases: str) -> Iterator[Figure]:
    written = [(case, _plainly(subject, case["text"], mode)) for case in subject.cases(cases)]
    yield Figure(
        f"`{mode}`: words changed", 1 - word_retention((c["text"], new) for c, new in written), floor=30
    )
    kept = (bool(re.search(detail, new)) for case, new in written for detail in case["keeps"])
    yield Figure(f"`{mode}`: details kept", mean(kept), floor=75)


def _passages(subject: Subject) -> list[str]:
    return [case["text"] for case in subject.cases("prose", "practical")]


def _edited_prose(subject: Subject) -> list[str]:
    """Other genres have slips of their own."""
    news = [case for case in subject.cases("prose") if case["genre"] == "news"]
    return [case["text"] for case in news + subject.cases("practical")]


def _edited(subject: Subject, mode: str) -> list[Edited]:
    return [
        Edited(case["text"], subject.ask("spin", case["text"], mode=mode, seed=0)["text"], case["references"])
        for case in subject.cases(mode)
    ]


def _same_facts(old: str, new: str) -> bool:
    """Whether each has all of the other's figures, quotations, addresses and names."""

    def verbatim(text: str) -> set[str]:
        addresses = {token.text for token in english.tokens(text) if token.kind in ("url", "email")}
        return {*FIGURE_OR_QUOTATION.findall(text), *addresses}

    names = [(name, other) for one, other in ((old, new), (new, old)) for name in NAME.findall(one)]
    return verbatim(old) == verbatim(new) and all(name.lower() in other.lower() for name, other in names)
