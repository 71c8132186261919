import asyncio
import sqlite3
import time
from contextlib import closing

import pytest

from bot.contract.request import Request
from bot.core.app import open_app
from bot.plugin import Reply
from bot.store import Database, StoreError, Users
from bot.store.database import schema
from bot.store.database.writer import WriteLock
from bot.store.scratch import scratch_folder


@pytest.fixture
def path(tmp_path):
    return tmp_path / "new folder" / "frostline.db"


async def record(database, text, user="ann"):
    await Users(database).record(user, None, Request(command="echo", text=text), Reply(text))


async def refusal(path):
    before = path.read_bytes()
    with pytest.raises(StoreError) as caught:
        async with Database.open(path):
            pass
    assert path.read_bytes() == before
    return str(caught.value)


async def test_a_new_file_is_private_and_in_wal_mode(path):
    async with Database.open(path) as database:
        await record(database, "a")
        assert database.lookup("PRAGMA journal_mode") == [("wal",)]
        assert {file.stat().st_mode & 0o777 for file in path.parent.glob("frostline.db*")} == {0o600}


async def test_a_newer_schema_is_refused_untouched(path):
    path.parent.mkdir()
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version = 999")
    assert "newer Frostline" in await refusal(path)


async def test_a_damaged_file_is_refused_untouched(path):
    path.parent.mkdir()
    path.write_bytes(b"not a database " * 500)
    assert "damaged" in await refusal(path)


async def test_a_migration_keeps_the_rows_and_a_failed_one_changes_nothing(path, monkeypatch):
    async with Database.open(path) as database:
        await record(database, "kept")
    released, step = schema.migrations(), "ALTER TABLE history ADD COLUMN mood TEXT;\n"
    monkeypatch.setattr(schema, "migrations", lambda: [*released, step + "NONSENSE;\n"])
    with pytest.raises(sqlite3.OperationalError):
        async with Database.open(path):
            pass
    monkeypatch.setattr(schema, "migrations", lambda: [*released, step])
    async with Database.open(path) as database:
        assert database.lookup("SELECT text, mood FROM history") == [("kept", None)]


async def test_a_bad_write_does_not_take_its_neighbours_with_it(path):
    async with Database.open(path) as database:
        bad = database.write(
            ("INSERT INTO styles VALUES ('x', 'y')", ()), ("INSERT INTO nowhere VALUES (1)", ())
        )
        results = await asyncio.gather(
            record(database, "a"), bad, record(database, "b"), return_exceptions=True
        )
        assert [type(result) for result in results] == [type(None), sqlite3.OperationalError, type(None)]
        assert database.lookup("SELECT text FROM history") == [("a",), ("b",)]
        assert database.lookup("SELECT * FROM styles") == []


async def test_a_full_disk_is_named_and_survived(path):
    async with Database.open(path) as database:
        await database.read("PRAGMA max_page_count = 1")  # SQLite raises this to the present size.
        with pytest.raises(StoreError, match="disk is full"):
            await record(database, "x" * 100_000)
        await database.read("PRAGMA max_page_count = 100000")
        await record(database, "room again")
        assert database.lookup("SELECT text FROM history") == [("room again",)]


async def test_a_failure_counts_against_health_until_a_write_succeeds_or_time_passes(path, monkeypatch):
    async with Database.open(path) as database:
        await database.read("PRAGMA max_page_count = 1")
        with pytest.raises(StoreError):
            await record(database, "x" * 100_000)
        with pytest.raises(StoreError, match="disk is full"):
            database.check_health()
        await record(database, "small")
        database.check_health()
        monkeypatch.setattr("bot.store.database.connections.UNHEALTHY_SECONDS", 0)
        with pytest.raises(StoreError):
            await record(database, "x" * 100_000)
        database.check_health()


async def test_damage_counts_against_health_for_good(path):
    async with Database.open(path) as database:
        await record(database, "a")
        [(page,)] = database.lookup("SELECT rootpage FROM sqlite_schema WHERE name = 'history'")
        [(size,)] = database.lookup("PRAGMA page_size")
    with path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)
    async with Database.open(path) as database:
        with pytest.raises(StoreError):
            await record(database, "b")
        await Users(database).choose_style("ann", "news")
        with pytest.raises(StoreError, match="damaged"):
            database.check_health()


async def test_renaming_a_user_moves_every_row(path):
    async with Database.open(path) as database:
        users = Users(database)
        await users.choose_style("old", "news")
        await users.set_value("old", "notes", "n", [1])
        await record(database, "a", "old")
        before = await users.export("old"), await users.history("old")
        await users.rename("old", "new")
        assert (await users.export("new"), await users.history("new")) == before
        assert users.style("old") == ""


async def test_history_past_its_retention_is_erased(config, engine):
    async with Database.open(config.database) as database:
        await record(database, "old")
        await database.write(("UPDATE history SET at = ?", (time.time() - 366 * 86_400,)))
        await record(database, "recent")
    async with open_app(config, engine=engine) as app:
        assert [entry.text for entry in await app.users.history("ann")] == ["recent"]


async def test_a_crowd_of_erasures_shares_its_rewrites(path):
    async with Database.open(path) as database:
        for user in range(20):
            await record(database, f"secret-{user}", str(user))
        [(before,)] = database.lookup("PRAGMA schema_version")  # Each rewrite adds one.
        await asyncio.gather(*(Users(database).forget(str(user)) for user in range(20)))
        assert 1 <= database.lookup("PRAGMA schema_version")[0][0] - before <= 2
        assert not any(b"secret" in file.read_bytes() for file in path.parent.iterdir())


async def test_an_old_sqlite_is_named(path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(StoreError, match=r"needs 3\.37"):
        async with Database.open(path):
            pass


def on_disk(folder):
    return b"".join(file.read_bytes() for file in folder.rglob("*") if file.is_file())


async def test_what_a_reader_pins_is_erased_when_it_is_done_and_the_user_is_told(path, monkeypatch):
    monkeypatch.setattr("bot.store.database.connections.READER_WAIT_SECONDS", 0.1)
    async with Database.open(path) as database:
        await record(database, "quokka")
        await database.scrub()
        with closing(sqlite3.connect(path)) as reader:
            reader.execute("BEGIN")
            reader.execute("SELECT * FROM history").fetchall()
            with pytest.raises(StoreError, match="still reading"):
                await Users(database).forget("ann")
            await record(database, "writes go on", "bob")
        async with asyncio.timeout(30):
            while b"quokka" in on_disk(path.parent):
                await asyncio.sleep(0.05)


async def test_forget_erases_a_killed_backups_copy_but_not_a_running_ones_folder(path):
    async with Database.open(path) as database:
        with scratch_folder(path.parent, ".backup-") as running:
            (killed := path.parent / ".backup-k1ll3d_0").mkdir()
            (killed / "frostline.db").write_text("quokka")
            await Users(database).forget("ann")
            assert (killed.exists(), running.exists()) == (False, True)


async def test_sqlites_temporary_files_stay_in_the_data_folder(path):
    async with Database.open(path) as database:
        assert await database.read("PRAGMA temp_store_directory") == [(str(path.parent),)]


async def test_no_commit_or_checkpoint_runs_beside_another_processs(path, monkeypatch):
    monkeypatch.setattr("bot.store.database.connections.LOCK_WAIT_SECONDS", 0.05)
    async with Database.open(path) as database:
        with WriteLock(path, 1).held():
            for step in (record(database, "a"), database.scrub()):
                with pytest.raises(StoreError, match="locked"):
                    await step
        await record(database, "b")
