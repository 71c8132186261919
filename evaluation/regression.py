"""Ordinal logistic regression (proportional odds) on labels that run from ok through minor to wrong."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold

Features = dict[str, float]

FOLDS = 8
_STEP = 20.0
"""The scale of the column that tells the two thresholds apart, which all but frees it from the penalty."""


def fit(rows: Sequence[Features], labels: Sequence[str], strength: float) -> Features:
    """Weights for the log-odds of `wrong`. Adding the weight `flawed` gives those of `minor` or `wrong`."""
    names = sorted({name for row in rows for name in row})
    table = np.array([[row.get(name, 0) for name in names] for row in rows], float)
    doubled = np.vstack([np.c_[table, np.zeros(len(rows))], np.c_[table, np.full(len(rows), _STEP)]])
    targets = [label == "wrong" for label in labels] + [label != "ok" for label in labels]
    model = LogisticRegression(C=1 / strength, solver="newton-cholesky").fit(doubled, targets)
    *weights, step = model.coef_[0].tolist()
    found = {"bias": model.intercept_[0], "flawed": step * _STEP} | dict(zip(names, weights, strict=True))
    return {name: round(float(weight), 4) for name, weight in found.items()}


def predict(weights: Features, rows: Sequence[Features]) -> NDArray[np.float64]:
    scores = [sum(weights.get(name, 0) * value for name, value in row.items()) for row in rows]
    return 1 / (1 + np.exp(-np.array(scores) - weights["bias"]))


def cross_validate(
    rows: Sequence[Features], labels: Sequence[str], sources: Sequence[object], strength: float
) -> NDArray[np.float64]:
    """Each row's risk by a fit that saw nothing of its source."""
    risks = np.empty(len(rows))
    for seen, unseen in GroupKFold(FOLDS).split(rows, groups=sources):
        weights = fit([rows[at] for at in seen], [labels[at] for at in seen], strength)
        risks[unseen] = predict(weights, [rows[at] for at in unseen])
    return risks


def summary(risks: NDArray[np.float64], labels: Sequence[str], bars: Sequence[float]) -> str:
    """The area under the ROC curve, and for each bar how many pass and how many of those are wrong."""
    wrong = np.array(labels) == "wrong"
    passing = (f"{wrong[risks <= bar].sum()} of {(risks <= bar).sum()} wrong under {bar}" for bar in bars)
    return f"{wrong.sum()} of {len(wrong)} wrong; AUC {roc_auc_score(wrong, risks):.3f}; {'; '.join(passing)}"
