"""Fits the judge of lines: `python -m evaluation.poem.fit`.

`data/labelled_lines.jsonl` holds lines that the default writer offered for training requests (see
`collect.py`), each with its features and a model-labelled grade: 2 for a line that makes plain sense where it
stands, 1 for one that is awkward or weak, and 0 for nonsense, bad grammar or a word that is there to rhyme.

The search only ever compares lines for one place in one poem, so this is ridge regression within such groups.
"""

import json
from collections import defaultdict
from pathlib import Path
from statistics import mode
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bot.core.config import load_config
from engine import Engine
from engine.english.pronunciation import Pronunciations
from engine.poem.source import words

LINES = Path(__file__).parent / "data" / "labelled_lines.jsonl"
WEIGHTS = Path(__file__).parents[2] / "engine" / "poem" / "data" / "judge.json"
RIDGE = 30.0
MIN_USES = 4

Array = NDArray[np.float64]
Group = tuple[Array, Array]
"""The features and grades of the lines for one place."""


def fit(groups: list[Group]) -> Array:
    features = np.vstack([x - x.mean(axis=0) for x, _ in groups])
    grades = np.concatenate([y - y.mean() for _, y in groups])
    scale = features.std(axis=0)
    standard = features / scale
    return np.linalg.solve(standard.T @ standard + RIDGE * np.eye(len(scale)), standard.T @ grades) / scale


def report(name: str, scored: list[tuple[Array, Array]]) -> None:
    """`scored` has each group's scores and grades."""
    pairs = np.concatenate([(s[:, None] > s)[y[:, None] > y] for s, y in scored])
    best = np.mean([y[s.argmax()] == 2 for s, y in scored])
    print(f"{name}: {pairs.mean():.1%} of pairs in order; the first choice has grade 2 in {best:.0%}")


def endings(rows: list[dict[str, Any]]) -> dict[str, float]:
    """Each common rhyme's share of the sensible answering lines, in which a request counts once a word."""
    sounds = Engine(load_config()).resources.get(Pronunciations)
    used = {
        (row["request"], words(row["line"])[-1]) for row in rows if row["grade"] and len(row["before"]) > 1
    }
    by_rhyme = defaultdict(list)
    for _, word in sorted(used):
        if sound := sounds.get(word):
            by_rhyme[sound.rhyme].append(word)
    common = sorted((said for said in by_rhyme.values() if len(said) >= MIN_USES), key=len, reverse=True)
    return {mode(said): round(len(said) / len(used), 3) for said in common}


def main() -> None:
    rows = [json.loads(line) for line in LINES.read_text(encoding="utf-8").splitlines()]
    names = list(rows[0]["features"])
    places = defaultdict(list)
    for row in rows:
        places[row["request"], len(row["before"])].append([*map(row["features"].get, names), row["grade"]])
    groups = {place: (np.array(table)[:, :-1], np.array(table)[:, -1]) for place, table in places.items()}
    print(f"{len(rows)} lines for {len({request for request, _ in groups})} requests")
    log_prob = names.index("log_prob")
    report("The writer's log-probability", [(x[:, log_prob], y) for x, y in groups.values()])
    held_out = [
        (x @ fit([group for (other, _), group in groups.items() if other != request]), y)
        for (request, _), (x, y) in groups.items()
    ]
    report("The judge, on requests left out of its fit", held_out)
    weights = fit(list(groups.values()))
    in_nats = dict(zip(names, (weights / weights[log_prob]).round(3).tolist(), strict=True))
    fitted = {"weights": in_nats, "endings": endings(rows)}
    WEIGHTS.write_text(json.dumps(fitted, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
