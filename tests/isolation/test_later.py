"""`ctx.later`, through the `plugin_chat` fixture and its clock."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from bot.contract.request import Request
from bot.core.caller import Caller
from bot.core.jobs import user_jobs
from bot.plugin import InputError
from tests.isolation.support import write_plugin

ALARMS = """
    from datetime import datetime

    @command()
    def remind(text: str, ctx: Context, after: float | None = None, at: datetime | None = None,
               daily: str | None = None, key: str | None = None, ahead: float = 0):
        if ctx.scheduled:
            ctx.storage.update("runs", lambda runs: runs + 1, 0)
            if text == "fail":
                raise InputError("It failed.")
            return Reply(f"{text} for {ctx.name} at {ctx.now:%d %H:%M}")
        job = ctx.later(Action(), after=after, at=at, daily=daily, key=key, ahead=ahead)
        return Reply(f"Job {job.id}")

    @command()
    def runs(ctx: Context):
        return Reply(str(ctx.storage.get("runs", 0)))

    @command()
    def countdown(ctx: Context, left: int = 3):
        if left:
            ctx.later(Action(options={"left": left - 1}), after=1, key="countdown")
        return Reply(str(left))

    @listen("tea and")
    def brew(ctx: Context):
        ctx.later(Action(command="remind", text="tea"), after=5)

    @listen("and cake")
    def bake(ctx: Context):
        ctx.later(Action(command="remind", text="cake"), after=5)
"""
DAY = timedelta(days=1)


@pytest.fixture
def alarms(plugin_chat, tmp_path):
    return plugin_chat(write_plugin(tmp_path / "alarms.py", ALARMS))


def texts(replies):
    return [reply.text for reply in replies]


def test_a_job_runs_once_at_its_time(alarms):
    alarms.say("/remind after=60 tea")
    assert "UTC" in alarms.say("/remind at=2030-01-07T15:00 walk").note
    assert alarms.advance(59) == []
    assert texts(alarms.advance(1)) == ["tea for Tester at 07 12:01"]
    assert texts(alarms.advance(DAY)) == ["walk for Tester at 07 15:00"]
    assert alarms.advance(DAY) == []

    alarms.say("/remind after=5 key=k old")
    alarms.say("/remind after=9 key=k new")
    alarms.say("/remind after=500")
    assert texts(alarms.advance(60)) == ["new for Tester at 09 12:01"]
    assert alarms.say("lunch").text.startswith("Job"), "The prompt was still waiting."

    alarms.say("/countdown")
    assert texts(alarms.advance(60)) == ["2", "1", "0"]

    alarms.say("/remind after=1 fail")
    [failure] = alarms.advance(60)
    assert (failure.text, "/remind" in failure.note) == ("It failed.", True)


def test_a_daily_job_follows_the_users_clock_and_does_not_pile_up(alarms):
    alarms.advance(datetime(2030, 3, 29, 12, tzinfo=UTC))
    alarms.say("/remind daily=08:00 up")
    alarms.say("/timezone Berlin")
    assert texts(alarms.advance(datetime(2030, 3, 30, 7, tzinfo=UTC))) == ["up for Tester at 30 08:00"]
    assert alarms.advance(timedelta(hours=22, minutes=59)) == []
    assert texts(alarms.advance(60)) == ["up for Tester at 31 08:00"], "That day had 23 hours."
    assert len(alarms.advance(5 * DAY + timedelta(hours=3), down=True)) == 1
    assert texts(alarms.advance(DAY)) == ["up for Tester at 06 08:00"]


@pytest.mark.parametrize(
    ("daily", "back", "expected"),
    [
        ("18:00", datetime(2030, 1, 8, 9, tzinfo=UTC), ["08 18:00"]),
        ("18:00", datetime(2030, 1, 7, 23, tzinfo=UTC), ["07 23:00", "08 18:00"]),
        ("23:55", datetime(2030, 1, 8, 0, 5, tzinfo=UTC), ["07 23:55", "08 23:55"]),
    ],
)
def test_a_missed_daily_job_does_not_run_twice_for_one_day(alarms, daily, back, expected):
    alarms.say(f"/remind daily={daily} ahead=3600 up")
    sent = alarms.advance(back, down=True) + alarms.advance(datetime(2030, 1, 9, tzinfo=UTC))
    assert [text[-8:] for text in texts(sent)] == expected


def test_two_listeners_that_hear_one_message_each_store_a_job(alarms):
    alarms.say("tea and cake")
    assert sorted(text.split()[0] for text in texts(alarms.advance(5))) == ["cake", "tea"]


def test_a_job_run_ahead_holds_its_reply(alarms):
    alarms.say("/remind daily=18:00 ahead=3600 poem")
    assert alarms.advance(timedelta(hours=5, minutes=30)) == []
    assert alarms.say("/runs").text == "1"
    assert texts(alarms.advance(timedelta(minutes=30))) == ["poem for Tester at 07 18:00"]
    assert alarms.say("/runs").text == "1"


def test_users_list_cancel_export_and_forget_their_jobs(alarms):
    ann, bob = alarms.as_user("ann", group="a"), alarms.as_user("bob", group="a")
    boss, ann_alone = alarms.as_user("boss", group="a", admin=True), alarms.as_user("ann")
    ann.say("/remind after=60 cake")
    ann.say("/remind after=70 candles")
    ann_alone.say("/remind after=80 secret")

    listed = bob.say("/jobs").text
    assert (listed.count("set by Ann"), "cake" in listed, "#3" in listed) == (2, False, False)
    with pytest.raises(InputError, match="Only Ann or an admin"):
        bob.press("Cancel #1")
    for stranger in (boss, alarms):
        with pytest.raises(InputError, match="no such job"):
            stranger.say("/jobs cancel=3")
    boss.say("/jobs cancel=1")

    assert "in another chat\n/remind candles" in ann_alone.say("/jobs").text
    assert "secret" in json.dumps(json.loads(ann_alone.say("/export").files[0].data)).partition('"jobs"')[2]
    ann_alone.say("/forget")
    ann_alone.press(ann_alone.buttons[0])
    assert ann.advance(DAY) == []
    assert "secret for" not in "".join(texts(ann_alone.messages))


def test_what_cannot_be_done_later_is_refused_now(alarms, monkeypatch):
    for options, complaint in [
        ("after=-500", "has passed"),
        ("after=1e300", "too far off"),
        ("daily=25:00", "hours and minutes"),
    ]:
        with pytest.raises(InputError, match=complaint):
            alarms.say(f"/remind {options} tea")
    with pytest.raises(InputError, match="cannot send anything later"):
        alarms._app.ask(Request(command="remind", text="tea", options={"after": 5}), Caller("program"))

    monkeypatch.setattr(user_jobs, "MAX_JOBS_PER_USER", 2)
    for key in "aba":
        alarms.say(f"/remind after=5 key={key} tea")
    with pytest.raises(InputError, match="the limit"):
        alarms.say("/remind after=5 tea")
    assert len(alarms.advance(5)) == 2
