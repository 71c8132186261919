import os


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
