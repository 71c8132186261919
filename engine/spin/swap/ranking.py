"""Ordinal logistic regression on the evidence for a swap: its risk, and whether a reader would accept it.

`evaluation/swaps/fit.py` fits it to model-labelled swaps.
"""

import json
import math
from functools import cache
from importlib.resources import files

from engine.spin.lexicon import VERBS
from engine.spin.swap.candidates import Candidate
from engine.spin.swap.features import Evidence

WEIGHTS = files("engine.spin") / "data" / "swaps.json"


def probability(compared: dict[str, float]) -> float:
    """That a reader would find no fault with a synonym, given its row from `comparison`."""
    return 1 - _logistic("synonyms", compared | {"flawed": 1})


def prior(candidate: Candidate) -> float:
    """The same by the lists alone."""
    return 1 - _logistic("listed", listed(candidate) | {"flawed": 1})


def risk(evidence: Evidence) -> float:
    """That the swap changes the sense or is ungrammatical."""
    return _logistic("masked", features(evidence))


def features(evidence: Evidence) -> dict[str, float]:
    candidate = evidence.candidate
    found = listed(candidate) | {
        "likeness": 10 * (evidence.likeness - 0.8),
        "drift": evidence.drift + 3,
        "grammar": math.log(evidence.grammar + 0.03),
        "rarity": evidence.rarity,
        "expected": evidence.expected / 3,
    }
    if evidence.fit is None or evidence.echo is None:
        return found | {"unmeasured": 1.0}
    # A candidate that is far likelier than the writer's own word tends to say something else.
    fit = min(max(evidence.fit, -10), 6) / 3
    return found | {
        "misfit": min(fit, 0),
        "overfit": max(fit, 0),
        "usual": (max(evidence.fit + evidence.expected, -14) + 8) / 3,
        "echo": math.log1p(evidence.echo) - 4,
    }


def listed(candidate: Candidate) -> dict[str, float]:
    return {
        candidate.tier.name.lower(): 1.0,
        "rank": math.log1p(candidate.rank),
        "cued": candidate.cued,
        "mutual": candidate.mutual,
        "phrase": " " in candidate.text,
        "verb": bool(candidate.tags & VERBS),
    }


def _logistic(model: str, found: dict[str, float]) -> float:
    weights = _weights()[model]
    score = weights["bias"] + sum(weights.get(name, 0) * value for name, value in found.items())
    return 1 / (1 + math.exp(-score))


@cache
def _weights() -> dict[str, dict[str, float]]:
    return dict(json.loads(WEIGHTS.read_bytes()))
