"""`@listen`, through the `plugin_chat` fixture."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from bot.contract.command import PluginError
from bot.contract.request import Request
from bot.core.caller import Caller
from bot.core.errors import DeadlineError, UnknownCommandError
from bot.core.listeners import routing
from bot.plugin import InputError, RepliedMessage
from engine import FrostlineError
from tests.isolation.support import write_plugin

CAFE = r'''
    @listen(r"\bcoffee\b", examples={"more coffee": "Cup 1."})
    @listen(re.compile("espresso", re.IGNORECASE))
    def coffee(ctx: Context):
        """Count this chat's cups."""
        ctx.chat_storage.set("cups", cups := ctx.chat_storage.get("cups", 0) + 1)
        return Reply(f"Cup {cups}.")

    @listen(r"(?P<miles>\d+) miles", examples={"I ran 10 miles": re.compile("^16 km")})
    async def metric(miles: int):
        return Reply(f"{miles * 1.609:.0f} km", buttons=[[Button("Double", options={"miles": 2 * miles})]])

    @listen("hush")
    def silent(text: str):
        return None

    @listen("who")
    def who(ctx: Context):
        return Reply(f"{ctx.name} to {ctx.replied.name}: {ctx.replied.text}")

    @listen("diary", private=True)
    def diary():
        return Reply("Dear diary")

    @listen("hang", deadline=0.3)
    def hang():
        time.sleep(60)

    @listen(r"^(x|xx)+y")
    def backtrack():
        return Reply("Matched")

    @command()
    def echo(text: str):
        return Reply(text)

    @command()
    def bump(ctx: Context):
        for _ in range(10):
            count = ctx.chat_storage.update("count", lambda count: count + 1, 0)
        return Reply(str(count))
'''


@pytest.fixture
def cafe(plugin_chat, tmp_path):
    return plugin_chat(write_plugin(tmp_path / "cafe.py", CAFE))


def test_a_listener_gets_the_plain_messages_that_match(cafe):
    cafe.run_examples()
    assert [cafe.say(line).text for line in ("coffee?", "ESPRESSO")] == ["Cup 1.", "Cup 2."]
    assert cafe.say("coffees") is None
    assert cafe.say("5 miles").text == "8 km"
    assert cafe.press("Double").text == "16 km"
    assert cafe.reply_to(RepliedMessage("hello", "Bob"), "who").text == "Tester to Bob: hello"

    cafe.say("coffee after 5 miles")
    assert {reply.text for reply in cafe.messages[-2:]} == {"Cup 3.", "8 km"}

    assert cafe.say("/echo").follow_up
    assert cafe.say("coffee").text == "coffee", "It was meant for the prompt."

    assert cafe.say("hush now") is None
    assert [entry.command for entry in cafe.say("/history").entries] == ["echo"]
    assert "cafe." not in cafe.say("/help").text
    with pytest.raises(UnknownCommandError, match="only in a chat"):
        cafe._app.ask(Request(command="cafe.coffee"), Caller("program"))


def test_in_a_group_it_is_off_until_an_admin_turns_it_on(cafe):
    ann, bob = cafe.as_user("ann", group="a", admin=True), cafe.as_user("bob", group="a")
    assert bob.say("coffee") is None
    with pytest.raises(InputError, match="Only an admin"):
        bob.say("/listen cafe on")
    assert "cafe" not in bob.say("/privacy").text

    assert "cafe: off. Count this chat's cups." in ann.say("/listen").text
    ann.press("Turn cafe on")
    assert [member.say("coffee").text for member in (ann, bob)] == ["Cup 1.", "Cup 2."]
    assert "cafe" in bob.say("/privacy").text
    assert bob.say("diary") is None
    assert cafe.as_user("bob", group="b").say("coffee") is None
    assert cafe.as_user("bob").say("coffee").text == "Cup 1."

    ann.say("/listen off")
    assert bob.say("coffee") is None


def test_neither_a_listener_nor_its_pattern_can_stall_the_bot(cafe, caplog):
    with pytest.raises(DeadlineError):
        cafe.say("hang")
    assert cafe.say("x" * 200 + " y coffee").text == "Cup 1."
    assert "cafe.backtrack took over" in caplog.text
    assert cafe.say("xxy").text == "Matched"


def test_members_who_update_at_once_lose_nothing(cafe):
    members = [cafe.as_user(f"member-{number}", group="a") for number in range(3)]
    with ThreadPoolExecutor() as threads:
        counts = list(threads.map(lambda member: int(member.say("/bump").text), members * 2))
    assert max(counts) == 60


def test_a_burst_is_heard_whole_and_what_is_missed_is_logged(cafe, caplog, monkeypatch):
    async def burst(count):
        async def deliver(request, reply): ...

        hearing = (cafe._app.app.listeners.hear("5 miles", (), cafe._caller, deliver) for _ in range(count))
        return sum(await asyncio.gather(*hearing))

    assert (cafe._app.wait(burst(300)), caplog.text) == (300, "")
    monkeypatch.setattr(routing, "MAX_WAITING", 2)
    assert cafe._app.wait(burst(5)) == 2
    assert caplog.text.count("cafe.metric is missing messages") == 1


def test_a_listener_can_be_turned_off_at_the_quota(cafe):
    cafe._app.wait(cafe._app.app.database.write(("INSERT INTO usage VALUES ('tester', 'history', 1e9)", ())))
    with pytest.raises(FrostlineError, match="storage"):
        cafe.say("coffee")
    cafe.say("/listen cafe off")
    assert cafe.say("5 miles") is None


def test_a_pattern_that_is_no_regular_expression_is_named(plugin_chat, tmp_path):
    path = write_plugin(tmp_path / "bad.py", "@listen('(')\ndef ear(): ...")
    with pytest.raises(PluginError, match=re.escape("pattern of bad.ear is not a regular expression")):
        plugin_chat(path)
