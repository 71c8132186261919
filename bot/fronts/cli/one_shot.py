"""`frostline COMMAND`: any command once, with a flag for each option in its signature."""

import select
import sys
from functools import partial
from pathlib import Path
from typing import Any

import click
from pydantic_core import to_json

from bot.contract.reply import Reply
from bot.contract.request import Request
from bot.contract.spec import CommandSpec
from bot.core.blocking import BlockingApp, open_blocking
from bot.core.caller import Caller
from bot.core.errors import UnconfirmedError
from bot.fronts.cli.paths import check_output, file_named_by
from bot.fronts.cli.shared import current_config
from bot.fronts.local import (
    LOCAL_USER,
    MAX_FILE_BYTES,
    printable,
    read_file,
    save_in,
    write_file,
)
from bot.fronts.progress import progress_bar
from engine import FrostlineError, InputError
from engine.errors import TooLargeError
from engine.files import decode


def one_shot(ctx: click.Context, name: str) -> click.Command:
    app = ctx.with_resource(open_blocking(current_config()))
    spec = app.app.registry[name].spec
    params: list[click.Parameter] = [_flag(spec, option) for option in spec.options]
    if spec.text != "none" or spec.files:
        params.append(
            click.Argument(["_words"], nargs=-1, metavar="[FILE | TEXT]" if _takes_files(spec) else "[TEXT]")
        )
        params.append(
            click.Option(["--file", "_file"], type=click.Path(path_type=Path), help="Read this file.")
        )
    params += [
        click.Option(["--json", "_json"], is_flag=True, help="Print the whole reply as JSON."),
        click.Option(
            ["-o", "--output", "_output"],
            type=click.Path(path_type=Path),
            help="Save the answer to this file, or its files in this folder.",
        ),
    ]
    return click.Command(
        name, params=params, callback=partial(_run, app, spec), help=f"{spec.summary}\n\n{spec.description}"
    )


def _flag(spec: CommandSpec, option: str) -> click.Option:
    """Values pass through as typed, so that they are validated in the one place that every front uses."""
    schema, types, dashed = spec.options[option], spec.types(option), option.replace("_", "-")
    default = schema.get("default")
    help_text = schema.get("description", "") + (f"  [default: {default}]" if default else "")
    if types == {"boolean"}:
        return click.Option([f"--{dashed}/--no-{dashed}", option], default=None, help=help_text)
    metavar = "|".join(spec.choices(option)) or ("NUMBER" if types <= {"integer", "number"} else "TEXT")
    return click.Option([f"--{dashed}", option], multiple="array" in types, metavar=metavar, help=help_text)


def _run(
    app: BlockingApp,
    spec: CommandSpec,
    /,
    _json: bool,
    _output: Path | None,
    _words: tuple[str, ...] = (),
    _file: Path | None = None,
    **flags: Any,
) -> None:
    options = {name: value for name, value in flags.items() if value not in (None, ())}
    try:
        if _takes_files(spec) and _words and not _file and (_file := file_named_by(_words, _output)):
            _words = ()
        reply = _ask(app, _request(spec, _words, _file, options), at_terminal=_is_terminal() and not _json)
        if _output:
            _save(reply, _output)
    except FrostlineError as error:
        if not _json:
            raise
        click.echo(to_json({"error": str(error)}))
        sys.exit(1)
    if _json:
        click.echo(to_json(reply.as_json()))
    else:
        _print(reply, saved=_output is not None)


def _takes_files(spec: CommandSpec) -> bool:
    return bool(spec.files) or spec.long_text


def _is_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def _ask(app: BlockingApp, request: Request, *, at_terminal: bool) -> Reply:
    """A person is asked before anything is destroyed. A script is taken at its word."""
    try:
        with progress_bar() as listener:
            return app.ask(request, Caller(LOCAL_USER, can_confirm=at_terminal), on_progress=listener)
    except UnconfirmedError as question:
        click.confirm(printable(str(question)), abort=True, err=True)
        return _ask(app, request, at_terminal=False)


def _request(
    spec: CommandSpec, words: tuple[str, ...], path: Path | None, options: dict[str, Any]
) -> Request:
    text = " ".join(words)
    if text == "-" or (not words and not path and _has_input(spec)):
        text = _read_input(spec)
    elif not words and not path and spec.text == "required":
        raise InputError(f"Give the text after `frostline {spec.name}`, or on standard input.")
    return Request(command=spec.name, text=text, options=options, file=read_file(path) if path else None)


def _has_input(spec: CommandSpec) -> bool:
    if spec.text == "none" or sys.stdin is None or sys.stdin.isatty():
        return False
    # A command that can do without text must not wait on a pipe that a parent process merely left open.
    return spec.text == "required" or spec.long_text or bool(select.select([sys.stdin], [], [], 0.05)[0])


def _read_input(spec: CommandSpec) -> str:
    data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise TooLargeError(f"The input is over the limit of {MAX_FILE_BYTES >> 20} MB. Send it in parts.")
    text = decode(data, "The input")
    return text if spec.long_text else text.rstrip("\r\n")


def _save(reply: Reply, output: Path) -> None:
    if len(reply.files) > 1 or (reply.files and output.is_dir()):
        try:
            output.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(
                f"The answer is several files, so {output} must be a folder: {error.strerror}."
            ) from None
        for file in reply.files:
            click.echo(f"Saved {save_in(output, file)}", err=True)
    else:
        check_output(output, reply.files[0].suffix if reply.files else ".txt")
        write_file(output, reply.files[0].data if reply.files else reply.text.encode())


def _print(reply: Reply, *, saved: bool) -> None:
    if not saved or any(file.suffix == ".png" for file in reply.files):  # Pictures only go with the text.
        text = printable(reply.text) if sys.stdout.isatty() else reply.text
        click.echo(text.encode(), nl=not text.endswith("\n"))
    if reply.note:
        click.echo(printable(reply.note), err=True)
    if reply.files and not saved:
        names = ", ".join(file.name for file in reply.files)
        click.echo(printable(f"Add `--output PATH` to save {names}."), err=True)
