"""Fits the judge of lines: `python -m evaluation.poem.fit`.

`data/adapted_lines.jsonl` and `data/few_shot_lines.jsonl` hold lines that the default poet offered for
training requests, with and without its adapter (see `collect.py`). Each has its features and a model-labelled
grade: 2 for a line that makes plain sense where it stands, 1 for one that is awkward or weak, and 0 for
nonsense, bad grammar or a word that is there to rhyme.

The search only ever compares lines for one place in one poem, so this is ridge regression within such groups.
"""

import json
from collections import defaultdict
from dataclasses import asdict
from itertools import groupby
from pathlib import Path
from statistics import mode
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import Ridge
from sklearn.model_selection import GroupKFold, cross_val_predict

from bot.core.config import load_config
from engine import Engine
from engine.english.pronunciation import Pronunciations
from engine.models.language import LanguageModel
from engine.models.runtime.adapter import Adapter
from engine.models.runtime.recipes import Recipe
from engine.models.writer.choice import DEFAULT_POET
from engine.poem.commission import LABEL
from engine.poem.search.judge import PAUSES, Weights
from engine.poem.search.poet import ADAPTER, opening
from engine.poem.source import words
from engine.resources import Resources

DATA = Path(__file__).parent / "data"
WEIGHTS = Path(__file__).parents[2] / "engine" / "poem" / "data" / "judge.json"
RIDGE = 30.0
PROBE_SCALE = 0.05
"""Shrinks the hidden state's channels, of which there are nearly as many as labels."""
MIN_USES = 4

Array = NDArray[np.float64]
Row = dict[str, Any]


def fit(name: str, rows: list[Row], hidden: Array) -> tuple[dict[str, float], Array, float]:
    """The weights of the features and of the hidden state, in grades, and the scores' spread."""
    names = list(rows[0]["features"])
    places = np.unique([f"{row['request']} {len(row['before'])}" for row in rows], return_inverse=True)[1]
    table = np.c_[[[*map(row["features"].get, names)] for row in rows], hidden]
    grades = np.array([row["grade"] for row in rows], float)
    x, y = table.copy(), grades.copy()
    for place in np.unique(places):
        x[places == place] -= table[places == place].mean(axis=0)
        y[places == place] -= grades[places == place].mean()
    scales = np.r_[np.ones(len(names)), np.full(hidden.shape[1], PROBE_SCALE)] / x.std(axis=0)
    model, requests = Ridge(RIDGE, fit_intercept=False), [row["request"] for row in rows]
    held_out = cross_val_predict(model, x * scales, y, groups=requests, cv=GroupKFold(8))
    print(f"{name}: {len(rows)} lines for {len(set(requests))} requests")
    report("The writer's log-probability", x[:, names.index("log_prob")], grades, places)
    report("The judge, on requests left out of its fit", held_out, grades, places)
    weights = model.fit(x * scales, y).coef_ * scales
    return dict(zip(names, weights.tolist(), strict=False)), weights[len(names) :], held_out.std()


def report(name: str, scores: Array, grades: Array, places: NDArray[np.intp]) -> None:
    groups = [(scores[places == place], grades[places == place]) for place in np.unique(places)]
    pairs = np.concatenate([(s[:, None] > s)[y[:, None] > y] for s, y in groups])
    best = np.mean([y[s.argmax()] == 2 for s, y in groups])
    print(f"  {name}: {pairs.mean():.1%} of pairs in order; the first choice has grade 2 in {best:.0%}")


def hidden_states(resources: Resources, rows: list[Row]) -> Array:
    """The adapted writer's, at each line's last word."""
    model, states = LanguageModel(resources, DEFAULT_POET, Recipe.ADAPTABLE), []
    for (request, title), group in groupby(rows, lambda row: (row["request"], row["title"])):
        heading = f"{opening(request, LABEL)} {title}\n"
        start = model.prefill(model.encode(heading), adapter=Adapter.load(ADAPTER))
        poems = ("\n".join([*row["before"], row["line"].rstrip("".join(PAUSES))]) for row in group)
        states.append(model.features(model.extend((start, model.encode(poem)) for poem in poems)))
    return np.vstack(states).astype(float)


def endings(resources: Resources, rows: list[Row]) -> dict[str, float]:
    """Each common rhyme's share of the sensible answering lines, in which a request counts once a word."""
    sounds = resources.get(Pronunciations)
    used = {
        (row["request"], words(row["line"])[-1]) for row in rows if row["grade"] and len(row["before"]) > 1
    }
    by_rhyme = defaultdict(list)
    for _, word in sorted(used):
        if sound := sounds.get(word):
            by_rhyme[sound.rhyme].append(word)
    common = sorted((said for said in by_rhyme.values() if len(said) >= MIN_USES), key=len, reverse=True)
    return {mode(said): round(len(said) / len(used), 3) for said in common}


def main() -> None:
    resources = Engine(load_config()).resources
    few_shot_rows, adapted_rows = (
        [json.loads(line) for line in (DATA / f"{name}_lines.jsonl").read_text("utf-8").splitlines()]
        for name in ("few_shot", "adapted")
    )
    few_shot, _, usual_spread = fit("Few-shot", few_shot_rows, np.empty((len(few_shot_rows), 0)))
    adapted, probe, spread = fit("Adapted", adapted_rows, hidden_states(resources, adapted_rows))
    # The search's other terms are in nats, so both judges get the scale of the few-shot log-probability.
    nats = 1 / few_shot["log_prob"]
    alike = nats * usual_spread / spread
    weights = Weights(
        {name: round(nats * weight, 3) for name, weight in few_shot.items()},
        {name: round(alike * weight, 3) for name, weight in adapted.items()},
        (alike * probe).round(4).tolist(),
        endings(resources, adapted_rows),
    )
    WEIGHTS.write_text(json.dumps(asdict(weights), indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
