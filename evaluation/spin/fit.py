"""Fits the judge of `rewrite`, and reports it on held-out sources."""

import json
from itertools import combinations, groupby
from pathlib import Path
from typing import Any

from bot.core.config import load_config
from engine import Engine
from engine.resources import Resources
from engine.spin.rewrite import judge
from engine.spin.rewrite.alignment import Edit
from evaluation import regression
from evaluation.regression import Features

DATA = Path(__file__).parent / "data"
JUDGE_PENALTY = 30.0
"""The strength of the L2 penalty."""


def passages(name: str) -> list[str]:
    return [line.split("\t")[1] for line in (DATA / f"{name}.tsv").read_text("utf-8").splitlines()]


def fit_judge(resources: Resources) -> None:
    rows, described = _rows("edits"), []
    for (text, mode), group in groupby(rows, lambda row: (row["text"], row["mode"])):
        edits = [Edit(**{name: row[name] for name in Edit.__slots__ if name in row}) for row in group]
        described += judge.describe(resources, text, edits, mode)
    save_judge(rows, described)


def save_judge(rows: list[dict[str, Any]], described: list[dict[str, Features]]) -> None:
    labels, fitted = [row["label"] for row in rows], {}
    for size in range(len(judge.OPTIONAL) + 1):
        for present in combinations(judge.OPTIONAL, size):
            table = [judge.joined(groups, present) for groups in described]
            fitted[" ".join(present)] = regression.fit(table, labels, JUDGE_PENALTY)
            risks = regression.cross_validate(table, labels, [row["text"] for row in rows], JUDGE_PENALTY)
            print(f"judge with {present}: {regression.summary(risks, labels, (0.02, 0.05, 0.1))}")
    _save(judge.WEIGHTS, fitted)


def _rows(name: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (DATA / f"{name}.jsonl").read_text("utf-8").splitlines()]


def _save(place: object, weights: dict[str, Features]) -> None:
    Path(str(place)).write_text(json.dumps(weights, indent=1) + "\n", "utf-8")


def main() -> None:
    fit_judge(Engine(load_config()).resources)


if __name__ == "__main__":
    main()
