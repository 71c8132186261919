"""The whole poems that their judge is fitted to, and the writer's states at each.

python -m evaluation.poem.whole 0 40 prints the free verse for forty training requests, as rows for
data/free_verse.jsonl that lack only their grades: 2 if whoever asked would send it, 1 if it makes sense but
is flat or a little off, and 0 for nonsense, a wrong speaker or an invented fact.
"""

import hashlib
import json
import random
from collections.abc import Sequence
from pathlib import Path

import click
import numpy as np

from bot.core.config import load_config
from engine import Engine
from engine.models.writer.loading import get_writer
from engine.poem.bank import Bank
from engine.poem.brief import Brief
from engine.poem.commission import Commission, Written
from engine.poem.forms import FREE_VERSE, plan
from engine.poem.free import verse
from engine.poem.free.judge import PROBE, Floats, probed
from engine.poem.reading import understood
from engine.poem.source import VerseSource, open_source
from engine.resources import Resources

DATA = Path(__file__).parent / "data"


def commission(resources: Resources, brief: Brief) -> Commission:
    source = open_source(resources, None).derived(VerseSource.of)
    return Commission(brief, FREE_VERSE, plan(FREE_VERSE, None, ""), source, 0)


def inputs(resources: Resources, brief: Brief, poems: Sequence[Written]) -> list[Floats]:
    """The probes' input for each poem. They take the writer some minutes, so they are kept in the cache."""
    writer = get_writer(resources)
    assert writer
    if missing := [each for each in poems if not _place(resources, brief, each).exists()]:
        for poem, states in zip(missing, verse.states(resources, writer, brief, missing), strict=True):
            np.save(_place(resources, brief, poem), probed(states))
    return [np.load(_place(resources, brief, each)) for each in poems]


def _place(resources: Resources, brief: Brief, poem: Written) -> Path:
    told = verse.prompt(brief, resources.get(Bank))
    key = resources.settings.models.writer, told, PROBE, brief.text, poem.title, list(poem.lines)
    folder = resources.settings.cache_dir / "evaluation"
    folder.mkdir(exist_ok=True)
    return folder / f"{hashlib.sha256(ascii(key).encode()).hexdigest()[:24]}.npy"


@click.command()
@click.argument("start", type=int)
@click.argument("stop", type=int)
def main(start: int, stop: int) -> None:
    resources = Engine(load_config()).resources
    writer, requests = get_writer(resources), (DATA / "training_requests.txt").read_text("utf-8").splitlines()
    assert writer
    for request in random.Random(0).sample(requests, len(requests))[start:stop]:
        brief = understood(Brief.read(request, 0), resources.get(Bank), writer)
        for poem, states, problems in verse.samples(resources, writer, commission(resources, brief), None):
            if states is not None and not problems:
                np.save(_place(resources, brief, poem), probed(states))
                row = {"request": request, "occasion": brief.occasion, "people": brief.people}
                print(json.dumps(row | {"title": poem.title, "lines": poem.lines, "grade": None}), flush=True)
            else:
                click.echo(f"{request}: {problems[0].message}", err=True)


if __name__ == "__main__":
    main()
