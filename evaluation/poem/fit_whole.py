"""Fits the judge of whole poems: `python -m evaluation.poem.fit_whole`.

Free verse comes from `data/free_verse.jsonl` (see `whole.py`), and rhymed poems are the graded last lines of
`data/adapted_lines.jsonl`, each after the lines before it. Both are ridge regressions on the grades.
"""

import hashlib
import json
from dataclasses import asdict, replace
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.linear_model import Ridge
from sklearn.model_selection import GroupKFold, cross_val_predict

from bot.core.config import load_config
from engine import Engine
from engine.english.pronunciation import Pronunciations
from engine.models.runtime.store import identity
from engine.models.writer.choice import DEFAULT_WRITER
from engine.poem.bank import Bank
from engine.poem.brief import Brief
from engine.poem.commission import Written
from engine.poem.free import judge, verse
from engine.poem.reading import OCCASIONS, understood
from engine.resources import Resources
from evaluation.poem.fit import Array, report
from evaluation.poem.whole import DATA, commission, inputs

PENALTY, PROBE_SCALE = 100.0, 0.1
"""The L2 penalty on standardised inputs, and how far the probe's many channels are shrunk beside the rest."""

Row = dict[str, Any]


def prompts_digest(bank: Bank) -> str:
    """Changes whenever the writer would be in another state at the probe."""
    told = [verse.prompt(Brief("", "", None, None, each), bank) for each in OCCASIONS]
    return hashlib.sha256(ascii((told, judge.PROBE)).encode()).hexdigest()[:16]


def rows(name: str) -> list[Row]:
    return [json.loads(line) for line in (DATA / f"{name}.jsonl").read_text("utf-8").splitlines()]


def described(resources: Resources, found: list[Row]) -> tuple[list[dict[str, float]], Array]:
    """Each poem's features, and the probe's input."""
    features, states = [], []
    for request, group in groupby(found, lambda row: row["request"]):
        own, brief = list(group), understood(Brief.read(request, 0), resources.get(Bank), None)
        if "occasion" in own[0]:
            people = own[0]["people"]
            brief = replace(brief, occasion=own[0]["occasion"], people=people and tuple(people))
        poems = [Written(row["title"], row.get("lines") or [*row["before"], row["line"]]) for row in own]
        rules = commission(resources, brief).rules(resources)
        features += [judge.features(each.lines, rules, resources.get(Pronunciations)) for each in poems]
        states += inputs(resources, brief, poems)
    return features, np.array(states, float)


def fit(name: str, found: list[Row], table: Array, states: Array) -> tuple[Array, float]:
    """The weights of the table's columns and then of the states, and the bias."""
    grades = np.array([row["grade"] for row in found], float)
    requests = np.unique([row["request"] for row in found], return_inverse=True)[1]
    x = np.c_[table, states]
    scales = np.r_[np.ones(table.shape[1]), np.full(states.shape[1], PROBE_SCALE)] / x.std(axis=0)
    model = Ridge(PENALTY)
    held_out = cross_val_predict(model, x * scales, grades, groups=requests, cv=GroupKFold(8))
    print(f"{name}: {len(found)} poems, of which {np.mean(grades == 2):.0%} have grade 2")
    report("The judge, on requests left out of its fit", held_out, grades, requests)
    return model.fit(x * scales, grades).coef_ * scales, float(model.intercept_)


def main() -> None:
    resources = Engine(load_config()).resources
    free, rhymed = rows("free_verse"), [row for row in rows("adapted_lines") if len(row["before"]) == 3]
    features, states = described(resources, free)
    names, table = list(features[0]), np.array([list(each.values()) for each in features], float)
    weights, _ = fit("Free verse", free, table, states)
    ending, bias = fit("Endings", rhymed, np.empty((len(rhymed), 0)), described(resources, rhymed)[1])
    fitted = judge.Weights(
        identity(DEFAULT_WRITER),
        prompts_digest(resources.get(Bank)),
        dict(zip(names, weights.round(4).tolist(), strict=False)),
        weights[len(names) :].round(3).tolist(),
        ending.round(3).tolist(),
        round(bias, 4),
    )
    Path(str(judge.WEIGHTS)).write_text(json.dumps(asdict(fitted)) + "\n", "utf-8")


if __name__ == "__main__":
    main()
