"""Writes the shuffled sheet of a blind review, and scores its labels."""

import hashlib
import json
from collections import defaultdict
from pathlib import Path

import click

from evaluation.review.checkout import Json, running
from evaluation.review.reviews import REVIEWS, Labelled, Result

DATA = Path(__file__).parent / "data"


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(REVIEWS))
@click.option("--run", metavar="RELEASE", help="First get the results that this release still lacks.")
@click.option(
    "--checkout",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default=Path(__file__).parents[2],
    help="The folder of that release, if it is not this one.",
)
@click.option("--every", default=1, type=click.IntRange(1), help="Run only one case in so many.")
def main(names: tuple[str, ...], run: str | None, checkout: Path, every: int) -> None:
    """Print the figures of the reviews NAMES, or of all. Where labels are missing, print the sheet instead.

    Whoever reads a sheet adds a line to data/NAME.labels for each result: its id, and then its labels.
    """
    if run:
        _run(names, run, checkout, every)
    for name in names or REVIEWS:
        rows, labels = _rows(name), _labels(name)
        shown = {_id(row): row for row in rows if row["text"] != row["given"]}
        if unlabelled := sorted(shown.keys() - labels.keys()):
            _print_sheet(name, {key: shown[key] for key in unlabelled})
        else:
            _print_figures(name, rows, labels)


def _run(names: tuple[str, ...], release: str, checkout: Path, every: int) -> None:
    with running(checkout) as ask:
        for name in names or REVIEWS:
            done = {row["case"] for row in _rows(name) if row["release"] == release}
            for number, case in list(enumerate(REVIEWS[name].cases()))[::every]:
                results = [] if number in done else list(REVIEWS[name].results(ask, case))
                rows = ({"release": release, "case": number} | each._asdict() for each in results)
                with (DATA / f"{name}.jsonl").open("a", encoding="utf-8") as file:
                    file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def _print_sheet(name: str, rows: dict[str, Json]) -> None:
    """The order of the ids is the shuffle."""
    click.echo(f"# {name}\n\nGive each result every label that applies:")
    for label, meaning in REVIEWS[name].rubric.items():
        click.echo(f"- {label}: {meaning}")
    for key, row in rows.items():
        click.echo(f"\n## {key}\n{row['given']}\n--->\n{row['text']}")


def _print_figures(name: str, rows: list[Json], labels: dict[str, frozenset[str]]) -> None:
    releases = defaultdict(list)
    for row in rows:
        result = Result(row["given"], row["text"], row["kind"])
        releases[row["release"]].append(Labelled(row["case"], result, labels.get(_id(row), frozenset())))
    for release, labelled in releases.items():
        for measure, flags in REVIEWS[name].figures(labelled).items():
            share = sum(flags) / max(len(flags), 1)
            click.echo(f"| `{name}` | {release} | {measure} | {sum(flags)} of {len(flags)} | {share:.1%} |")


def _id(row: Json) -> str:
    """The same result keeps its labels, whichever release gave it."""
    return hashlib.sha256(ascii((row["given"], row["text"])).encode()).hexdigest()[:6]


def _rows(name: str) -> list[Json]:
    return [json.loads(line) for line in _lines(f"{name}.jsonl")]


def _labels(name: str) -> dict[str, frozenset[str]]:
    found = {key: frozenset(labels) for key, *labels in map(str.split, _lines(f"{name}.labels"))}
    if unknown := frozenset().union(*found.values()) - REVIEWS[name].rubric.keys():
        raise click.ClickException(f"The rubric of {name} has no label {', '.join(sorted(unknown))}.")
    return found


def _lines(name: str) -> list[str]:
    path = DATA / name
    return [line for line in path.read_text("utf-8").splitlines() if line.strip()] if path.exists() else []


main()
