"""How often a phrase is offered, and how often it is right, at each value of `MIN_PHRASE_PROBABILITY`.

python -m evaluation.predict.phrases [messages.jsonl]
"""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from bot.core.config import load_config
from engine import Engine
from engine.predict.caret import Caret
from engine.predict.neural.method import LONGER_PHRASE, Neural
from engine.predict.prediction import Query, Ranked
from engine.predict.typos import Typed
from engine.styles.cache import open_style

THRESHOLDS = (0.14, 0.16, 0.18, 0.2, 0.22, 0.233, 0.25)


def places(engine: Engine, message: str) -> Iterator[tuple[str, Ranked]]:
    """At each word after a space: the rest of the message, and the likeliest phrases, shortest first."""
    style = open_style(engine.resources, "chat")
    for word in re.finditer(r"(?<= )\w", message):
        query = Query(Caret(message[: word.start()], ""), Typed(""), lambda _: True)
        method = Neural(engine.resources, style, True, query, session="phrases")
        yield message[word.start() :], method.phrases(*method.words(3)[0], THRESHOLDS[0])


def offered(phrases: Ranked, threshold: float) -> list[str]:
    return [
        phrase
        for longer, (phrase, probability) in enumerate(phrases)
        if probability >= threshold * (LONGER_PHRASE if longer else 1)
    ]


def main() -> None:
    path = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_name("data") / "messages.jsonl"
    engine, lines = Engine(load_config()), path.read_text(encoding="utf-8").splitlines()
    found = [place for line in lines for place in places(engine, json.loads(line)["text"])]
    print("| Threshold | Offered | Right, of those |\n|---|---|---|")
    for threshold in THRESHOLDS:
        right = [
            bool(re.match(rf"{re.escape(likely[-1])}(?![\w'])", rest, re.IGNORECASE))
            for rest, phrases in found
            if (likely := offered(phrases, threshold))
        ]
        print(f"| {threshold} | {len(right) / len(found):.1%} | {sum(right) / max(len(right), 1):.1%} |")


if __name__ == "__main__":
    main()
