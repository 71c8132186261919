"""What each blind review shows to its reader, and how the reader's labels become figures."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from engine.english.text import sentences
from evaluation.review.checkout import Ask, Json

CASES = Path(__file__).parent.parent


class Result(NamedTuple):
    """One thing to be labelled."""

    given: str
    text: str
    kind: str = ""
    """Hidden from the reader."""


class Labelled(NamedTuple):
    case: int
    result: Result
    labels: frozenset[str]


@dataclass(frozen=True, slots=True)
class Review:
    cases: Callable[[], Sequence[Json]]
    results: Callable[[Ask, Json], Iterator[Result]]
    rubric: Mapping[str, str]
    """Each label, and when it applies. A result gets all that apply."""
    figures: Callable[[Sequence[Labelled]], Mapping[str, Sequence[bool]]]


def _cases(job: str, name: str, start: int = 0, stop: int | None = None) -> list[Json]:
    lines = (CASES / job / "data" / f"held_out_{name}.jsonl").read_text("utf-8").splitlines()
    return [json.loads(line) for line in lines[start:stop]]


def _by_sentence(mode: str, ask: Ask, case: Json) -> Iterator[Result]:
    text = case["text"]
    changes = ask("spin", text, mode=mode, seed=0)["changes"]
    for start, end in sentences(text):
        new = text[start:end]
        for change in reversed([each for each in changes if start <= each["start"] <= end]):
            new = new[: change["start"] - start] + change["new"] + new[change["end"] - start :]
        yield Result(text[start:end], new)


def _toned(mode: str, ask: Ask, case: Json) -> Iterator[Result]:
    yield Result(f"({mode}) {case['text']}", _shown(ask("spin", case["text"], mode=mode, seed=0)))


def _instructed(ask: Ask, case: Json) -> Iterator[Result]:
    reply = ask("spin", case["text"], instruction=case["instruction"], seed=0)
    yield Result(f"{case['text']}\nInstruction: {case['instruction']}", _shown(reply))


def _poems(ask: Ask, case: Json) -> Iterator[Result]:
    """A release that has no alternatives gives its one poem."""
    reply = ask("poem", case["text"], seed=0, alternatives=True)
    reply = ask("poem", case["text"], seed=0) if "error" in reply else reply
    for poem, kind in zip(
        [reply, *reply.get("alternatives", [])], ("rhymed", "free", "second"), strict=False
    ):
        yield Result(case["text"], "\n".join([poem["title"], "", *poem["lines"]]), kind)


def _amended(ask: Ask, case: Json) -> Iterator[Result]:
    request, change = case["request"], case["instruction"]
    old = ask("poem", request, form=case["form"], seed=0)
    new = ask("poem", request, form=case["form"], draft=old["text"], instruction=change, seed=0)
    yield Result(f"{request}\n\n{old['text']}\n\nInstruction: {change}", _shown(new), case["form"])


def _shown(reply: Json) -> str:
    if "error" in reply:
        return f"Error: {reply['error']}"
    return f"{reply['text']}\nNote: {reply['note']}" if reply.get("note") else str(reply["text"])


def _having(label: str, rows: Sequence[Labelled]) -> list[bool]:
    return [label in row.labels for row in rows]


def _shares(rows: Sequence[Labelled]) -> dict[str, list[bool]]:
    return {label: _having(label, rows) for label in sorted({each for row in rows for each in row.labels})}


def _sentence_figures(rows: Sequence[Labelled]) -> dict[str, list[bool]]:
    changed = [row for row in rows if row.result.text != row.result.given]
    flaws = {f"{label}, of those changed": _having(label, changed) for label in ("wrong", "minor")}
    return {"useful": _having("useful", rows)} | flaws


def _poem_figures(rows: Sequence[Labelled]) -> dict[str, list[bool]]:
    requests = [[row for row in rows if row.case == case] for case in {row.case for row in rows}]
    kinds = {kind: [row for row in rows if row.result.kind == kind] for kind in ("rhymed", "free")}
    return (
        {"send: at least one": [any(_having("send", own)) for own in requests]}
        | {f"send: {kind}": _having("send", own) for kind, own in kinds.items() if own}
        | {label: _having(label, rows) for label in ("sense", "follows", "hurts")}
    )


def _sentence_review(mode: str, start: int, stop: int, useful: str) -> Review:
    rubric = {
        "minor": "a nuance is lost or added, or it is slightly awkward, but a client would accept it",
        "wrong": "a fact, condition, hedge or relation is changed, invented or dropped; or bad grammar",
        "useful": f"it is not wrong, and {useful}",
    }
    cases = partial(_cases, "spin", "passages", start, stop)
    return Review(cases, partial(_by_sentence, mode), rubric, _sentence_figures)


_TONE = {
    "fit": "it has the tone that was asked for and means the same, and its author would send it",
    "changed": "a fact, request or person is changed, invented or dropped",
}
_INSTRUCTION = {
    "done": "the instruction was carried out, with nothing else changed that matters",
    "declined": "the reply says that it could not be done",
    "wrong": "a fact was changed unasked or the instruction was not carried out, with no word of that",
}
_POEM = {
    "sense": "every line makes literal sense and follows from the rest, and none is there only for its rhyme",
    "follows": "it does what was asked, with the right speaker, addressee and facts",
    "send": "whoever asked would send or share it as it stands; flat prose cut into lines does not count",
    "hurts": "its tone would hurt the person that it is for",
}
_AMENDMENT = {
    "done": "the instruction was carried out",
    "good": "it was carried out, and the poem is no worse than it was",
}

REVIEWS = {
    "standard": _sentence_review(
        "standard", 0, 25, "reads as really reworded, not as the same sentence with a word or two swapped"
    ),
    "simple": _sentence_review("simple", 25, 37, "is easier to read"),
    "shorter": _sentence_review("shorter", 25, 37, "is shorter"),
    "formal": Review(partial(_cases, "spin", "formal"), partial(_toned, "formal"), _TONE, _shares),
    "casual": Review(partial(_cases, "spin", "casual"), partial(_toned, "casual"), _TONE, _shares),
    "instructions": Review(partial(_cases, "spin", "instructions"), _instructed, _INSTRUCTION, _shares),
    "poems": Review(partial(_cases, "poem", "requests"), _poems, _POEM, _poem_figures),
    "amendments": Review(partial(_cases, "poem", "amendments"), _amended, _AMENDMENT, _shares),
}
