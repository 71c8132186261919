"""Fits the judge of whole poems: `python -m evaluation.poem.fit_whole`.

Free verse comes from `data/free_verse.jsonl` (see `whole.py`), and rhymed poems are the graded last lines of
`data/adapted_lines.jsonl`, each after the lines before it. One ridge regression takes both. It sees
only how the poems for one request differ, since it chooses among those.
"""

import hashlib
import json
from dataclasses import asdict, replace
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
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


def centred(values: Array, groups: NDArray[np.intp]) -> Array:
    means = np.array([values[groups == group].mean(axis=0) for group in range(groups.max() + 1)])
    return values - means[groups]


def main() -> None:
    resources = Engine(load_config()).resources
    free, rhymed = rows("free_verse"), [row for row in rows("adapted_lines") if len(row["before"]) == 3]
    found, is_free = free + rhymed, np.arange(len(free) + len(rhymed)) < len(free)
    features, states = described(resources, found)
    names, grades = list(features[0]), np.array([row["grade"] for row in found], float)
    x = np.c_[np.array([list(each.values()) for each in features], float) * is_free[:, None], states]
    requests = [row["request"] for row in found]
    groups = np.unique(list(map(ascii, zip(requests, is_free, strict=True))), return_inverse=True)[1]
    scales = np.where(np.arange(x.shape[1]) < len(names), 1, PROBE_SCALE) / centred(x, groups).std(axis=0)
    table, targets, model = centred(x, groups) * scales, centred(grades, groups), Ridge(PENALTY)
    held_out = cross_val_predict(model, table, targets, groups=requests, cv=GroupKFold(8))
    for name, own in (("Free verse", is_free), ("Endings", ~is_free)):
        print(f"{name}: {own.sum()} poems, of which {np.mean(grades[own] == 2):.0%} have grade 2")
        report("The judge, on requests left out of its fit", held_out[own], grades[own], groups[own])
    weights = (model.fit(table, targets).coef_ * scales).round(3)
    best = [(x @ weights)[groups == group].max() for group in np.unique(groups[~is_free])]
    fitted = judge.Weights(
        identity(DEFAULT_WRITER),
        prompts_digest(resources.get(Bank)),
        dict(zip(names, weights.tolist(), strict=False)),
        weights[len(names) :].tolist(),
        round(float(np.quantile(best, 1 / 3)), 3),
    )
    Path(str(judge.WEIGHTS)).write_text(json.dumps(asdict(fitted)) + "\n", "utf-8")


if __name__ == "__main__":
    main()
