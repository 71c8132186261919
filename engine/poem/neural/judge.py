"""The judge: a finished line's score, by a linear model that is fitted to labelled lines of this writer.

`evaluation/poem/fit.py` writes the weights. Scores are scaled to nats, so that they add to the beam's.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from itertools import pairwise

import numpy as np

from engine.models.language import LanguageModel
from engine.poem.neural.reader import Floats, Node
from engine.poem.neural.vocabulary import Vocabulary
from engine.poem.source import words
from engine.poem.word_classes import FUNCTION, LIGHT, stem

FULL_STOPS = (".", "?", "!")
_NEAR = 28
"""Words within which a reader notices a repetition."""
_SHOCK = -6.0
"""The log-probability below which one word can spoil a line."""


@dataclass(frozen=True, slots=True)
class Reading:
    """A line, as the writer has read it."""

    before: tuple[str, ...]
    line: str
    nodes: Sequence[Node]
    """One for each token, without the last mark."""
    mark: float
    """The log-probability of that mark, or of the line break where there is none."""
    strain: float
    answers: bool
    """Whether it had to rhyme with an earlier line."""


class Judge:
    """The probe on the hidden state serves only the model that it was fitted to."""

    def __init__(self, model: LanguageModel) -> None:
        self._model = model
        fitted = json.loads((files("engine.poem") / "data" / "judge.json").read_bytes())
        probed = bool(fitted["model"]) and model.identity.startswith(fitted["model"])
        self._weights: dict[str, float] = fitted["weights" if probed else "weights_without_probe"]
        self._probe = np.array(fitted["probe"], np.float32) if probed else None

    def score(self, reading: Reading, vocabulary: Vocabulary) -> float:
        found = features(reading, vocabulary)
        score = sum(weight * found[name] for name, weight in self._weights.items())
        return score if self._probe is None else score + float(self._probe @ self.hidden(reading))

    def hidden(self, reading: Reading) -> Floats:
        """The writer's last hidden layer: its mean over the line, and then at the last word."""
        states = self._model.features([node.state for node in reading.nodes])
        return np.concatenate([states.mean(axis=0), states[-1]])


def features(reading: Reading, vocabulary: Vocabulary) -> dict[str, float]:
    """A word's regret is how much likelier the writer's favourite was: it shows where a word was forced."""
    parents = [node.parent for node in reading.nodes if node.parent]
    log_probs = np.array([node.log_prob for node in reading.nodes])
    regrets = np.array([parent.next.max() for parent in parents]) - log_probs
    entropies = np.array([parent.entropy for parent in parents])
    own, said = words(reading.line), words(" ".join([*reading.before, reading.line]))
    rarities = [vocabulary.rarity[at] for at in vocabulary.find(reading.line) if at is not None]
    closed = reading.line.endswith(FULL_STOPS)
    found = {
        "constant": 1,
        "log_prob": log_probs.sum(),
        "opening": log_probs[:2].sum(),
        "ending": log_probs[-3:].sum(),
        "last_word": log_probs[-1],
        "shock": np.minimum(log_probs[1:] - _SHOCK, 0).sum(),
        "worst_regret": regrets[1:].max(initial=0),
        "entropy": entropies.sum(),
        "last_entropy": reading.nodes[-1].entropy,
        "mark": reading.mark,
        "strain": reading.strain,
        "rarity": sum(rarities),
        "repetition": sum(repetition(said[: len(said) - back]) for back in range(len(own))),
        "conjunctions": sum(word in ("and", "or") for word in own[1:]),
        "pauses": sum(map(reading.line[:-1].count, ",.")),
        "weak_ending": own[-1] in FUNCTION,
        "run_on": reading.line[-1].isalpha(),
        "closed": closed,
        "continues": bool(reading.before) and not reading.before[-1].endswith(FULL_STOPS),
        "first": not reading.before,
        "answers": reading.answers,
    }
    return {name: float(value) for name, value in found.items()}


def repetition(said: Sequence[str]) -> float:
    """How much the last of these words repeats the others: 1 for a content word that was just used."""
    word, near = said[-1], said[-_NEAR - 1 : -1]
    pair = len(said) > 2 and (said[-2], word) in pairwise(near)
    if word not in FUNCTION:
        key = stem(word)
        return 0.5 * pair + (1.0 if key in map(stem, near) else 0.4 * (key in map(stem, said[:-1])))
    if word not in LIGHT:
        return 0.5 * pair + 0.35 * (word in near)
    return 0.5 * pair + 0.1 * (word != "the") * near[-10:].count(word)
