"""Suites for /predict."""

import re
from collections.abc import Iterator
from typing import Any

from evaluation.scoring.metrics import mean
from evaluation.scoring.suite import Figure, Json, Subject

WORD = re.compile(r"[\w']+")


def predict(subject: Subject) -> Iterator[Figure]:
    found = [
        (case["answer"], offered(subject.ask("predict", case["context"], style=case["style"], top=3)))
        for case in subject.cases("predict")
    ]
    yield Figure("The next word is among three", mean(word in three for word, three in found), floor=20)
    yield Figure("The next word is the first", mean(word in three[:1] for word, three in found))


def typing(subject: Subject) -> Iterator[Figure]:
    keystrokes = letters = 0
    for case in subject.cases("predict")[::5]:
        word = case["answer"]
        keystrokes += _letters_needed(subject, f"{case['context']} ", word, style=case["style"]) + 1
        letters += len(word) + 1
    yield Figure("Keystrokes saved, a tap counting as one", 1 - keystrokes / letters)


def slips(subject: Subject) -> Iterator[Figure]:
    mended = (
        case["answer"] in offered(subject.ask("predict", case["text"], style=case["style"], partial=True))
        for case in subject.cases("slips")
    )
    yield Figure("The word meant by a slip is among three", mean(mended), floor=75)


def phrases(subject: Subject) -> Iterator[Figure]:
    """At the start of each word but the first, in everyday messages."""
    right, places = [], 0
    for case in subject.cases("messages"):
        message = case["text"]
        for word in WORD.finditer(message):
            if message[: word.start()].endswith(" "):
                places += 1
                before, rest = message[: word.start()].rstrip(), message[word.start() :]
                if phrase := subject.ask("predict", before, partial=False, phrase=True).get("phrase"):
                    right.append(bool(re.match(rf"{re.escape(phrase)}(?![\w'])", rest, re.IGNORECASE)))
    yield Figure("A phrase is offered", len(right) / places)
    yield Figure("It is exactly right", mean(right))


def offered(reply: Json) -> list[str]:
    return [each["word"].replace("’", "'").lower() for each in reply["words"][:3]]


def _letters_needed(subject: Subject, before: str, word: str, **options: Any) -> int:
    for typed in range(len(word)):
        reply = subject.ask("predict", (before + word[:typed]).rstrip(), partial=bool(typed), **options)
        if word in offered(reply):
            return typed
    return len(word)
