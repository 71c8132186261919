"""Made the files beside it, which hold what the release with database schema 7 stored.

Run it in a checkout of that release, commit c08f6e3: `PYTHONPATH=. python /path/to/make.py`.
The bot is killed with updates waiting, so the data folder has a log that was never checkpointed.
"""

import base64
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx

from tests.races import free_port
from tests.telegram.fake_api import FakeTelegram
from tests.telegram.process import bot_process

HERE = Path(__file__).parent
PLUGIN = '''import os
import time

from bot.plugin import Context, Reply, command


@command()
def tally(ctx: Context) -> Reply:
    """Count."""
    ctx.storage.set("count", count := ctx.storage.get("count", 0) + 1)
    return Reply(f"Count {count}.")


@command()
def stall(ctx: Context) -> Reply:
    """Keep later updates waiting, while the data folder has a file called `stall`."""
    while os.path.exists(ctx.engine.settings.data_dir / "stall"):
        time.sleep(0.1)
    return Reply("Stalled.")
'''
CAFE = '''from bot.plugin import Action, Context, Reply, command, listen


@listen("coffee")
def coffee(ctx: Context) -> Reply:
    """Count this chat's cups."""
    return Reply(f"Cup {ctx.chat_storage.update('cups', lambda cups: cups + 1, 0)}.")


@command()
def remind(text: str, ctx: Context) -> Reply:
    """Say it again in an hour."""
    if not ctx.scheduled:
        ctx.later(Action(), after=3600)
    return Reply(f"Reminder: {text}" if ctx.scheduled else "Set.")
'''


def frostline(*arguments):
    return subprocess.check_output([sys.executable, "-m", "bot", *map(str, arguments)], text=True).strip()


with tempfile.TemporaryDirectory() as scratch, FakeTelegram() as api:
    data, port = Path(scratch, "data"), free_port()
    os.environ |= {"FROSTLINE_DATA_DIR": str(data), "FROSTLINE_PREDICT__METHOD": "kneser-ney"}
    (data / "plugins").mkdir(parents=True)
    (data / "plugins" / "tally.py").write_text(PLUGIN)
    (data / "plugins" / "cafe.py").write_text(CAFE)
    (data / "stall").touch()
    Path(scratch, "kitchen.txt").write_text("the kettle sings at dawn\n" * 3)
    frostline("train", "kitchen", Path(scratch, "kitchen.txt"))
    keys = {name: frostline("keys", "create", name) for name in ("script", "revoked")}
    frostline("keys", "revoke", "revoked")
    with bot_process(api, Path(scratch), server__port=port, telegram__owners=9):
        ann = api.person(1)
        ann.ask("/train letters", document=("letters.txt", "my otter juggles pebbles 🦦\n".encode() * 3))
        for line in ("/style letters", "/tally", "/tally", "/learn on"):
            ann.ask(line)
        for text in ("we grow purple quinces here", "they grow purple quinces too"):
            ann.ask(f"/predict {text}")
        with_buttons = ann.ask("/predict my otter")
        with httpx.Client(headers={"Authorization": f"Bearer {keys['script']}"}, trust_env=False) as client:
            file = {"name": "a.txt", "data": base64.b64encode(b"the heron waits alone\n").decode()}
            for name, body in [("train", {"text": "birds", "file": file}), ("predict", {"text": "café ☕"})]:
                client.post(f"http://127.0.0.1:{port}/v1/commands/{name}", json=body).raise_for_status()
        owner, cy, group = api.person(9), api.person(3), [api.person(user, chat=-5) for user in (3, 4)]
        api.admins.add((-5, 3))
        api.admin_in.add(-5)
        for line in ("/timezone Berlin", "/remind tea", "/daily 08:00 the sea"):
            cy.ask(line)
        for line in ("/listen cafe on", "coffee", "/chain The quokka slept all night"):
            opening = group[0].ask(line)
        group[1].say("And woke up in the light", reply_to=opening)
        group[0].read()
        for line in ("/ban 6", "/allow 1", "/allow 3", "/allow -5", "/access listed"):
            owner.ask(line)
        ann.say("/stall")
        ann.say("/tally")
        api.wait(lambda: not api.unconfirmed)
        frostline("backup", HERE / "backup.zip")
    (data / "stall").unlink()
    shutil.make_archive(str(HERE / "data"), "zip", data)
    facts = {"keys": keys, "button": with_buttons["reply_markup"]["inline_keyboard"][0][0]}
    (HERE / "facts.json").write_text(
        json.dumps(facts | {"message_id": with_buttons["message_id"]}, indent=2) + "\n"
    )
