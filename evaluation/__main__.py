"""Scores the jobs with the present settings, and prints a Markdown table: `make evaluate`."""

import sys
from pathlib import Path

import click

from bot.core.blocking import open_blocking
from bot.core.config import load_config
from evaluation.scoring import intent, poem, predict, segment, spin
from evaluation.scoring.suite import NoCasesError, Subject, Suite

SUITES: dict[str, Suite] = {
    suite.__name__: suite
    for suite in (
        *(predict.predict, predict.typing, predict.slips, predict.phrases),
        *(spin.reword, spin.simple, spin.correct, spin.shorter, spin.learner, spin.foreign),
        *(spin.formal, spin.casual, spin.instructions, spin.translate, spin.synonyms),
        *(poem.poem, poem.requests, poem.free),
        *(segment.segment, segment.sentences, segment.transcripts, segment.repair),
        *(intent.intent, intent.plain),
    )
}
GATE = {
    "predict": 40,
    "slips": 20,
    "reword": 2,
    "simple": 4,
    "correct": 2,
    "shorter": 1,
    "learner": 4,
    "formal": 3,
    "casual": 3,
    "instructions": 3,
    "translate": 3,
    "poem": 1,
    "requests": 3,
    "free": 3,
    "segment": 30,
    "transcripts": 3,
    "repair": 10,
    "intent": 40,
    "plain": 40,
}
"""The suites of the quality gate, and how many cases each takes."""


@click.command()
@click.argument("suites", nargs=-1, type=click.Choice(SUITES))
@click.option(
    "--cases", type=click.Path(exists=True, file_okay=False, path_type=Path), help="A folder of them."
)
@click.option(
    "--limit", type=click.IntRange(1), help="Take a fixed sample of this many cases for each suite."
)
@click.option("--gate", is_flag=True, help="Take a few cases, and fail if a figure is under its floor.")
def main(suites: tuple[str, ...], cases: Path | None, limit: int | None, gate: bool) -> None:
    """Run the SUITES, or all, on a folder of cases or on the project's own."""
    failures = []
    click.echo("| Suite | Measure | Percent |\n|---|---|---|")
    with open_blocking(load_config()) as app:
        for name in suites or (GATE if gate else SUITES):
            try:
                for figure in SUITES[name](Subject(app, cases, limit or (GATE.get(name) if gate else None))):
                    click.echo(f"| `{name}` | {figure.measure} | {100 * figure.share:.1f} |")
                    if 100 * figure.share < figure.floor:
                        failures.append(f"{figure.measure} is under {figure.floor:g}.")
            except NoCasesError as missing:
                click.echo(f"| `{name}` | There is no {missing} | |")
                failures.append(f"There is no {missing}.")
    if gate and failures:
        sys.exit("\n".join(failures))


main()
