"""Fits the intent probes: one to the default quick model, and one to n-grams alone.

python -m evaluation.intent.fit
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from engine import Engine, Settings
from engine.intent import features
from engine.intent.classifier import TEXT, WHOLE_MESSAGES
from engine.intent.features import BUCKETS, Array, Reader, States, Word, words_of
from engine.intent.probe import NO_MODEL, Probe, parts
from engine.models.runtime.store import identity
from evaluation.intent.messages import Message, messages

WEAKNESS = 30.0
"""The inverse of the penalty on the weights."""
STATE_SCALE = 0.05
"""The standard deviation given to each of the model's features, beside n-grams of unit length."""


def fit(rows: Sequence[Message], states: Sequence[States | None]) -> Probe:
    read = [(row, words_of(row.text), state) for row, state in zip(rows, states, strict=True)]
    labels = sorted({row.label for row in rows})
    table = np.stack([features.message_features(words, state) for _, words, state in read])
    label_weights = _regress(table, [labels.index(row.label) for row in rows])

    read = [each for each in read if each[0].label not in (TEXT, *WHOLE_MESSAGES)]
    table = np.vstack([features.word_features(words, state) for _, words, state in read])
    targets = [part for row, words, _ in read for part in parts(len(words), *own_words(row, words))]
    centre = np.mean([state.answer if state else [] for state in states], axis=0, dtype=np.float32)
    return Probe(labels, label_weights, _regress(table, targets), centre)


def own_words(row: Message, words: Sequence[Word]) -> tuple[int, int]:
    own = [at for at, word in enumerate(words) if word.start < row.own[1] and row.own[0] < word.end]
    return (own[0], own[-1] + 1) if own else (0, 0)


def _regress(table: Array, targets: Sequence[int]) -> Array:
    """Multinomial logistic regression. The weights apply to the features as they come, unscaled."""
    mean, scale = table.mean(axis=0), STATE_SCALE / (table.std(axis=0) + 1e-6)
    mean[:BUCKETS], scale[:BUCKETS] = 0, 1
    table = (table - mean) * scale if table.shape[1] > BUCKETS else sparse.csr_array(table)
    model = LogisticRegression(C=WEAKNESS, max_iter=300).fit(table, targets)
    weights = (model.coef_ * scale).T
    return np.vstack([weights, model.intercept_ - mean @ weights]).astype(np.float32)


def main() -> None:
    rows, settings = messages(), Settings()
    reader = Engine(settings).resources.get(Reader)
    states = [reader.read(words_of(row.text)) for row in rows]
    fit(rows, states).save(identity(settings.models.language), features.fingerprint())
    fit(rows, [None] * len(rows)).save(NO_MODEL, features.fingerprint())


if __name__ == "__main__":
    main()
