"""Fits the ranking of word swaps, and reports it on held-out sources."""

import json
import math
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from bot.core.config import load_config
from engine import Engine
from engine.models.masked import Encoder
from engine.resources import Resources
from engine.spin.analysis import Analysis
from engine.spin.lexicon import Thesaurus, Words
from engine.spin.swap import alternatives, comparison, ranking
from engine.spin.swap.candidates import Candidate, Slot, Tier, offered
from engine.spin.swap.features import Evidence, Passage
from evaluation import regression
from evaluation.regression import Features

DATA = Path(__file__).parent / "data"
PENALTY = 3.0
"""The strength of the L2 penalty."""


def passages() -> list[str]:
    return [line.split("\t")[1] for line in _lines("fitting.tsv")]


def fit_ranking(resources: Resources) -> None:
    evidence, labels, sources = zip(*_weighed_swaps(resources), strict=True)
    tables = {
        "masked": [ranking.features(each) for each in evidence],
        "listed": [ranking.listed(each.candidate) for each in evidence],
    }
    for name, table in tables.items():
        risks = regression.cross_validate(table, labels, sources, PENALTY)
        print(f"swaps, {name}: {regression.summary(risks, labels, (0.03, 0.05, 0.08, 0.12, 0.2))}")
    weights = {name: regression.fit(table, labels, PENALTY) for name, table in tables.items()}
    weights["synonyms"] = _fit_synonyms(resources)
    Path(str(ranking.WEIGHTS)).write_text(json.dumps(weights, indent=1) + "\n", "utf-8")


def _fit_synonyms(resources: Resources) -> Features:
    cases, candidates, table, labels, sources = zip(*_compared_synonyms(resources), strict=True)
    weights = regression.fit(table, labels, PENALTY)
    risks = regression.cross_validate(table, labels, sources, PENALTY)
    chances = 1 / (1 + risks / (1 - risks) * math.exp(weights["flawed"]))
    firsts, every = Counter[str](), Counter[str]()
    for _, group in groupby(range(len(cases)), cases.__getitem__):
        rows = list(group)
        label = {candidates[at].text: labels[at] for at in rows}
        shown = [label[word] for word, _ in alternatives.shown((candidates[at], chances[at]) for at in rows)]
        firsts.update(shown[:1])
        every.update(shown)
    print(f"synonyms: first {dict(firsts)}; shown {dict(every)}; of {dict(Counter(labels))}")
    return weights


def _compared_synonyms(resources: Resources) -> Iterator[tuple[int, Candidate, Features, str, int]]:
    """Each labelled candidate, found and weighed just as `/synonyms` does."""
    words, thesaurus, texts = resources.get(Words), resources.get(Thesaurus), passages()
    for case, row in enumerate(map(json.loads, _lines("synonyms.jsonl"))):
        analysis = Analysis(texts[row["passage"]], words)
        at = [token.start for token in analysis.tokens].index(row["start"])
        sentence, places = next(each for each in analysis.sentences if at in each), range(at, at + 1)
        listed = offered(analysis, thesaurus, places, Tier.RELATED)
        evidence = alternatives.weighed(resources, analysis, sentence, places, listed)
        compared = comparison.features(words, thesaurus, analysis.phrase(places), evidence)
        for each, features in zip(evidence, compared, strict=True):
            if label := row["labels"].get(each.candidate.text):
                yield case, each.candidate, features, label, row["passage"]


def _weighed_swaps(resources: Resources) -> Iterator[tuple[Evidence, str, int]]:
    words, thesaurus = resources.get(Words), resources.get(Thesaurus)
    texts = passages()
    for number, group in groupby(map(json.loads, _lines("swaps.jsonl")), lambda row: row["passage"]):
        analysis, rows = Analysis(texts[number], words), list(group)
        for sentence in analysis.sentences:
            slots, labels = [], []
            for row in rows:
                if inside := [
                    at for at in sentence if row["start"] <= analysis.tokens[at].start < row["end"]
                ]:
                    places = range(inside[0], inside[-1] + 1)
                    listed = {each.text: each for each in offered(analysis, thesaurus, places, Tier.RELATED)}
                    tried = [
                        listed.get(new) or Candidate(new, Tier.GUESSED, 0, words.tags(new))
                        for new in row["labels"]
                    ]
                    slots.append(Slot(places, tried))
                    labels += row["labels"].values()
            weighed = Passage(resources.get(Encoder), analysis, sentence).weigh(slots) if slots else ()
            evidence = [each for slot in weighed for each in slot]
            yield from ((each, label, number) for each, label in zip(evidence, labels, strict=True))


def _lines(name: str) -> list[str]:
    return (DATA / name).read_text("utf-8").splitlines()


if __name__ == "__main__":
    fit_ranking(Engine(load_config()).resources)
