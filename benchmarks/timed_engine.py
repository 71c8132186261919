"""Times the engine calls that arrive as lines of JSON. `checkouts` runs it on this checkout or on another.

So it may use only what every release has.
"""

import json
import sys
import time
from pathlib import Path

import engine
from bot.core.config import load_config


def timed(subject: engine.Engine, operation: str, text: str, options: dict[str, object]) -> dict[str, object]:
    previews = []

    def listen(progress: engine.Progress) -> None:
        if progress.preview:
            previews.append((time.perf_counter() - start, progress.preview))

    start = time.perf_counter()
    with engine.Work(listen):
        result = getattr(subject, operation)(text, **options)
    seconds = time.perf_counter() - start
    others = [each.text for each in getattr(result, "alternatives", ())] if operation == "poem" else []
    return {"seconds": seconds, "texts": [result.text, *others], "previews": previews}


if __name__ == "__main__":
    assert Path(engine.__file__).parents[1].samefile("."), f"This is the engine of {engine.__file__}."
    subject = engine.Engine(load_config())
    for line in sys.stdin:
        print(json.dumps(timed(subject, *json.loads(line))), flush=True)
