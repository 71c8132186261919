"""The judge: a logistic regression that gives the probability that an edit makes its sentence wrong.

`evaluation/spin/fit.py` fits it to labelled edits by the default writer, once for each set of models that a
server may have.
"""

import json
import math
from collections.abc import Iterator, Sequence
from importlib.resources import files

from engine.models.cross_encoder import CrossEncoder
from engine.models.language import LanguageModel
from engine.models.masked import Encoder
from engine.resources import Resources
from engine.spin.lexicon import Thesaurus, Words
from engine.spin.results import Mode
from engine.spin.rewrite import features
from engine.spin.rewrite.alignment import Edit
from engine.spin.rewrite.features import Features

WEIGHTS = files("engine.spin") / "data" / "judge.json"
OPTIONAL = ("writer", "language", "masked")
"""The groups of features that need a local writer, `models.language` and `models.masked`."""


def describe(resources: Resources, text: str, edits: Sequence[Edit], mode: Mode) -> list[dict[str, Features]]:
    """Each edit's features, by group."""
    words, thesaurus, models = resources.get(Words), resources.get(Thesaurus), resources.settings.models
    inferred = features.entailment(resources.get(CrossEncoder), text, edits)
    described = []
    for edit, nli in zip(edits, inferred, strict=True):
        described.append({"base": {mode: 1.0} | features.lexical(text, edit, words, thesaurus) | nli})
        if edit.log_probs or edit.move:
            described[-1]["writer"] = features.written(edit)
    optional: dict[str, Iterator[Features]] = {}
    if models.language:
        optional["language"] = features.fluency(resources.get(LanguageModel), text, edits)
    if models.masked:
        optional["masked"] = features.similarity(resources.get(Encoder), text, edits)
    for name, found in optional.items():
        for groups, each in zip(described, found, strict=True):
            groups[name] = each
    return described


def joined(groups: dict[str, Features], present: Sequence[str]) -> Features:
    return {name: value for group in ("base", *present) for name, value in groups.get(group, {}).items()}


class Judge:
    """Get it with `resources.get(Judge)`."""

    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._weights: dict[str, Features] = json.loads(WEIGHTS.read_bytes())

    def risks(self, text: str, edits: Sequence[Edit], mode: Mode) -> list[float]:
        found = []
        for groups in describe(self._resources, text, edits, mode) if edits else ():
            present = [name for name in OPTIONAL if name in groups]
            weights = self._weights[" ".join(present)]
            score = sum(weights.get(name, 0) * value for name, value in joined(groups, present).items())
            found.append(1 / (1 + math.exp(-score - weights["bias"])))
        return found
