"""What the spin adapter learns from: the model-written sentences and rewordings in data/pairs.jsonl."""

import json
from collections.abc import Iterator
from pathlib import Path

from engine.spin.rewrite.candidates.prompts import ADAPTER
from engine.spin.rewrite.candidates.writing import PLANS
from evaluation.adapters.packing import Lesson

__all__ = ["ADAPTER", "lessons"]

PAIRS = Path(__file__).parent / "data" / "pairs.jsonl"


def lessons() -> Iterator[Lesson]:
    for row in map(json.loads, PAIRS.read_text("utf-8").splitlines()):
        yield [
            (prompt.question(row["text"], prompt.examples[0].label), f" {answer}\n")
            for mode, (prompt, _) in PLANS.items()
            for answer in row.get(mode, ())
        ]
