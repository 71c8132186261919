from hypothesis import given
from hypothesis import strategies as st

from bot.contract.command import Command
from bot.contract.request import Request
from bot.core.chat import follow, parse
from bot.plugin import Action, Mark, Reply, command


@command()
def sample(text: str, rate: float = 0.3, keep: list[str] | None = None) -> Reply:
    return Reply(text)


SPEC = Command(sample, "test", {}).spec


def test_leading_options_are_taken_and_the_rest_is_text():
    request = parse(SPEC, " Rate=0.5 keep=“big cat, dog” x=1 and rate=2\n\nmore")
    assert request.options == {"rate": "0.5", "keep": ["big cat", "dog"]}
    assert request.text == "x=1 and rate=2\n\nmore"


def test_a_list_may_have_spaces_after_its_commas_and_come_twice():
    request = parse(SPEC, "keep=cat, dog keep=hen Well, it rained")
    assert (request.options, request.text) == ({"keep": ["cat", "dog", "hen"]}, "Well, it rained")


def test_marks_stay_on_their_words():
    marks = [Mark(start=0, end=4, kind="code"), Mark(start=9, end=12, kind="bold")]
    request = parse(SPEC, "rate=1 a big cat", marks)
    assert [request.text[mark.start : mark.end] for mark in request.marks] == ["big"]


@given(st.lists(st.sampled_from(["rate=", "keep=", '"', "“", " ", "\n", "1", ",", "é"])).map("".join))
def test_the_text_is_always_the_end_of_what_was_typed(typed):
    request = parse(SPEC, typed)
    assert typed.endswith(request.text)
    assert request.options or request.text == typed.lstrip()


def test_a_follow_up_goes_on_from_its_text_with_the_same_options():
    asked = Request(command="sample", text="the", options={"rate": 1})
    assert follow(asked, Action(text="the old"), "barn") == asked.model_copy(update={"text": "the old barn"})
    assert follow(asked, Action(text="the old"), ", grey").text == "the old, grey"


def test_amendments_add_up_and_start_from_the_answer(blocking_app, chat):
    @command()
    def echo(text: str, instruction: str = "") -> Reply:
        return Reply(text + "!", note=instruction, amend=Action(text=text + "!"))

    blocking_app.app.registry.set("echo", [Command(echo, "echo", {})])
    chat.say("/echo hi")
    chat.amend("louder")
    reply = chat.amend("and\nagain")
    assert (reply.text, reply.note) == ("hi!!!", "louder\nand again")
