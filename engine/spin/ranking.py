"""Turns the evidence on a candidate into the probability that a reader would accept it.

The weights are a logistic regression on people's ratings in SWORDS (Lee et al., 2021).
"""

import math

from engine.spin.candidates import Candidate, Tier
from engine.spin.evidence import Evidence

WEIGHTS = {
    "bias": -1.54,
    "sure": 2.74,
    "close": 2.61,
    "partial": 2.5,
    "loose": 2.39,
    "unframed": 2.0,
    "related": 1.25,
    "guessed": 0.0,
    "rank": -0.28,
    "mutual": 0.44,
    "phrase": 0.48,
    "likeness": 0.19,
    "misfit": 0.3,
    "overfit": -0.62,
    "echo": 0.39,
    "unmeasured": -1.3,
    "grammar": 0.48,
    "rarity": 0.16,
    "expected": 0.0,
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
    return found | {"misfit": min(fit, 0), "overfit": max(fit, 0), "echo": (evidence.echo + 10) / 3}


def probability(evidence: Evidence) -> float:
    return _logistic(features(evidence))


def prior(candidate: Candidate) -> float:
    """The probability by the lists alone, for a candidate that would fit no better or worse than most."""
    return _logistic(_listed(candidate) | {"misfit": -1.0, "echo": -1.0})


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
