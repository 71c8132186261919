"""Fits the judge of `rewrite` and the ranking of word swaps, and reports both on held-out sources."""

import json
from collections.abc import Iterator
from itertools import combinations, groupby
from pathlib import Path
from typing import Any

from bot.core.config import load_config
from engine import Engine
from engine.models.masked import Encoder
from engine.resources import Resources
from engine.spin.analysis import Analysis
from engine.spin.lexicon import Thesaurus, Words
from engine.spin.rewrite import judge
from engine.spin.rewrite.alignment import Edit
from engine.spin.swap import ranking
from engine.spin.swap.candidates import Candidate, Slot, Tier, offered
from engine.spin.swap.features import Evidence, Passage
from evaluation.spin import regression
from evaluation.spin.regression import Features

DATA = Path(__file__).parent / "data"
JUDGE_PENALTY, SWAP_PENALTY = 15.0, 3.0
"""The strength of the L2 penalty."""


def passages(name: str) -> list[str]:
    return [line.split("\t")[1] for line in (DATA / f"{name}.tsv").read_text("utf-8").splitlines()]


def fit_judge(resources: Resources) -> None:
    rows, described = _rows("edits"), []
    for (text, mode), group in groupby(rows, lambda row: (row["text"], row["mode"])):
        edits = [
            Edit(r["start"], r["end"], r["new"], tuple(r["log_probs"]), r["votes"], r["move"], r["crowded"])
            for r in group
        ]
        described += judge.describe(resources, text, edits, mode)
    save_judge(rows, described)


def save_judge(rows: list[dict[str, Any]], described: list[dict[str, Features]]) -> None:
    labels, fitted = [row["label"] for row in rows], {}
    for size in range(len(judge.OPTIONAL) + 1):
        for present in combinations(judge.OPTIONAL, size):
            table = [judge.joined(groups, present) for groups in described]
            fitted[" ".join(present)] = regression.fit(table, labels, JUDGE_PENALTY)
            risks = regression.cross_validate(table, labels, [row["text"] for row in rows], JUDGE_PENALTY)
            print(f"judge with {present}: {regression.summary(risks, labels, (0.02, 0.05, 0.1))}")
    _save(judge.WEIGHTS, fitted)


def fit_ranking(resources: Resources) -> None:
    evidence, labels, sources = zip(*_weighed_swaps(resources), strict=True)
    tables = {
        "masked": [ranking.features(each) for each in evidence],
        "listed": [ranking.listed(each.candidate) for each in evidence],
    }
    for name, table in tables.items():
        risks = regression.cross_validate(table, labels, sources, SWAP_PENALTY)
        print(f"swaps, {name}: {regression.summary(risks, labels, (0.03, 0.05, 0.08, 0.12, 0.2))}")
    _save(
        ranking.WEIGHTS, {name: regression.fit(table, labels, SWAP_PENALTY) for name, table in tables.items()}
    )


def _weighed_swaps(resources: Resources) -> Iterator[tuple[Evidence, str, int]]:
    words, thesaurus, texts = resources.get(Words), resources.get(Thesaurus), passages("fitting")
    for number, group in groupby(_rows("swaps"), lambda row: row["passage"]):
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


def _rows(name: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (DATA / f"{name}.jsonl").read_text("utf-8").splitlines()]


def _save(place: object, weights: dict[str, Features]) -> None:
    Path(str(place)).write_text(json.dumps(weights, indent=1) + "\n", "utf-8")


def main() -> None:
    resources = Engine(load_config()).resources
    fit_ranking(resources)
    fit_judge(resources)


if __name__ == "__main__":
    main()
