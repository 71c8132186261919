"""`frostline serve` and `frostline keys`, as real processes."""

import os
import re
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager

import httpx
import pytest

from tests.races import free_port
from tests.server.conftest import bearer
from tests.telegram.fake_api import TOKEN, FakeTelegram

pytestmark = pytest.mark.parametrize("settings", [{"SERVER__PORT": "0", "LOGGING__LEVEL": "debug"}])


@contextmanager
def serve(**variables):
    """The process, and a client for it, once it has said where it is."""
    program = [sys.executable, "-m", "bot", "serve"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(program, env=os.environ | variables, **pipes) as process:
        try:
            address = re.search(r"http://\S+", process.stdout.readline())
            assert address, process.stderr.read()
            with httpx.Client(base_url=address[0], timeout=120, trust_env=False) as client:
                yield process, client
        finally:
            process.kill()


def stop(process):
    process.terminate()
    said, logged = process.stdout.read(), process.stderr.read()
    assert process.wait(60) == 0, logged
    assert "Traceback" not in logged
    return said, logged


def test_only_the_first_start_prints_a_link_and_no_key_is_logged_or_stored(config):
    with serve() as (process, client):
        process.stdout.readline()
        page, link = process.stdout.readline().strip().split("#key=")
        assert page == client.base_url
        key = client.post("/v1/sign-in", json={"link": link}).json()["key"]
        assert client.get("/v1/commands", headers=bearer(key)).status_code == 200
        assert key not in stop(process)[1]
    assert not any(key.encode() in file.read_bytes() for file in config.data_dir.glob("frostline.db*"))
    with serve() as (process, client):
        assert client.get("/v1/commands", headers=bearer(key)).status_code == 200
        assert stop(process)[0] == "To sign a browser in: frostline keys link browser\n"


def test_a_running_server_follows_the_keys_command(frostline, config, client):
    def history_rows():
        with closing(sqlite3.connect(config.database)) as database:
            return database.execute("SELECT count(*) FROM history").fetchone()[0]

    (key,) = frostline("keys", "create", "my script").stdout.splitlines()
    assert client.post("/v1/commands/shout", json={"text": "a"}, headers=bearer(key)).status_code == 200
    assert "already a key named" in frostline("keys", "create", "my script", status=1).stderr
    frostline("keys", "revoke", "my script")
    assert client.get("/v1/commands", headers=bearer(key)).status_code == 401
    assert re.fullmatch(r"test  [\d: -]+ UTC\n", frostline("keys", "list").stdout)
    assert history_rows() == 1
    frostline("keys", "revoke", "my script", "--erase")
    assert history_rows() == 0
    assert "no key named" in frostline("keys", "revoke", "other", status=1).stderr
    for command in (["create", "phone", "--link"], ["link", "phone"]):
        link = frostline("keys", *command).stdout.strip().partition("/#key=")[2]
        key = client.post("/v1/sign-in", json={"link": link}).json()["key"]
        assert client.get("/v1/session", headers=bearer(key)).json()["name"] == "phone"


def test_a_taken_port_is_explained(frostline, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        monkeypatch.setenv("FROSTLINE_SERVER__PORT", port := str(taken.getsockname()[1]))
        assert f"Port {port} is already in use" in frostline("serve", status=1).stderr


def test_a_request_in_flight_is_answered_after_sigterm(frostline, config, tmp_path):
    (folder := config.data_dir / "plugins").mkdir(parents=True)
    (folder / "slow.py").write_text(
        "import time\n"
        "from bot.plugin import Context, Reply, command\n"
        "@command()\n"
        "def slow(ctx: Context):\n"
        "    ctx.progress('Waiting')\n"
        "    time.sleep(1)\n"
        "    return Reply('Finished.')\n"
    )
    headers = bearer(frostline("keys", "create", "test").stdout.strip()) | {"Accept": "text/event-stream"}
    with (
        serve() as (process, client),
        client.stream("POST", "/v1/commands/slow", headers=headers) as response,
    ):
        stop(process)
        assert b"Finished." in response.read()


def test_telegram_is_served_by_webhook_and_its_backlog_measured(frostline):
    key = frostline("keys", "create", "test").stdout.strip()
    port = free_port()
    with (
        FakeTelegram() as api,
        serve(
            TELEGRAM_BOT_TOKEN=TOKEN,
            FROSTLINE_SERVER__PORT=str(port),
            FROSTLINE_TELEGRAM__API_URL=api.url,
            FROSTLINE_TELEGRAM__WEBHOOK_URL=f"http://127.0.0.1:{port}/telegram",
            FROSTLINE_TELEGRAM__WEBHOOK_SECRET="hush",
        ) as (process, client),
    ):
        assert "/predict" in api.person(1).ask("/help")["text"]
        assert client.post("/telegram", json={"update_id": 1}).status_code == 403
        assert "\nfrostline_telegram_backlog " in client.get("/metrics", headers=bearer(key)).text
        assert TOKEN not in stop(process)[1]


def test_a_refused_token_stops_the_server_and_says_so(frostline, monkeypatch):
    with FakeTelegram() as api:
        monkeypatch.setenv("FROSTLINE_TELEGRAM__API_URL", api.url)
        monkeypatch.setenv("TELEGRAM_BOT_TOKEN", f"{TOKEN}wrong")
        assert "TELEGRAM_BOT_TOKEN" in frostline("serve", status=1).stderr.splitlines()[-1]
