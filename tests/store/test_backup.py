import os
import subprocess
import sys
import zipfile

import pytest

from bot.contract.reply import Reply
from bot.contract.request import Request
from bot.core.app import open_app
from bot.core.caller import Address, Caller
from bot.core.policy.access import Access
from bot.store import Database, StoreError, Users, carry_over
from bot.store.backup import back_up, restore
from bot.store.keys import Keys
from bot.store.telegram import TelegramStore, Waiting
from engine import Engine, File, InputError
from engine.styles.store import StyleStore
from tests.races import vanish_when_listed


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
        ({"frostline.db": ""}, StoreError, "empty"),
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
    with pytest.raises(error, match=message), archive.open("rb") as file:
        restore(file, config.database)
    assert config.database.read_bytes() == before


@pytest.mark.parametrize(("content", "message"), [(b"ruined " * 1000, "damaged"), (b"", "empty")])
def test_a_failed_backup_keeps_the_last_good_one(config, tmp_path, content, message):
    config.data_dir.mkdir()
    config.database.write_bytes(content)
    (archive := tmp_path / "saved.zip").write_text("yesterday's")
    with pytest.raises(StoreError, match=message):
        back_up(config.database, archive)
    assert archive.read_text() == "yesterday's"


@pytest.fixture
async def data_dir(config):
    async with Database.open(config.database):
        return config.data_dir


def test_a_linked_plugin_comes_back_whole_through_pipes(data_dir, frostline, tmp_path):
    (real := tmp_path / "real").mkdir()
    (real / "tool.sh").touch(mode=0o755)
    (data_dir / "plugins").mkdir()
    (data_dir / "plugins" / "linked").symlink_to(real)

    frostline("restore", "-", stdin=frostline("backup", "-", stdin=b"").stdout)

    restored = data_dir / "plugins" / "linked"
    assert not restored.is_symlink()
    assert [path.stat().st_mode & 0o777 for path in (restored, restored / "tool.sh")] == [0o700, 0o700]


def test_a_damaged_style_is_reported_and_never_replaces_an_earlier_backup(data_dir, frostline, tmp_path):
    (style := data_dir / "styles" / "shared" / "torn.style").parent.mkdir(parents=True)
    style.write_bytes(b"half a style")
    assert str(style) in frostline("backup", "saved.zip", status=1).stderr
    with zipfile.ZipFile(archive := tmp_path / "saved.zip") as saved:
        assert "frostline.db" in saved.namelist()
    archive.write_text("yesterday's")
    assert "not replaced" in frostline("backup", "saved.zip", status=1).stderr
    assert archive.read_text() == "yesterday's"


def test_a_folder_that_cannot_be_read_is_not_left_out_in_silence(data_dir, config, tmp_path):
    if os.geteuid():
        (data_dir / "styles").mkdir(mode=0)
    else:  # Root can read any folder, but cannot list a file.
        (data_dir / "styles").touch()
    with pytest.raises(StoreError, match="styles"):
        back_up(config.database, tmp_path / "saved.zip")
    assert not (tmp_path / "saved.zip").exists()


def test_a_user_who_leaves_during_a_backup_costs_nobody_else_theirs(data_dir, config, tmp_path, monkeypatch):
    engine, styles = Engine(config), StyleStore(config)
    for owner in ("ann", "bob", "cy"):
        engine.train("mine", [File(name="a.txt", data=b"we like tea")], owner)
    vanish_when_listed(styles.files()[0].parent, monkeypatch)
    assert back_up(config.database, tmp_path / "saved.zip") == []
    with zipfile.ZipFile(tmp_path / "saved.zip") as saved:
        assert sum(name.endswith(".style") for name in saved.namelist()) == 2


def test_a_style_is_saved_before_there_is_any_database(config, tmp_path):
    Engine(config).train("kitchen", [File(name="a.txt", data=b"the kettle sings")])
    back_up(config.database, tmp_path / "saved.zip")
    with (tmp_path / "saved.zip").open("rb") as archive:
        restore(archive, tmp_path / "elsewhere" / "frostline.db")
    assert (tmp_path / "elsewhere/styles/shared/kitchen.style").is_file()


def test_a_backup_does_not_replace_some_other_zip(data_dir, config, tmp_path):
    with zipfile.ZipFile(archive := tmp_path / "photos.zip", "w") as photos:
        photos.writestr("cat.jpg", "a cat")
    with pytest.raises(InputError, match="not a Frostline backup"):
        back_up(config.database, archive)


def test_a_backup_killed_at_a_slow_pipe_leaves_no_copy(data_dir):
    (data_dir / "plugins").mkdir()
    (data_dir / "plugins" / "large").write_bytes(os.urandom(1 << 20))
    with subprocess.Popen([sys.executable, "-m", "bot", "backup", "-"], stdout=subprocess.PIPE) as program:
        assert program.stdout.read(2) == b"PK"
        program.kill()
    assert not list(data_dir.glob(".backup-*"))


def test_a_backup_killed_as_it_is_copied_out_leaves_nothing_that_outlives_forget(
    data_dir, frostline, tmp_path
):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    program = "import os, bot.fronts.cli; os.fsync = lambda _: os.kill(os.getpid(), 9); bot.fronts.cli.main()"
    assert subprocess.run([sys.executable, "-c", program, "backup", elsewhere / "b.zip"]).returncode == -9
    assert list(data_dir.glob(".backup-*"))
    frostline("users", "erase", "1", "--yes")
    assert not list(data_dir.glob(".backup-*"))
    assert [path.name for path in elsewhere.iterdir()] in (
        [],
        [] if sys.platform == "linux" else ["b.zip.part"],
    )


def holds(folder, word):
    return [path for path in folder.rglob("*") if path.is_file() and word in path.read_bytes()]


async def test_a_restore_keeps_what_was_forbidden_erased_and_done_since(config, tmp_path):
    engine, archive = Engine(config), tmp_path / "saved.zip"
    async with open_app(config, engine=engine) as app:
        access, keys, inbox = (
            Access(config, app.database),
            Keys(app.database),
            TelegramStore(app.database, 1, 99),
        )
        secrets = [await keys.create(name) for name in ("lost", "kept")]
        session = await keys.sign_in(await keys.create_link("kept"))
        for user in ("ann", "bob", "cy"):
            await app.users.record(user, None, Request(command="echo", text=f"{user}-said"), Reply("so"))
            await app.users.set_value(user, "notes", "n", f"{user}-noted")
            engine.train("mine", [File(name="a.txt", data=b"we like tea")], user)
            caller = Caller(user, chat=True, address=Address("test", user))
            await app.dispatcher.dispatch(Request(command="daily", text="08:00"), caller)
        await inbox.accept([1, 2], [Waiting(1, "{}"), Waiting(2, "{}")])
        back_up(config.database, archive)

        await access.ban(5)
        await access.set_mode("listed")
        await keys.revoke("lost")
        await keys.sign_out(session)
        await app.services.erase_user("ann")
        await app.users.clear_history("bob")
        await app.users.erase_value("bob", "notes", "n")
        [[finished], [daily]] = map(app.services.jobs.of_user, ("bob", "cy"))
        await app.services.jobs.delete(finished.id)
        await app.services.jobs.repeat(daily.id, daily.due + 86_400)
        await inbox.finish([1], None)

    for _ in range(2):
        with archive.open("rb") as file:
            assert restore(file, config.database)[0] == carry_over.HELD
    async with open_app(config, engine=engine) as app:
        access, keys, inbox = (
            Access(config, app.database),
            Keys(app.database),
            TelegramStore(app.database, 1, 99),
        )
        assert (access.standing(5), access.mode) == ("banned", "listed")
        assert [bool(keys.find(secret)) for secret in (*secrets, session)] == [False, True, False]
        assert [StyleStore(config).names(user) for user in ("ann", "bob")] == [[], ["mine"]]
        assert [
            word for word in (b"ann-", b"bob-", b"cy-said", b"cy-noted") if holds(config.data_dir, word)
        ] == [*(b"cy-said", b"cy-noted")]
        jobs = [job for user in ("ann", "bob", "cy") for job in app.services.jobs.of_user(user)]
        assert [(job.user, job.due) for job in jobs] == [("cy", daily.due + 86_400)]
        assert [waiting.update_id for waiting in await inbox.backlog()] == [2]

        await app.services.erase_user("cy")
        assert not holds(config.data_dir, b"cy-"), "Nor in what the restores set aside."
        assert len(list(config.data_dir.rglob("*.style"))) == 3


@pytest.mark.parametrize("present", ["nothing", "a damaged database", "a new database"])
async def test_a_restore_with_nothing_to_go_by_says_what_comes_back(config, tmp_path, present):
    async def set_a_job(config, user):
        async with open_app(config) as app:
            caller = Caller(user, chat=True, address=Address("test", user))
            await app.dispatcher.dispatch(Request(command="daily", text="08:00"), caller)
            await app.dispatcher.dispatch(Request(command="daily", text="off" * (user == "newcomer")), caller)

    await set_a_job(config, "ann")
    back_up(config.database, tmp_path / "saved.zip")
    other = config.model_copy(update={"data_dir": tmp_path / "other"})
    if present != "nothing":
        await set_a_job(other, "newcomer")
    if present == "a damaged database":
        other.database.write_bytes(b"ruined " * 1000)
    with (tmp_path / "saved.zip").open("rb") as file:
        assert restore(file, other.database)[0] == carry_over.UNDONE
    async with Database.open(other.database) as database:
        assert database.lookup("SELECT user FROM jobs") == [("ann",)]
