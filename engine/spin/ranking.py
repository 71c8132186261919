"""Turns the evidence on a candidate into the probability that a reader would accept it.

The weights are a logistic regression on people's ratings in SWORDS (Lee et al., 2021).
"""

import math

from engine.spin.candidates import Candidate, Tier
from engine.spin.evidence import Evidence

WEIGHTS = {
    "bias": -0.16,
    "sure": 1.2,
    "close": 1.01,
    "partial": 0.35,
    "loose": 0.39,
    "unframed": -0.32,
    "related": -0.66,
    "guessed": -2.14,
    "rank": -0.22,
    "mutual": 0.22,
    "phrase": 0.27,
    "likeness": 0.33,
    "grammar": 0.34,
    "rarity": 0.16,
    "expected": 0.09,
    "unmeasured": -0.08,
    "misfit": 0.16,
    "overfit": -0.29,
    "usual": 0.32,
    "echo": -0.22,
}


def features(evidence: Evidence) -> dict[str, float]:
    candidate = evidence.candidate
    found = _listed(candidate) | {
        "likeness": 10 * (evidence.likeness - 0.8),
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


def probability(evidence: Evidence) -> float:
    return _logistic(features(evidence))


def prior(candidate: Candidate) -> float:
    """The probability by the lists alone, for a candidate that would fit no better or worse than most."""
    return _logistic(_listed(candidate) | {"misfit": -1.0, "expected": -1.0})


def _listed(candidate: Candidate) -> dict[str, float]:
    return {
        "bias": 1.0,
        Tier(candidate.tier).name.lower(): 1.0,
        "rank": math.log1p(candidate.rank),
        "mutual": candidate.mutual,
        "phrase": " " in candidate.text,
    }


def _logistic(found: dict[str, float]) -> float:
    return 1 / (1 + math.exp(-sum(WEIGHTS[name] * value for name, value in found.items())))
