"""Gathers lines to label: `python -m evaluation.poem.collect COUNT > lines.jsonl`.

It writes poems for COUNT training requests with the configured models, and prints every line that the judge
is shown, with its features. Give each a `grade` as `fit.py` describes, and add them to its data. The features
are in nats of the default models and the adapter, so another writer or adapter needs lines of its own.
"""

import json
import random
import sys
from collections.abc import Sequence
from pathlib import Path
from unittest.mock import patch

from bot.core.config import load_config
from engine import Engine
from engine.poem.search.judge import Features, LineJudge, Reading

REQUESTS = Path(__file__).parent / "data" / "training_requests.txt"


def collect(engine: Engine, request: str) -> list[dict[str, object]]:
    """Each line once, where it first stood."""
    rows: dict[tuple[int, str], dict[str, object]] = {}
    measure = LineJudge.features

    def recording(judge: LineJudge, readings: Sequence[Reading]) -> list[Features]:
        measured = measure(judge, readings)
        for each, features in zip(readings, measured, strict=True):
            row = {"request": request, "before": each.before, "line": each.text + each.mark}
            rounded = {name: round(value, 3) for name, value in features.items()}
            rows.setdefault((len(each.before), each.text), {**row, "grade": None, "features": rounded})
        return measured

    with patch.object(LineJudge, "features", recording):
        title = engine.poem(request, seed=0).title
    return [{"title": title, **row} for row in rows.values()]


def main() -> None:
    engine = Engine(load_config())
    for request in random.sample(REQUESTS.read_text(encoding="utf-8").splitlines(), int(sys.argv[1])):
        print(*map(json.dumps, collect(engine, request)), sep="\n", flush=True)


if __name__ == "__main__":
    main()
