"""Fits the judge of `rewrite`, and reports by cross-validation what it and the hard checks refuse."""

import hashlib
import json
from dataclasses import asdict
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import Ridge
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_predict

from bot.core.config import load_config
from engine import Engine
from engine.models.runtime.store import identity
from engine.models.writer.choice import DEFAULT_WRITER
from engine.resources import Resources
from engine.spin.rewrite import features, judge
from engine.spin.rewrite.attempts import tidied
from engine.spin.rewrite.facts import Rewrite, problems
from engine.spin.rewrite.modes import JUDGED
from evaluation import regression
from evaluation.spin.candidates import rows, states, whole

PENALTY, PROBE_PENALTY = 10.0, 20_000.0
"""The strengths of the L2 penalties, on the features and on the probe's standardised channels."""
GRADES = {"ok": 0.0, "minor": 0.35, "wrong": 1.0}

Row = dict[str, Any]


def prompts_digest() -> str:
    """Changes whenever the writer would be in another state at the probe."""
    told = [
        (aim.prompt.instruction, aim.prompt.examples, aim.request("", 0, 0).text) for aim in JUDGED.values()
    ]
    return hashlib.sha256(ascii((told, features.PROBE)).encode()).hexdigest()[:16]


def described(resources: Resources) -> list[Row]:
    """Each labelled candidate that changes anything, with its features and the hard checks' verdict."""
    found = []
    for mode, group in groupby(rows("candidates"), lambda row: row["mode"]):
        aim, batch = JUDGED[mode], list(group)
        read = states(resources, aim, [(row["text"], row["answer"]) for row in batch])
        for row, own in zip(batch, read, strict=True):
            source = whole(resources, row["text"], aim)
            if (new := tidied(resources, aim, source, row["answer"])) != row["text"]:
                (own_features,) = judge.describe(resources, mode, [(row["text"], new)])
                refused = bool(problems(Rewrite(source, new), aim.checks))
                found.append(
                    row | {"refused": refused, "features": own_features, "state": features.probed(own)}
                )
    return found


def fit_probe(found: list[Row]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Ridge regression on the grades: its weights, and each row's score by a fit that never saw its text."""
    table, grades = np.array([row["state"] for row in found], float), [GRADES[row["label"]] for row in found]
    mean, spread, model = table.mean(axis=0), table.std(axis=0), Ridge(PROBE_PENALTY)
    scaled, texts = (table - mean) / spread, [row["text"] for row in found]
    held_out = cross_val_predict(model, scaled, grades, groups=texts, cv=GroupKFold(regression.FOLDS))
    weights = 10 * model.fit(scaled, grades).coef_ / spread
    return weights, 10 * (held_out - model.intercept_) + mean @ weights


def report(name: str, found: list[Row], risks: NDArray[np.float64]) -> None:
    wrong, refused = (
        np.array([row[key] in (True, "wrong") for row in found]) for key in ("label", "refused")
    )
    passes = ~refused & (risks <= [JUDGED[row["mode"]].max_risk for row in found])
    print(f"\n{name}: AUC {roc_auc_score(wrong, risks):.2f}\n")
    print("| Mode | Candidates | Wrong | Good, refused: check | judge | Wrong, passed | Of those passed |")
    for mode in (*JUDGED, "all"):
        own = np.array([mode in (row["mode"], "all") for row in found])
        good = own & ~wrong
        shares = (
            wrong[own],
            refused[good],
            (~refused & ~passes)[good],
            passes[own & wrong],
            wrong[own & passes],
        )
        print(f"| {mode} | {own.sum()} |", " | ".join(f"{share.mean():.0%}" for share in shares), "|")


def fit(found: list[Row]) -> judge.Weights:
    labels, texts = [row["label"] for row in found], [row["text"] for row in found]
    probe, scores = fit_probe(found)
    plain = [row["features"] for row in found]
    probed = [each | {"probe": score} for each, score in zip(plain, scores, strict=True)]
    for name, table in (("Any writer", plain), ("With the probe", probed)):
        report(name, found, regression.cross_validate(table, labels, texts, PENALTY))
    fitted = (regression.fit(table, labels, PENALTY) for table in (plain, probed))
    return judge.Weights(identity(DEFAULT_WRITER), prompts_digest(), *fitted, probe.round(3).tolist())


def main() -> None:
    weights = fit(described(Engine(load_config()).resources))
    Path(str(judge.WEIGHTS)).write_text(json.dumps(asdict(weights)) + "\n", "utf-8")


if __name__ == "__main__":
    main()
