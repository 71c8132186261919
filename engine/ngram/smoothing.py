"""Counts to probabilities.

Each method gives the next token's distribution as a sum of terms, one for each length of context, so
scoring, mixing and the search for the likeliest words are written once.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.ngram.counts import Column, Counts, Followers

DISCOUNT = 0.75

Context = tuple[int, ...]


class Term(NamedTuple):
    """Adds `scale * (count - discount)` to the probability of each follower."""

    followers: Followers
    scale: float
    discount: float


def kneser_ney(counts: Counts, context: Context, mass: float = 1) -> list[Term]:
    """Interpolated Kneser-Ney with one discount, as in Chen and Goodman (1999). It sums to `mass`."""
    terms = []
    for start in range(len(context) + 1):
        if followers := counts.followers(context[start:], True):
            discount = DISCOUNT if start < len(context) else 0
            terms.append(Term(followers, mass / followers.total, discount))
            mass *= discount * len(followers.codes) / followers.total
    return terms


def backoff(counts: Counts, context: Context) -> list[Term]:
    """The longest context seen decides, by frequency.

    Shorter contexts share the weight of one more sighting, so they only break ties and fill up the list.
    """
    terms, mass = [], 1.0
    for start in range(len(context) + 1):
        if followers := counts.followers(context[start:]):
            mass /= followers.total + (start < len(context))
            terms.append(Term(followers, mass, 0))
    return terms


def probabilities(terms: Sequence[Term], codes: Column) -> NDArray[np.float64]:
    counts = np.array([term.followers.counts_of(codes) for term in terms], np.float64)
    counts -= np.array([term.discount for term in terms])[:, None]
    total: NDArray[np.float64] = np.array([term.scale for term in terms]) @ np.maximum(counts, 0)
    return total


def likeliest(terms: Sequence[Term], among: range, k: int) -> list[tuple[int, float]]:
    """The `k` likeliest codes within `among`, best first.

    This is Fagin's threshold algorithm: score each term's commonest followers, and look further only
    if a code outside them all could still win.
    """
    many = 2 * k + 8
    while True:
        candidates: set[int] = set()
        outsider = 0.0
        for followers, scale, discount in terms:
            leaders, next_count = followers.leaders(among, many)
            candidates.update(leaders)
            outsider += scale * max(next_count - discount, 0)
        codes = np.array(sorted(candidates), np.uint32)
        scores = probabilities(terms, codes)
        best = (-scores).argsort(kind="stable")[:k]
        if not outsider or scores[best[-1]] >= outsider:
            found = zip(codes[best].tolist(), scores[best].tolist(), strict=True)
            return [(code, score) for code, score in found if score]
        many *= 4
