"""Prints the writer's edits that pass the rules, as rows for data/edits.jsonl that lack only their labels.

python -m evaluation.spin.collect standard fitting
"""

import json
import sys
from dataclasses import asdict

import click

from bot.core.config import load_config
from engine import Engine
from engine.models.writer import get_writer
from engine.spin.analysis import Analysis
from engine.spin.lexicon import Words
from engine.spin.results import Mode
from engine.spin.rewrite.candidates.writing import write
from engine.spin.rewrite.proposals import checked
from engine.spin.rewrite.sources import sources
from evaluation.spin.fit import passages

BATCH = 10
"""Sentences."""


@click.command()
@click.argument("mode", type=click.Choice(["standard", "simple", "shorter"]))
@click.argument("texts")
@click.argument("start", default=0)
@click.argument("stop", default=sys.maxsize)
def main(mode: Mode, texts: str, start: int, stop: int) -> None:
    """Takes the lines of TEXTS.tsv from START to STOP."""
    resources = Engine(load_config()).resources
    if not (writer := get_writer(resources)):
        raise click.ClickException("There is no writer.")
    found = [
        each for text in passages(texts)[start:stop] for each in sources(Analysis(text, resources.get(Words)))
    ]
    for first in range(0, len(found), BATCH):
        batch = found[first : first + BATCH]
        for source, candidates in zip(batch, write(writer, batch, mode, first), strict=True):
            for edit in checked(resources, source, candidates, mode, writer.model):
                print(
                    json.dumps({"mode": mode, "text": source.text, **asdict(edit), "label": ""}), flush=True
                )


if __name__ == "__main__":
    main()
