"""Ways to provoke a race, and to keep out of one."""

import os
import socket
from contextlib import suppress
from itertools import count

_ports = count(20_000 + os.getpid() % 100 * 100)


def free_port():
    """One below the range that the system hands out, so that no connection takes it before its server."""
    while True:
        with suppress(OSError), socket.create_server(("127.0.0.1", next(_ports))) as probe:
            return probe.getsockname()[1]


def vanish_when_listed(folder, monkeypatch):
    """Take the folder away at the worst moment: once it has been seen, and just before it is read."""

    def interrupting(listing):
        def interrupted(path="."):
            if str(path) == str(folder) and folder.exists():
                for name in listdir(folder):
                    (folder / name).unlink()
                folder.rmdir()
            return listing(path)

        return interrupted

    listdir = os.listdir
    monkeypatch.setattr(os, "scandir", interrupting(os.scandir))
    monkeypatch.setattr(os, "listdir", interrupting(listdir))
