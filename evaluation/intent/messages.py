"""The training set: model-written requests, alone and joined to model-written texts in the ways people do."""

import hashlib
import heapq
import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from engine.intent.features import request_in

DATA = Path(__file__).parent / "data"
TEXTS_PER_REQUEST = 2
LONG_TEXTS = 220
MIN_TEXT = 18

JOINS = {
    "R: {}": 10,
    "R\n{}": 4,
    "R:\n{}": 3,
    "R\n\n{}": 2,
    'R "{}"': 2,
    "R: “{}”": 1,
    "R - {}": 2,
    "R. {}": 1,
    "R, {}": 0.5,
    "R {}": 1,
    "R:{}": 0.5,
    "{}\nR": 2,
    "{}\n\nR": 3,
    '"{}" R': 1,
    '"{}" - R': 1,
    "{} - R": 0.5,
    "{} <- R": 0.3,
    "{} (R)": 0.5,
}
"""How a request R is put with a text, and how often."""


class Message(NamedTuple):
    text: str
    label: str
    own: tuple[int, int]
    """The span of the sender's own text, which is empty if there is none."""
    source: str
    """The line that it was made from. Cross-validation keeps such messages together."""


def messages() -> list[Message]:
    """A new line changes few other messages, so what the model made of those can be kept."""
    texts = [line for _, line in _lines("texts.txt")]
    made = [Message(text, "text", (0, len(text)), text) for text in texts]
    for number in range(LONG_TEXTS):
        chance = random.Random(number)
        parts = _sample(texts, chance.choice([2, 2, 3]), chance)
        text = chance.choice([" ", " ", "\n", "\n\n"]).join(parts)
        made.append(Message(text, "text", (0, len(text)), parts[0]))
    texts = [text for text in texts if len(text) >= MIN_TEXT]
    for heading, line in _lines("requests.txt"):
        label, chance = heading.removesuffix(" +"), random.Random(line)
        if "{}" not in line:
            made.append(_marked(_retyped(line, chance), label, line))
        if braces := re.search("{.*}", line):
            made.append(Message(request_in(line, *braces.span()), label, (0, 0), line))
        for _ in range(TEXTS_PER_REQUEST if heading.endswith("+") else 0):
            text = " ".join(_sample(texts, chance.choice([1, 1, 1, 1, 1, 2]), chance))
            made.append(_marked(_joined(line, chance).replace("{}", f"{{{text}}}"), label, line))
    return made


def _lines(name: str) -> Iterator[tuple[str, str]]:
    heading = ""
    for line in (DATA / name).read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            heading = line.strip("[]")
        elif line and not line.startswith("# "):
            yield heading, line.replace("\\n", "\n")


def _sample(texts: list[str], count: int, chance: random.Random) -> list[str]:
    """By rendezvous hashing, which a longer list seldom changes."""
    salt = chance.random()
    return heapq.nsmallest(count, texts, key=lambda text: hashlib.sha256(f"{salt}{text}".encode()).digest())


def _joined(request: str, chance: random.Random) -> str:
    if "{}" in request:
        return request
    join = chance.choices(list(JOINS), list(JOINS.values()))[0]
    if request[-1] in "?!.":
        join = re.sub("R[.,]", "R", join)
    return join.replace("R", _capitalised(request) if chance.random() < 0.4 else request)


def _retyped(request: str, chance: random.Random) -> str:
    """A phone capitalises a message, and some people end even an order with a stop."""
    if chance.random() < 0.35:
        request = _capitalised(request)
        request += chance.choice([".", "!", "", ""]) if request[-1].isalpha() else ""
    return request


def _capitalised(text: str) -> str:
    return text[0].upper() + text[1:]


def _marked(braced: str, label: str, source: str) -> Message:
    own = (braced.index("{"), braced.index("}") - 1) if "{" in braced else (0, 0)
    return Message(re.sub("[{}]", "", braced), label, own, source)
