import zipfile

import pytest

from bot.store import Database, StoreError, Users
from bot.store.backup import back_up, restore
from engine import InputError


async def test_a_backup_made_while_serving_restores_over_a_damaged_database(config, frostline, tmp_path):
    (tmp_path / "notes.txt").write_text("the kettle sings at dawn\n" * 3)
    frostline("train", "kitchen", "notes.txt")
    (config.data_dir / "plugins").mkdir(exist_ok=True)
    (config.data_dir / "plugins" / "notes.txt").write_text("kept")
    async with Database.open(config.database) as database:
        await Users(database).choose_style("local", "kitchen")
        frostline("backup", "saved.zip")
        assert "in use" in frostline("restore", "saved.zip", status=1).stderr
    assert (tmp_path / "saved.zip").stat().st_mode & 0o077 == 0

    config.database.write_bytes(b"ruined " * 1000)
    frostline("restore", "saved.zip")

    assert frostline("predict", "--method=backoff", "--top=1", "the kettle").stdout.strip() == "sings"
    assert (config.data_dir / "plugins" / "notes.txt").read_text() == "kept"
    assert config.database.stat().st_mode & 0o077 == 0
    (old,) = config.data_dir.glob("before-restore-*/frostline.db")
    assert old.read_bytes() == b"ruined " * 1000


@pytest.mark.parametrize(
    ("members", "error", "message"),
    [
        (None, InputError, "not a zip"),
        ({"other.txt": "x"}, InputError, "not a Frostline backup"),
        ({"frostline.db": "ruined " * 1000}, StoreError, "damaged"),
    ],
)
async def test_a_bad_backup_changes_nothing(config, tmp_path, members, error, message):
    async with Database.open(config.database):
        pass
    archive, before = tmp_path / "bad.zip", config.database.read_bytes()
    archive.write_text("words")
    if members:
        with zipfile.ZipFile(archive, "w") as out:
            for name, content in members.items():
                out.writestr(name, content)
    with pytest.raises(error, match=message):
        restore(archive, config.database)
    assert config.database.read_bytes() == before


def test_a_failed_backup_keeps_the_last_good_one(config, tmp_path):
    config.data_dir.mkdir()
    config.database.write_bytes(b"ruined " * 1000)
    (archive := tmp_path / "saved.zip").write_text("yesterday's")
    with pytest.raises(StoreError, match="damaged"):
        back_up(config.database, archive)
    assert archive.read_text() == "yesterday's"
