"""Each way of calling Frostline: a context that starts it and yields `ask(command, text, options)`."""

import asyncio
import http.client
import json
import os
import re
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from functools import cache
from itertools import count
from pathlib import Path

import anyio.from_thread
from mcp import Client, StdioServerParameters

from bot.core.config import load_config
from bot.store import Database
from bot.store.keys import Keys
from tests.telegram.fake_api import FakeTelegram
from tests.telegram.process import bot_process

PROGRAM = [sys.executable, "-m", "bot"]
ENGINE_LOOP = """
import json, sys
from bot.core.config import load_config
from engine import Engine
engine = Engine(load_config())
for line in sys.stdin:
    request = json.loads(line)
    getattr(engine, request.pop("command"))(request.pop("text"), **request)
    print('{"text": ""}', flush=True)
"""
MAX_PASTE_LENGTH = 2000
"""Longer text goes to Telegram as a file, since the bot waits for the rest of a paste that may be cut."""


@contextmanager
def _piped(*command):
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as child:
        try:
            yield child
        finally:
            child.terminate()


@contextmanager
def _json_lines(*program):
    def ask(command, text, options):
        print(json.dumps({"command": command, "text": text, **options}), file=child.stdin, flush=True)
        reply = json.loads(child.stdout.readline())
        assert "text" in reply, reply

    with _piped(*program) as child:
        yield ask


def _chat_line(command, text, options):
    return " ".join([f"/{command}", *(f"{name}={value}" for name, value in options.items()), text])


@contextmanager
def throwaway_data():
    """Have the processes started within use an empty data folder, a free port, no rate limit and no token."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ.pop("TELEGRAM_BOT_TOKEN", None)
        os.environ.update(
            FROSTLINE_DATA_DIR=folder,
            FROSTLINE_SERVER__HOST="127.0.0.1",
            FROSTLINE_SERVER__PORT="0",
            FROSTLINE_SERVER__REQUESTS_PER_MINUTE="0",
            FROSTLINE_LOGGING__LEVEL="warning",
        )
        yield


@cache
def api_key():
    return subprocess.check_output([*PROGRAM, "keys", "create", "clients"], text=True).strip()


def user_keys(users):
    """HTTP headers for so many users, each with a key of their own."""

    async def create():
        async with Database.open(load_config().database) as database:
            return [await Keys(database).create(f"user {number}") for number in range(users)]

    return [{"Authorization": f"Bearer {key}"} for key in asyncio.run(create())]


def python():
    return _json_lines(sys.executable, "-c", ENGINE_LOOP)


def batch():
    return _json_lines(*PROGRAM, "batch")


@contextmanager
def one_shot():
    def ask(command, text, options):
        flags = [f"--no-{name}" if value is False else f"--{name}={value}" for name, value in options.items()]
        subprocess.run(
            [*PROGRAM, command, *flags], input=text, encoding="utf-8", capture_output=True, check=True
        )

    yield ask


@contextmanager
def terminal():
    def ask(command, text, options):
        # The answer is over when the error for the line after it appears.
        print(_chat_line(command, text, options), "/history page=0", sep="\n", file=child.stdin, flush=True)
        next(line for line in child.stdout if line.startswith("`page`"))

    with _piped(*PROGRAM) as child:
        yield ask


@contextmanager
def over_http():
    def ask(command, text, options):
        body, headers = json.dumps({"text": text, **options}), {"Authorization": f"Bearer {api_key()}"}
        connection.request("POST", f"/v1/commands/{command}", body, headers)
        response = connection.getresponse()
        assert response.status == 200, response.read()
        response.read()

    with _piped(*PROGRAM, "serve") as child:
        connection = http.client.HTTPConnection(re.search(r"//(.*?)/", child.stdout.readline())[1])
        yield ask


@contextmanager
def mcp():
    def ask(command, text, options):
        result = portal.call(client.call_tool, command, {"text": text, **options})
        assert not result.is_error, result

    server = StdioServerParameters(command=sys.executable, args=["-m", "bot", "mcp"], env=dict(os.environ))
    with (
        anyio.from_thread.start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server)) as client,
    ):
        yield ask


@contextmanager
def telegram():
    people = count(1)

    def ask(command, text, options):
        person = api.person(next(people))
        if len(text) > MAX_PASTE_LENGTH:
            person.ask(_chat_line(command, "", options), document=("article.txt", text.encode()))
        else:
            person.ask(_chat_line(command, text, options))

    with FakeTelegram() as api, tempfile.TemporaryDirectory() as folder, bot_process(api, Path(folder)):
        yield ask


CLIENTS = {
    "Python": python,
    "One-shot": one_shot,
    "Terminal": terminal,
    "Batch": batch,
    "HTTP": over_http,
    "MCP": mcp,
    "Telegram": telegram,
}
