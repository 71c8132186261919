"""Access fails closed, erasure is whole, an update acts once, and no job is dropped in silence."""

import random
import re
import sys
from collections import Counter
from contextlib import contextmanager
from itertools import count

import pytest

from bot.contract.command import commands_in
from bot.core.jobs import runner
from bot.fronts.telegram import front
from bot.plugin import Action, Button, Context, Reply, command
from bot.store import StoreError
from bot.store.database.writer import WriteConnection
from engine import Engine
from tests.telegram import conftest
from tests.telegram.conftest import until

OWNER, GROUP = 9, -1005


@command(category="chat")
def tally(ctx: Context, text: str) -> Reply:
    """Count for the user and the chat, with no care for being run twice."""
    ctx.storage.set("mine", mine := ctx.storage.get("mine", 0) + 1)
    ours = ctx.chat_storage.update("ours", lambda ours: ours + 1, 0)
    return Reply(f"{text} {mine} {ours}", buttons=[[Button("Again", replace=False)]])


@command(category="chat")
def soon(ctx: Context, text: str) -> Reply:
    """Say it again later, and count the runs."""
    if ctx.scheduled:
        return Reply(f"{text} came, as run {ctx.storage.update('runs', lambda runs: runs + 1, 0)}")
    ctx.later(Action(), after=3600)
    return Reply(f"{text} is set")


@pytest.fixture
def engine(config):
    """With its styles in this test's data folder."""
    return Engine(config)


@pytest.fixture
def bot(stopped_bot, monkeypatch):
    def with_these(module, *rest):
        return [*commands_in(module, *rest), *commands_in(sys.modules[__name__], *rest)]

    monkeypatch.setattr(conftest, "commands_in", with_these)
    monkeypatch.setattr(front, "GRACE_SECONDS", 0)
    return stopped_bot.start(owners=OWNER, requests_per_minute=0)


@pytest.fixture
def killed_after(api, bot, monkeypatch):
    """`with killed_after(n)`: the bot dies after n more commits, if it makes them, and is then started again.

    From that moment nothing that it does reaches the database or Telegram, as after SIGKILL.
    """
    left, commit_all = [float("inf")], WriteConnection.commit_all

    async def mortal(connection, writes, durable):
        if left[0] <= 0:
            api.down = True
            raise StoreError("Killed.")
        left[0] -= 1
        return await commit_all(connection, writes, durable)

    @contextmanager
    def killed_after(commits, done=lambda: True):
        left[0] = commits
        yield
        until(lambda: api.down or (not (api.unconfirmed or bot.front.backlog) and done()))
        if api.down:
            bot.stop()
        left[0] = float("inf")
        if api.down:
            api.down, polls = False, len(api.called("deleteWebhook"))
            bot.start()
            api.wait(lambda: len(api.called("deleteWebhook")) > polls)
        bot.settle()
        until(done)
        # A second run may answer a press, or make an edit, that the first one already has.
        api.refused[:] = [one for one in api.refused if not re.search("too old|not modified", one[1])]

    monkeypatch.setattr(WriteConnection, "commit_all", mortal)
    return killed_after


def texts(api, chat, since=0):
    return [message["text"] for message in api.drawn[chat][since:]]


def traces(config, *words):
    """Which of the words are in any file of the data folder, or in its name."""
    files = [path for path in config.data_dir.rglob("*") if path.is_file()]
    stored = b"".join(path.read_bytes() + bytes(path) for path in files).lower()
    return [word for word in words if word.lower().encode() in stored]


def answer(bot, person, text, **fields):
    person.say(text, **fields)
    bot.settle()
    return person.api.drawn[person.chat][-1]


def tap(bot, person, message, label):
    person.tap(message, label)
    bot.settle()
    return person.api.drawn[person.chat][-1]


def test_forget_leaves_nothing_of_one_who_used_every_feature(api, bot, config):
    alone, in_group, bob = api.person(987654321), api.person(987654321, chat=GROUP), api.person(2, chat=GROUP)
    alone.user["first_name"] = in_group.user["first_name"] = "Zebedee"
    answer(bot, alone, "/train mine", document=("quokka.txt", b"my quokka juggles pebbles\n" * 3))
    for text in ("/style mine", "/learn on", "/timezone Berlin", "/tally quokka", "/soon quokka"):
        answer(bot, alone, text)
    for text in ("/predict we keep a quokka here", "/predict they keep a quokka too", "/chain A quokka sang"):
        answer(bot, alone, text)
    for text in ("/tally quokka", "/soon quokka", "/daily 08:00 quokka", "/draw nothing"):
        answer(bot, in_group, text)

    tap(bot, bob, answer(bot, in_group, "/keep quokka"), "Louder")
    answer(bot, bob, "/echo", reply_to=in_group.message("a quokka that was not meant for the bot"))
    opening = answer(bot, in_group, "/chain The quokka slept all night")
    tap(bot, bob, answer(bot, bob, "And woke up in the light", reply_to=opening), "Finish")
    answer(bot, in_group, "/chain The quokka rose at dawn")
    answer(bot, bob, "/chain A wombat crossed the lawn")
    answer(bot, bob, "/echo a numbat")

    database = bot.app.database
    filled = {
        table
        for table in database.users_tables()
        if database.lookup(f"SELECT 1 FROM {table} WHERE user = ?", "telegram:987654321")
    }
    assert database.users_tables().keys() - filled == {"receipts", "telegram_inbox"}, (
        "Use each new table here."
    )
    assert list(config.data_dir.rglob("*.style"))
    assert "The quokka rose" in str(bot.run(bot.app.users.export("telegram:987654321")).storage)

    assert tap(bot, alone, answer(bot, alone, "/forget"), "Yes, go ahead")["text"].startswith("Done.")
    assert traces(config, "quokka", "Zebedee", "987654321", ".style") == []
    assert bot.history(2) == ["a numbat"]
    assert answer(bot, bob, "/chain")["text"].startswith("A wombat crossed the lawn")


def test_a_bot_that_is_removed_drops_the_members_lines_and_tells_of_their_jobs(api, bot, config):
    answer(bot, api.person(1), "/echo hello")
    ann = api.person(1, chat=GROUP)
    answer(bot, ann, "/chain The quokka rose at dawn")
    answer(bot, ann, "/soon oolong")
    bot.run(bot.app.users.clear_history("telegram:1"))
    ann.set_bot_status("member", "kicked")
    bot.settle()
    _, notice = texts(api, 1)
    assert ("no longer write in that chat" in notice, notice.endswith("/soon oolong")) == (True, True)
    assert traces(config, "quokka", "oolong") == []


def test_a_double_tap_acts_once_and_an_edit_revives_no_line(api, bot, ann):
    counted = answer(bot, ann, "/tally n")
    with api.lock:
        ann.tap(counted, "Again")
        ann.tap(counted, "Again")
    bot.settle()
    assert texts(api, 1) == ["n 1 1", "n 2 2"]

    line = ann.say("/chain The snow came down all nihgt")
    answer(bot, ann, "/chain end")
    ann.edit(line, "/chain The snow came down all night")
    assert answer(bot, ann, "/chain")["text"].startswith("Let us write")


@pytest.mark.parametrize(("move", "left"), [("undo", "One\nTwo"), ("end", "Let us write")])
def test_a_move_whose_answer_met_a_502_is_answered_after_a_restart(api, bot, ann, move, left):
    for line in ("One", "Two", "Three"):
        answer(bot, ann, f"/chain {line}")
    fault = api.fail("sendMessage", 502, times=10**6)
    ann.say(f"/chain {move}")
    api.wait(lambda: fault.times < 10**6)
    bot.stop()
    fault.times = 0
    bot.start()
    api.wait(lambda: len(api.drawn[1]) == 4)
    assert texts(api, 1)[-1].startswith("One\nTwo\nThree\n\nBy" if move == "end" else "One\nTwo\n\n")
    assert answer(bot, ann, "/chain")["text"].startswith(left)


def test_a_kill_at_each_commit_repeats_no_write_and_loses_no_answer(api, bot, ann, killed_after):
    for commits in range(8):
        seen = len(api.drawn[1])
        with killed_after(commits):
            ann.say("/tally n")
        assert set(texts(api, 1, seen)) == {f"n {commits + 1} {commits + 1}"}
    assert bot.app.database.lookup("SELECT * FROM receipts") == []


def test_a_kill_at_each_commit_of_forget_still_ends_in_erasure(api, bot, config, ann, killed_after):
    for commits in range(1, 6):
        answer(bot, ann, "/tally quokka")
        question = answer(bot, ann, "/forget")
        with killed_after(commits):
            ann.tap(question, "Yes, go ahead")
        assert texts(api, 1)[-1].startswith("Done.")
        assert traces(config, "quokka") == []


class World:
    """Takes random steps against the bot, and keeps a model of what should come of them."""

    def __init__(self, api, bot, config, killed_after, seed):
        self.api, self.bot, self.config, self._killed_after = api, bot, config, killed_after
        self.chance, self.numbers = random.Random(seed), count()
        self.is_open, self.allowed, self.banned = True, set(), set()
        self.mine, self.ours, self.runs = Counter(), Counter(), Counter()
        self.poem, self.jobs = [], []
        """Each line's user and text; each job's user, chat and text."""

    def step(self):
        self.user = self.chance.choice([1, 2, 3])
        steps = [
            self.count,
            self.add_line,
            self.undo,
            self.set_job,
            self.let_time_pass,
            self.order,
            self.forget,
        ]
        self.chance.choices(steps, [2, 3, 1, 3, 2, 3, 1])[0]()
        stored = self.bot.app.database.lookup("SELECT count(*) FROM jobs")
        assert stored == [(len(self.jobs),)]

    def perhaps_killed(self, **until):
        return self._killed_after(
            self.chance.randrange(1, 9) if self.chance.random() < 0.4 else 1000, **until
        )

    def admits(self, user, chat):
        return user not in self.banned and (self.is_open or bool({user, chat} & self.allowed))

    def person(self, user, chat):
        person = self.api.person(user, chat=chat)
        person.user["first_name"] = f"Name{user}x"
        return person

    def word(self):
        return f"word{self.user}x{next(self.numbers)}"

    def say(self, chat, text):
        """The answer's start, which may come twice but never differently; None for one who is not served."""
        seen = len(self.api.drawn[chat])
        with self.perhaps_killed():
            self.person(self.user, chat).say(text)
        answers = {
            text for text in texts(self.api, chat, seen) if not text.startswith(("This bot", "The owner"))
        }
        assert len(answers) == (self.user == OWNER or self.admits(self.user, chat))
        return next(iter(answers), "").partition("\n\n")[0] or None

    def count(self):
        chat, word = self.chance.choice([self.user, GROUP]), self.word()
        if said := self.say(chat, f"/tally {word}"):
            self.mine[self.user] += 1
            self.ours[chat] += 1
            assert said == f"{word} {self.mine[self.user]} {self.ours[chat]}"

    def add_line(self):
        if said := self.say(GROUP, f"/chain {(word := self.word())}"):
            self.poem.append((self.user, word))
            assert said.split() == [text for _, text in self.poem]

    def undo(self):
        if len(self.poem) > 1:
            self.user = self.poem[-1][0]
            if said := self.say(GROUP, "/chain undo"):
                self.poem.pop()
                assert said.split() == [text for _, text in self.poem]

    def set_job(self):
        chat, word = self.chance.choice([self.user, GROUP]), self.word()
        if self.say(chat, f"/soon {word}"):
            self.jobs.append((self.user, chat, word))

    def let_time_pass(self):
        """A job at a time falls due. Its user may have been out for a moment, or for too long."""
        if not self.jobs:
            return
        user, chat, word = job = self.chance.choice(self.jobs)
        is_admitted, is_too_long = self.admits(user, chat), self.chance.random() < 0.3
        row = ("FROM jobs WHERE request LIKE ?", f'%"{word}"%')

        def has_settled():
            return not self.bot.app.database.lookup(
                f"SELECT 1 {row[0]} AND (held IS NULL OR wake < 9e9)", row[1]
            )

        wake = f"UPDATE jobs SET due = 0, wake = 0, held = ? WHERE id = (SELECT id {row[0]})"
        with self.perhaps_killed(done=has_settled):
            self.bot.run(self.bot.app.database.write((wake, (1 if is_too_long else None, row[1]))))
        came = {text for text in texts(self.api, chat) if text.startswith(f"{word} came")}
        told = [text for text in texts(self.api, user) if text.endswith(f"/soon {word}")]
        self.runs[user] += is_admitted
        assert came == ({f"{word} came, as run {self.runs[user]}"} if is_admitted else set())
        assert bool(told) == (is_too_long and not is_admitted)
        if came or told:
            self.jobs.remove(job)

    def order(self):
        who, self.user = self.user, OWNER
        order = self.chance.choice(
            [f"/ban {who}", f"/allow {who}", f"/allow {GROUP}", "/access listed", "/access open"]
        )
        self.say(OWNER, order)
        match order.split():
            case "/access", mode:
                self.is_open = mode == "open"
            case "/ban", _:
                self.banned.add(who)
            case _, target:
                self.allowed.add(int(target))
                self.banned.discard(int(target))

    def forget(self):
        if not self.say(user := self.user, "/forget"):
            return
        with self.perhaps_killed():
            self.person(user, user).tap(self.api.drawn[user][-1], "Yes, go ahead")
        assert texts(self.api, user)[-1].startswith("Done.")
        assert traces(self.config, f"word{user}x", f"Name{user}x") == []
        self.mine[user] = self.ours[user] = self.runs[user] = 0
        self.poem = [line for line in self.poem if line[0] != user]
        self.jobs = [job for job in self.jobs if job[0] != user]


@pytest.mark.parametrize("seed", range(3))
def test_the_promises_hold_through_random_steps_and_kills(api, bot, config, killed_after, monkeypatch, seed):
    for name in ("RETRY_SECONDS", "MAX_RETRY_SECONDS"):  # A job that waits is woken by the test alone.
        monkeypatch.setattr(runner, name, 1e10)
    world = World(api, bot, config, killed_after, seed)
    for user in (1, 2, 3):  # The bot can write only to those who have written to it.
        answer(bot, api.person(user), "/echo hello")
    for _ in range(40):
        world.step()
