"""Fits the punctuation head on the frozen encoder: `python -m evaluation.segment.fit`. It takes a minute."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from engine import Engine
from engine.segment.sentences.gaps import HEAD, MARKS, GapModel
from evaluation.scoring.segment import MARKS as CLASSES

ROOT = Path(__file__).parents[2]
TEXTS = (
    "evaluation/segment/data/talks.txt",
    "evaluation/segment/data/speech.txt",
    "engine/corpus/starter/blogs.txt",
    "engine/corpus/starter/news.txt",
)
"""All model-written, with a paragraph on each line."""
INVERSE_L2 = 0.003

_WORD = re.compile(r"(\w(?:\S*\w)?)(\S*)")


def examples() -> Iterator[tuple[list[str], list[int]]]:
    """Each paragraph's words, and the class of the mark in each gap."""
    for name in TEXTS:
        for line in (ROOT / name).read_text("utf-8").splitlines():
            if len(found := _WORD.findall(line)) > 1:
                marks = (
                    next((CLASSES[mark] for mark in tail if mark in CLASSES), "") for _, tail in found[:-1]
                )
                yield [word for word, _ in found], list(map(MARKS.index, marks))


def main() -> None:
    model, paragraphs = Engine().resources.get(GapModel), list(examples())
    features = np.vstack([batch for words, _ in paragraphs for batch in model.features(words)])
    labels = np.concatenate([marks for _, marks in paragraphs])
    mean, deviation = features.mean(axis=0), features.std(axis=0)
    fitted = LogisticRegression(C=INVERSE_L2, max_iter=100).fit((features - mean) / deviation, labels)
    weights = fitted.coef_.T / deviation[:, None]
    head = np.vstack([weights, fitted.intercept_ - mean @ weights])
    np.save(ROOT / "engine/segment" / HEAD, head.astype(np.float32))
    print(f"Fitted on {len(labels):,} gaps.")


if __name__ == "__main__":
    main()
