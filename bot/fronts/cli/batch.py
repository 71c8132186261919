"""`frostline batch`: JSON lines in, JSON lines out."""

import json
import sys
from typing import Any

import click
from pydantic_core import to_json

from bot.contract.request import Request
from bot.core.blocking import BlockingApp, open_blocking
from bot.core.caller import Caller
from bot.fronts.cli.shared import current_config
from bot.fronts.local import LOCAL_USER
from engine import FrostlineError, InputError
from engine.files import decode

CALLER = Caller(LOCAL_USER, history=False)


@click.command()
def batch() -> None:
    """Answer one JSON request per line of standard input, in order, keeping no history.

    A request is {"command": "predict", "text": "the old", "top": 5}. A reply has "text" or "error".
    """
    with open_blocking(current_config(), long_running=True) as app:
        for line in sys.stdin.buffer:
            if line.strip():
                sys.stdout.buffer.write(to_json(_answer(app, line)) + b"\n")
                sys.stdout.buffer.flush()


def _answer(app: BlockingApp, line: bytes) -> dict[str, Any]:
    try:
        body = json.loads(decode(line, "The line"))
        if not isinstance(body, dict) or not isinstance(command := body.pop("command", None), str):
            raise InputError('A request is a JSON object such as {"command": "predict", "text": "the old"}.')
        return app.ask(Request.from_json(command, body), CALLER).as_json()
    except (ValueError, RecursionError) as error:
        return {"error": f"The line is not JSON ({error}). Put one whole request on each line."}
    except FrostlineError as error:
        return {"error": str(error).encode(errors="replace").decode()}
