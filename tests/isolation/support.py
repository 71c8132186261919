import os
import textwrap
import time
from pathlib import Path

HEADER = """\
import asyncio, os, re, signal, subprocess, sys, threading, time
from pathlib import Path
from bot.plugin import *
"""


def drop_in(config, name, body):
    return write_plugin(config.data_dir / "plugins" / name, body)


def write_plugin(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(".draft")  # Or a running bot might load it half written.
    draft.write_text(HEADER + textwrap.dedent(body), encoding="utf-8")
    return draft.replace(path)


def saying(name, words):
    """A plugin whose one command answers with `words`."""
    return f"@command({name!r})\ndef answer():\n    return Reply({words!r})\n"


def eventually(condition, seconds=60):
    limit = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < limit, "It never happened."
        time.sleep(0.05)
    return found


def is_running(pid):
    """An orphan that nothing has reaped yet, as happens in containers, is not running."""
    try:
        os.kill(int(pid), 0)
        return ") Z " not in Path(f"/proc/{pid}/stat").read_text()
    except FileNotFoundError:
        return True
    except ProcessLookupError:
        return False
