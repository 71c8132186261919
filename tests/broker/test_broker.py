import json
import os
import queue
import random
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from bot.core.blocking import open_blocking
from bot.core.config import Config
from bot.core.conversation import Conversation
from engine import Engine, File, InputError, Style, UnavailableError, Work
from engine.errors import CancelledError
from tests.broker.worker import HOLD, REMEMBERS
from tests.conftest import CACHE
from tests.isolation.support import drop_in, eventually

GUESS = "/predict method=kneser-ney The lantern"


def lines(verb):
    return [File(name="a.txt", data=f"The lantern {verb}.\n".encode() * 200)]


def guesses(chat, line=GUESS):
    """Workers take turns, so this hears from both, unless one of them is slow to come back."""
    return {chat.say(line).words[0].word for _ in range(4)}


def copies(name):
    """Workers erase folders meanwhile, which `os.walk` survives and `rglob` does not."""
    file = f"{name}.style"
    return [Path(folder, file) for folder, _, files in os.walk(CACHE / "workers") if file in files]


@pytest.fixture
def held(bot, tmp_path):
    """Starts a job that lasts until `tmp_path / "gate"` exists. Returns its work, future and worker's id."""

    def start(**options):
        reports = queue.SimpleQueue()
        work = Work(reports.put)

        def call():
            with work:
                return bot.app.engine.run(HOLD, tmp_path / "gate", **options)

        future = threads.submit(call)
        return work, future, int(reports.get(timeout=60).label)

    with ThreadPoolExecutor() as threads:
        yield start
        (tmp_path / "gate").touch()


@pytest.mark.parametrize(
    "line",
    [
        "/predict method=kneser-ney top=5 It was the end of",
        "/predict method=backoff partial=true one of th",
        "/segment method=tagger thewindowwasopen",
        "/spin method=trigram seed=3 rate=1 The big house stood near a quiet road.",
        "/poem method=markov seed=3",
        "/stats blogs",
    ],
)
def test_replies_are_the_same_as_on_one_machine(bot, chat, line):
    assert Conversation(bot, "tester").say(line).as_json() == chat.say(line).as_json()


def test_errors_are_the_same_as_on_one_machine(bot):
    bot.app.engine.train("listed", lines("hums"))
    messages = set()
    for engine in (bot.app.engine, Engine(bot.app.config)):
        with pytest.raises(InputError, match="listed") as caught:
            engine.predict("a", style="absent")
        messages.add(str(caught.value))
    assert len(messages) == 1


def test_a_plugins_engine_calls_go_to_the_workers(bot):
    body = "@command()\ndef rhyme(text, ctx: Context):\n    return Reply(' '.join(ctx.engine.rhymes(text)))"
    drop_in(bot.app.config, "rhyme.py", body)
    assert "go" in Conversation(bot, "tester").say("/rhyme snow").text.split()


def test_workers_follow_the_bots_styles_and_settings(bot, monkeypatch):
    chat, local = Conversation(bot, "tester"), Engine(bot.app.config)
    line = "/predict style=house method=kneser-ney The lantern"
    local.train("house", lines("hums"))
    assert guesses(chat, line) == {"hums"}
    local.train("house", lines("sways"))
    assert guesses(chat, line) == {"sways"}
    monkeypatch.setenv("FROSTLINE_STYLES__DEFAULT", "house")
    with open_blocking(Config()) as restarted:
        assert guesses(Conversation(restarted, "tester")) == {"sways"}
    local.delete_styles(None, "house")

    def erased():
        with pytest.raises(InputError, match="no style"):
            chat.say(line)
        return not copies("house")

    eventually(erased)


def test_a_style_of_many_parts_arrives_whole(bot, monkeypatch):
    monkeypatch.setattr("bot.core.broker.copies.CHUNK_BYTES", 1000)
    words = random.Random(0).choices([a + b + c for a in "bdfg" for b in "aeiou" for c in "lmnp"], k=3000)
    bot.app.engine.train("parts", [File(name="a.txt", data=" ".join(words).encode())])
    bot.app.engine.predict("bal", style="parts", method="backoff")
    (copy,) = copies("parts")
    assert copy.read_bytes() == next(bot.app.config.data_dir.rglob("parts.style")).read_bytes()


def test_a_private_style_serves_its_owner_alone_and_forget_erases_every_copy(bot):
    chat, engine = Conversation(bot, "ann"), bot.app.engine
    engine.train("diary", lines("whispers"), "ann")
    chat.say("/style diary")
    assert guesses(chat) == {"whispers"}
    eventually(lambda: guesses(chat) and len(copies("diary")) == 2)
    with pytest.raises(InputError, match="no style"):
        engine.predict("The lantern", style=Style("diary", "bob"))
    chat.say("/forget")
    chat.press("Yes, go ahead")
    assert not copies("diary")


def test_forget_reaches_every_workers_memory(bot):
    def remembered():
        answers = {}
        eventually(lambda: answers.update([bot.app.engine.run(REMEMBERS, "annabel")]) or len(answers) == 2)
        return set(answers.values())

    chat = Conversation(bot, "annabel")
    eventually(lambda: guesses(chat, "/predict method=neural The lantern") and remembered() == {True}, 600)
    chat.say("/forget")
    chat.press("Yes, go ahead")
    assert remembered() == {False}


def test_redis_stores_no_text_and_carries_only_json(bot, cluster):
    with cluster.redis.pubsub() as tap:
        tap.psubscribe("*")
        tap.get_message(timeout=60)
        Conversation(bot, "wilhelmina").say("/predict method=backoff marzipan")
        cluster.redis.publish("tap", "over")
        heard = list(iter(lambda: tap.get_message(timeout=60)["data"], b"over"))
    assert "marzipan" in str([json.loads(message) for message in heard])
    stored = b"".join(path.read_bytes() for path in cluster.folder.rglob("*.aof"))
    assert b"frostline.job" in stored
    assert b"marzipan" not in stored
    assert b"wilhelmina" not in stored
    eventually(lambda: not cluster.redis.keys())


def test_cancelling_stops_the_worker(held, tmp_path):
    work, future, _ = held()
    work.cancelled = True
    with pytest.raises(CancelledError):
        future.result()
    eventually((tmp_path / "gate.left").exists)


def test_a_workers_loading_is_off_the_clock(held, tmp_path):
    work, future, _ = held(loading=True)
    assert work.loading_seconds < work.loading_seconds
    (tmp_path / "gate").touch()
    future.result()
    assert 0 < work.loading_seconds == work.loading_seconds


def test_a_frozen_workers_job_is_redone(held, tmp_path, monkeypatch):
    _, future, pid = held()
    monkeypatch.setattr("bot.core.broker.engine.SILENCE_SECONDS", 1)
    os.kill(pid, signal.SIGSTOP)
    try:
        (tmp_path / "gate").touch()
        assert future.result() != pid
    finally:
        os.kill(pid, signal.SIGCONT)


def test_a_killed_workers_job_is_redone_by_the_other(held, tmp_path, monkeypatch):
    monkeypatch.setattr("bot.core.broker.engine.SILENCE_SECONDS", 600)
    _, future, pid = held()
    os.kill(pid, signal.SIGKILL)
    (tmp_path / "gate").touch()
    assert future.result(30) != pid


def test_an_outage_of_redis_is_reported_and_survived_and_leaves_no_copy(bot, cluster):
    chat = Conversation(bot, "ann")
    bot.app.engine.train("secret", lines("hums"), "ann")
    chat.say("/style secret")
    assert guesses(chat) == {"hums"}
    cluster.stop_redis()
    try:
        with pytest.raises(UnavailableError, match="The broker cannot be reached"):
            chat.say(GUESS)
        eventually(lambda: not copies("secret"))
    finally:
        cluster.start_redis()
    cluster.have_workers(2)
    assert guesses(chat) == {"hums"}


def test_a_worker_survives_losing_only_its_connection_to_the_queue(bot, cluster):
    def drawing():
        assert all(worker.poll() is None for worker in cluster.workers)
        waiting = {client["id"] for client in cluster.redis.client_list() if client["cmd"] == "brpop"}
        return len(waiting) == 2 and waiting

    for client in eventually(drawing):
        cluster.redis.client_kill_filter(_id=client)
    eventually(drawing)
    assert Conversation(bot, "ann").say(GUESS).words


def test_the_doctor_counts_the_workers(bot, cluster, frostline, monkeypatch):
    for model in ("LANGUAGE", "MASKED", "WRITER"):
        monkeypatch.setenv(f"FROSTLINE_MODELS__{model}", "none")
    assert "ok    broker: Redis answers; workers: 2" in frostline("doctor").stdout
    monkeypatch.setenv("FROSTLINE_BROKER__URL", cluster.url.replace("/0", "/1"))
    assert "FAIL  broker: Redis answers, but no worker" in frostline("doctor", status=1).stdout
    monkeypatch.setenv("FROSTLINE_BROKER__URL", cluster.url.replace("//", "//ann:hush@"))
    done = frostline("doctor", status=1)
    assert "FAIL  broker: The broker cannot be reached" in done.stdout
    assert "hush" not in done.stdout + done.stderr


def test_stopped_workers_finish_their_jobs_and_then_are_missed(bot, cluster, held, tmp_path, monkeypatch):
    _, future, pid = held()
    for worker in cluster.workers:
        worker.terminate()
    eventually(lambda: any(worker.poll() == 0 for worker in cluster.workers))
    (tmp_path / "gate").touch()
    assert future.result() == pid
    assert [worker.wait(60) for worker in cluster.workers] == [0, 0]
    monkeypatch.setattr("bot.core.broker.engine.ABSENCE_SECONDS", 0)
    with pytest.raises(UnavailableError, match="No worker is running"):
        Conversation(bot, "tester").say(GUESS)
    (chat := Conversation(bot, "tester")).say("/forget")
    assert chat.press("Yes, go ahead").text.startswith("Done")


@pytest.mark.parametrize(
    ("url", "error"),
    [
        ("", "Set `broker.url`"),
        ("127.0.0.1", "must look like"),
        ("redis://:hush@127.0.0.1:9", "cannot be reached"),
    ],
)
def test_a_worker_says_why_it_cannot_start(frostline, monkeypatch, url, error):
    pytest.importorskip("taskiq_redis", reason="The broker extra is not installed.")
    monkeypatch.setenv("FROSTLINE_BROKER__URL", url)
    said = frostline("worker", status=1).stderr
    assert error in said
    assert "hush" not in said


def test_a_missing_extra_gives_the_install_command(config, monkeypatch):
    for name in [name for name in sys.modules if name.startswith("bot.core.broker")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "taskiq", None)
    monkeypatch.setenv("FROSTLINE_BROKER__URL", "redis://127.0.0.1:9")
    with pytest.raises(UnavailableError, match=r'pip install "\.\[broker\]"'), open_blocking(Config()):
        pass
