"""`frostline train`, `evaluate` and `corpus`: the operator's side of styles."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar, get_args

import click

from bot.fronts.cli.shared import current_config
from bot.fronts.local import printable
from bot.fronts.progress import progress_bar
from engine import Engine, InputError, Work
from engine.corpus import catalogue
from engine.settings import PredictMethod
from engine.styles import builtin

F = TypeVar("F", bound=Callable[..., Any])

_JSON = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


def _reading(function: F) -> F:
    """The arguments that say what text to read."""
    for decorator in (
        click.option(
            "--label",
            "--author",
            help="Use only the CSV rows with this label, the folder of this name, or this author's messages.",
        ),
        click.option("--label-column", help="The heading of a CSV file's label column."),
        click.option("--column", help="The heading of a CSV file's text column."),
        click.argument("files", nargs=-1, type=click.Path(path_type=Path), metavar="FILE..."),
        click.argument("name"),
    ):
        function = decorator(function)
    return function


@contextmanager
def _working() -> Iterator[Engine]:
    engine = Engine(current_config())
    with progress_bar() as listener, Work(listener):
        yield engine


@click.command()
@_reading
@click.option("--order", default=4, show_default=True, help="The longest run of tokens to count, 3 to 6.")
@click.option(
    "--min-count", type=click.IntRange(1), default=1, show_default=True, help="Prune runs seen less often."
)
@click.option("--sample", default=1.0, show_default=True, help="The share of lines to learn from.")
@click.option("--delete", is_flag=True, help="Erase the style instead.")
@_JSON
def train(name: str, files: tuple[Path, ...], delete: bool, as_json: bool, **options: Any) -> None:
    """Make a style for all users from text files, folders, zips, CSV files or Telegram's result.json."""
    if delete == bool(files):
        raise click.UsageError("Give either the files to learn from, or --delete.")
    with _working() as engine:
        trained = None if delete else engine.train(name, files, **options)
        if delete and not engine.delete_styles(None, name):
            raise InputError(f"There is no trained style “{name}”. `frostline style` lists them.")
    if as_json:
        click.echo(json.dumps(asdict(trained) if trained else {"deleted": name}))
    elif trained:
        click.echo(trained.summary())
        click.echo(
            printable(trained.note() or f'Try: frostline predict --style {trained.name} "…"'), err=True
        )
    else:
        click.echo(f"Erased {name}.")


@click.command()
@_reading
@click.option("--method", type=click.Choice(get_args(PredictMethod)), default="kneser-ney", show_default=True)
@click.option(
    "--limit", type=click.IntRange(1), default=5000, show_default=True, help="How many words to try at most."
)
@_JSON
def evaluate(
    name: str, files: tuple[Path, ...], method: PredictMethod, limit: int, as_json: bool, **reading: Any
) -> None:
    """Measure how often a style's suggestions hold the next word of a text that it has not seen."""
    from engine.corpus.reading import Reader, Selection
    from engine.styles import evaluation
    from engine.styles.cache import open_style

    if not files:
        raise click.UsageError("Give the files to predict.")
    with _working() as engine:

        def suggest(before: str) -> list[str]:
            prediction = engine.predict(before, style=name, top=3, method=method)
            return [suggestion.word for suggestion in prediction.words]

        model = open_style(engine.resources, name).model
        reader = Reader(Selection(files, engine.settings.styles.max_unpacked_mb, **reading))
        result = evaluation.evaluate(model, suggest, reader, limit)
    click.echo(
        json.dumps(asdict(result))
        if as_json
        else f"Words tried          {result.words:>7,}\n"
        f"First suggestion     {result.top1:>7.1%}\n"
        f"Among three          {result.top3:>7.1%}\n"
        f"Unknown to the style {result.unknown:>7.1%}"
    )


@click.group()
def corpus() -> None:
    """List and fetch the public corpora behind the built-in styles."""


@corpus.command("list")
def list_corpora() -> None:
    """Show each corpus, its terms, and whether it is here."""
    resources = Engine(current_config()).resources
    for name, entry in catalogue.CATALOGUE.items():
        state = "present" if catalogue.present(resources, name) else "not fetched"
        click.echo(f"{name:<9} {entry.summary} ({entry.size}; {state})\n{'':<9} {entry.terms}")


@corpus.command()
@click.argument("names", nargs=-1, required=True, type=click.Choice(list(catalogue.CATALOGUE)))
def get(names: tuple[str, ...]) -> None:
    """Fetch corpora and build their styles, which a running server then uses."""
    for name in names:
        with _working() as engine:
            if warning := catalogue.warning(engine.resources, name):
                click.echo(warning, err=True)
            catalogue.get(engine.resources, name)
            builtin.tables(engine.resources, name, fetched=True)
        styles = ", ".join(style for style, source in builtin.STYLES.items() if source.corpus == name)
        click.echo(
            f"{name} is ready. Styles: {styles}.\nCredit and terms: {catalogue.CATALOGUE[name].terms}."
        )
