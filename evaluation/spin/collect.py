"""Prints the writer's edits that pass the rules, as rows for data/edits.jsonl that lack only their labels.

python -m evaluation.spin.collect standard fitting
"""

import json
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


@click.command()
@click.argument("mode", type=click.Choice(["standard", "simple", "shorter"]))
@click.argument("texts")
def main(mode: Mode, texts: str) -> None:
    resources = Engine(load_config()).resources
    if not (writer := get_writer(resources)):
        raise click.ClickException("There is no writer.")
    for seed, passage in enumerate(passages(texts)):
        found = sources(Analysis(passage, resources.get(Words)))
        for source, candidates in zip(found, write(writer, found, mode, seed), strict=True):
            for edit in checked(resources, source, candidates, mode, writer.model):
                print(
                    json.dumps({"mode": mode, "text": source.text, **asdict(edit), "label": ""}), flush=True
                )


if __name__ == "__main__":
    main()
