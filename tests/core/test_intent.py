"""Plain messages and everyday names."""

import pytest

from bot.contract.request import Request
from bot.core.chat.intent import understand
from bot.core.chat.names import ALIASES, command_in
from bot.core.chat.offers import offer
from bot.core.registry import Registry

REGISTRY = Registry.with_built_ins({})
TRANSCRIPT = "so we went down to the shop and it was closed and then we came home again"


@pytest.mark.parametrize(
    ("said", "command", "options", "text"),
    [
        ("Good morning! 👋", "start", {}, ""),
        ("hey, what is this bot for", "start", {}, ""),
        ("help", "help", {}, ""),
        ("Who can see my texts?", "privacy", {}, ""),
        ("Write me a poem for my mum's 60th", "poem", {}, "poem for my mum's 60th"),
        ("can you write a haiku about\nthe pond, please?", "poem", {"form": "haiku"}, "the pond"),
        ("our ferret steals keys, poem pls", "poem", {}, "our ferret steals keys"),
        ("Could you rephrase this: It is late.", "spin", {}, "It is late."),
        ("fix my grammar: he go home", "spin", {"mode": "correct"}, "he go home"),
        ("Make this more formal:\nSee ya.", "spin", {"mode": "formal"}, "See ya."),
        (f"fix this\n{TRANSCRIPT}", "segment", {"sentences": True}, TRANSCRIPT),
    ],
)
def test_a_request_in_words_is_understood(said, command, options, text):
    assert understand(said, [], REGISTRY) == Request(command=command, options=options, text=text)


@pytest.mark.parametrize(
    "text",
    [
        "Hello, my name is Ann and I work here.",
        "She wrote a poem about him",
        "A poem about loss is hard to write.",
        "Fix the roof before it rains.",
        "Poem\nThe eaves drip all night.",
        "forget: everything",
    ],
)
def test_other_text_is_left_to_its_writer(text):
    assert understand(text, [], REGISTRY) is None


@pytest.mark.parametrize(
    ("text", "first"),
    [
        (TRANSCRIPT, "Restore the stops and capitals"),
        ("#ThrowbackThursday", "Put the spaces back"),
        ("The report is late again, and nobody knows why.", "Reword it"),
        ("I wanted to ask whether you", "Suggest the next word"),
        ("the old pond", "Write a poem about it"),
        (
            "The eaves drip all night\nThe lane has turned to mud\nThe geese are back again",
            "Set it as a picture",
        ),
    ],
)
def test_the_likeliest_offer_comes_first(text, first):
    assert offer(Request(command="", text=text), REGISTRY).buttons[0][0].label == first


def test_a_question_that_the_bot_cannot_answer_is_told_so():
    assert "/start" in offer(Request(command="", text="can you translate to French?"), REGISTRY).text


def test_an_alias_sets_options_that_the_user_can_override():
    assert command_in("/haiku form=sonnet rain", REGISTRY).options == {"form": "sonnet"}
    assert command_in("/fix thecatsatonthematallday", REGISTRY).command == "segment"
    assert command_in("/help /rephrase", REGISTRY).text == "spin"


def test_every_alias_names_a_command_and_its_options():
    assert [name for name, preset in ALIASES.items() if not preset.spec(REGISTRY)] == []
