"""Listeners, stored jobs and /chain through the real front."""

import pytest

from tests.isolation.support import drop_in
from tests.telegram.conftest import until
from tests.telegram.process import bot_process

CAFE = r"""
    @listen(r"\bcoffee\b")
    def coffee(ctx: Context):
        ctx.chat_storage.set("cups", cups := ctx.chat_storage.get("cups", 0) + 1)
        return Reply(f"Cup {cups} for {ctx.name}.", buttons=[[Button("Refill", replace=False)]])

    @listen("hush")
    def silent():
        return None

    @command()
    def soon(text: str, ctx: Context, after: float = 0):
        if ctx.scheduled:
            return Reply(text, buttons=[[Button("Again", replace=False)]])
        ctx.later(Action(), after=after)
        return Reply(f"Soon: {text}")

    @command(files=[".jpeg"])
    def measure(ctx: Context, file: File):
        return Reply(f"{len(file.data)} bytes from {ctx.replied.name}")
"""


@pytest.fixture(autouse=True)
def cafe(config):
    drop_in(config, "cafe.py", CAFE)


@pytest.fixture
def bot(bot):
    bot.app.registry.third_party()
    return bot


def texts(api, chat):
    return [message["text"] for message in api.drawn[chat]]


def jobs(bot, user=1):
    return bot.app.services.jobs.of_user(f"telegram:{user}")


def test_in_private_a_listener_takes_what_no_prompt_waits_for(api, bot, ann):
    cup = ann.ask("coffee please")
    assert cup["text"] == "Cup 1 for User 1."
    bot.settle()
    ann.press(cup, "Refill")
    assert ann.read()["text"] == "Cup 2 for User 1."
    ann.ask("/echo")
    assert ann.ask("coffee")["text"] == "coffee"
    assert "reply_markup" in ann.ask("hush, the wind is rising"), "With no answer, the usual offer."

    picture = api.person(2, chat=1).message(photo=b"12345")
    assert ann.ask("/measure", reply_to=picture)["text"] == "5 bytes from User 2"


def test_in_a_group_a_listener_needs_an_admin_and_leaves_no_trace(api, bot, config):
    ann, bob = api.person(1, chat=-5), api.person(2, chat=-5)
    api.admins.add((-5, 1))
    assert "privacy mode" in ann.ask("/listen@frostline_bot")["text"]
    ann.set_bot_status("member", "administrator")
    bob.say("coffee")
    bob.say("/listen on")
    api.wait(lambda: "Only an admin" in texts(api, -5)[-1])
    ann.say("/listen cafe on")
    api.wait(lambda: "cafe: on" in texts(api, -5)[-1])
    assert "privacy mode" not in texts(api, -5)[-1]

    before = len(api.drawn[-5])
    bob.say("hush, zebra")
    bob.say("no match, zebra")
    for member in (ann, bob, ann):
        member.say("coffee")
    api.wait(lambda: len(api.drawn[-5]) == before + 3)
    assert texts(api, -5)[before:] == ["Cup 1 for User 1.", "Cup 2 for User 2.", "Cup 3 for User 1."]
    bot.settle()
    assert not any(b"zebra" in path.read_bytes() for path in config.data_dir.glob("frostline.db*"))


def test_a_job_answers_in_its_topic_with_buttons_that_work(api, bot):
    ann = api.person(1, chat=-1005, topic=7)
    ann.say("/soon@frostline_bot tea")
    api.wait(lambda: len(api.drawn[-1005]) == 2)
    [delivered] = [message for message in api.drawn[-1005] if message["text"] == "tea"]
    assert [call["message_thread_id"] for call in api.called("sendMessage")] == [7, 7]
    until(lambda: not jobs(bot))
    ann.press(delivered, "Again")
    api.wait(lambda: texts(api, -1005).count("tea") == 2)


def test_a_job_leaves_a_prompt_waiting_and_an_edit_replaces_a_job(api, bot, ann):
    message = ann.say("/soon after=900 tae")
    ann.read()
    bot.settle()
    ann.edit(message, "/soon after=900 tea")
    until(lambda: "tea" in jobs(bot)[0].request)
    [job] = jobs(bot)
    ann.say("/echo")
    bot.settle()
    bot.run(bot.app.database.write(("UPDATE jobs SET due = 0, wake = 0 WHERE id = ?", (job.id,))))
    until(lambda: not jobs(bot))
    ann.say("still mine")
    bot.settle()
    assert texts(api, 1)[-2:] == ["tea", "still mine"]


def test_jobs_stop_when_the_bot_is_blocked_and_follow_a_group_that_moves(api, bot, ann, bob):
    group = api.person(3, chat=-5)
    for person in (ann, bob, group):
        person.ask("/soon@frostline_bot after=900 tea")
    ann.set_bot_status("member", "kicked")
    until(lambda: not jobs(bot, 1))

    bob.ask("/soon after=900 cake")
    api.fail("sendMessage", 403, chat=2)
    bot.run(bot.app.database.write(("UPDATE jobs SET due = 0, wake = 0 WHERE request LIKE '%cake%'", ())))
    until(lambda: not jobs(bot, 2))

    group.say(migrate_to_chat_id=-1005)
    until(lambda: jobs(bot, 3)[0].chat == "telegram:-1005")


def test_members_add_to_one_chain_by_replying(api, bot):
    ann, bob = api.person(1, chat=-5), api.person(2, chat=-5)
    message = ann.say("/chain@frostline_bot The snow came down all nihgt")
    opening = ann.read()
    bot.settle()
    bob.say("And left the garden white", reply_to=opening)
    second = ann.read()
    bot.settle()
    ann.edit(message, "/chain@frostline_bot The snow came down all night")
    ann.read()
    bot.settle()
    ann.press(second, "Finish")
    assert (
        ann.read()["text"]
        == "The snow came down all night\nAnd left the garden white\n\nBy User 1 and User 2"
    )


def test_a_job_survives_sigkill_and_runs_once(api, ann, tmp_path):
    with bot_process(api, tmp_path):
        assert ann.ask("/soon after=2 tea")["text"] == "Soon: tea"
    with bot_process(api, tmp_path):
        api.wait(lambda: "tea" in texts(api, 1))
        ann.say("/jobs")
        api.wait(lambda: any(text.startswith(("Nothing", "#")) for text in texts(api, 1)))
    assert texts(api, 1).count("tea") == 1
