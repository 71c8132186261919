"""A bot in a process of its own, talking to the fake."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parents[2]
SERVE = ("-m", "bot", "serve")


@contextmanager
def bot_process(api, folder, arguments=SERVE, **settings):
    """Keeps its data and its `log` in `folder`. A setting is named as in `telegram__pacing="true"`."""
    settings = {
        "data_dir": folder / "data",
        "server__port": 0,
        "telegram__api_url": api.url,
        "telegram__pacing": "false",
        "telegram__requests_per_minute": 0,
    } | settings
    variables = {f"FROSTLINE_{name.upper()}": str(value) for name, value in settings.items()}
    variables["TELEGRAM_BOT_TOKEN"] = variables.pop("FROSTLINE_TOKEN", api.token)
    with (folder / "log").open("ab") as log:
        process = subprocess.Popen(
            [sys.executable, *arguments], cwd=ROOT, env=os.environ | variables, stdout=log, stderr=log
        )
    try:
        yield process
    except AssertionError as error:
        error.add_note(f"Exit status: {process.poll()}. Log:\n{(folder / 'log').read_text()[-3000:]}")
        raise
    finally:
        process.kill()
        process.wait()
