"""Two logistic regressions on the evidence for a candidate: whether it would be accepted, and its risk."""

import math

from engine.spin.lexicon import VERBS
from engine.spin.swap.candidates import Candidate
from engine.spin.swap.features import Evidence

ACCEPTANCE = {
    "bias": -0.29,
    "sure": 0.59,
    "close": 0.85,
    "partial": 0.75,
    "loose": 0.51,
    "unframed": -0.26,
    "related": -0.61,
    "guessed": -2.11,
    "rank": -0.23,
    "cued": 0.16,
    "mutual": 0.25,
    "phrase": 0.08,
    "likeness": 0.16,
    "drift": -0.41,
    "grammar": 0.31,
    "rarity": 0.1,
    "expected": 0.09,
    "unmeasured": -0.11,
    "misfit": 0.15,
    "overfit": -0.14,
    "usual": 0.15,
    "echo": -0.26,
}
"""Fitted to people's ratings in SWORDS (Lee et al., 2021)."""
RISK = {
    "bias": -0.47,
    "sure": -1.21,
    "close": -0.65,
    "partial": 0.53,
    "loose": 0.87,
    "rank": 0.5,
    "cued": -0.18,
    "phrase": -0.88,
    "verb": 0.25,
    "drift": 0.52,
    "grammar": -0.29,
    "unmeasured": -0.06,
    "misfit": -0.13,
    "usual": -0.44,
    "echo": 0.21,
}
"""Fitted to model-labelled swaps in news, blogs and books. An awkward swap counts as 0.3 of a wrong one."""


def probability(evidence: Evidence) -> float:
    """That a reader would accept the candidate."""
    return _logistic(ACCEPTANCE, features(evidence))


def prior(candidate: Candidate) -> float:
    """The probability by the lists alone, for a candidate that would fit no better or worse than most."""
    return _logistic(ACCEPTANCE, _listed(candidate) | {"misfit": -1.0, "expected": -1.0})


def risk(evidence: Evidence) -> float:
    """That the swap changes the sense or reads badly."""
    return _logistic(RISK, features(evidence))


def features(evidence: Evidence) -> dict[str, float]:
    candidate = evidence.candidate
    found = _listed(candidate) | {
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


def _listed(candidate: Candidate) -> dict[str, float]:
    return {
        "bias": 1.0,
        candidate.tier.name.lower(): 1.0,
        "rank": math.log1p(candidate.rank),
        "cued": candidate.cued,
        "mutual": candidate.mutual,
        "phrase": " " in candidate.text,
        "verb": bool(candidate.tags & VERBS),
    }


def _logistic(weights: dict[str, float], found: dict[str, float]) -> float:
    return 1 / (1 + math.exp(-sum(weight * found.get(name, 0) for name, weight in weights.items())))
