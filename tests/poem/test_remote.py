"""A remote writer gets the same checks. The server is on loopback, and its answers are scripted."""

import pytest

from engine import Engine, UnavailableError
from engine.poem.bank import Bank
from engine.poem.search import lines as search
from engine.poem.source import words
from tests.models.fake_chat import chat_server, completion

FIRST = "The kettle ticks and cools beside the sink."
SECOND = "I made the tea that I forgot to drink."


def poem(config, answer, **models):
    with chat_server(lambda body, _: completion(answer(body["messages"][-1]["content"]))) as remote:
        changed = type(config.models)(**config.models.model_dump() | {"remote": remote} | models)
        return Engine(config.model_copy(update={"models": changed})).poem("tea", form="couplet", seed=0)


@pytest.mark.parametrize(
    ("fault", "told"),
    [
        ("I made the tea that I forgot to pour.", "rhymes perfectly with “sink”"),
        ("Forgotten tea is all I have to drink now, I think.", "has 13 syllables"),
        ("Tea, forgotten, nobody will drink.", "does not scan"),
        ("I made the tea and poured it down the sink.", "must end on another word"),
        ("I made the zorb that I forgot to drink.", "without “zorb”"),
    ],
)
def test_the_writer_is_told_what_failed_and_revises(config, fault, told):
    made = poem(config, lambda asked: f"{FIRST}\n{SECOND if told in asked else fault}", language=None)
    assert made.lines == [FIRST, SECOND]


def test_a_line_of_the_bank_is_not_accepted(config, engine):
    copied = next(each for each in engine.resources.get(Bank).poems if each.form == "couplet")
    with pytest.raises(UnavailableError, match="Line 1 is not original"):
        poem(config, lambda _: "\n".join(copied.lines), language=None)


def test_the_quick_model_writes_what_the_server_cannot(config, engine, monkeypatch):
    monkeypatch.setattr(search, "BEAM", 4)
    made = poem(config, lambda asked: "No." if FIRST in asked else FIRST)
    assert made.lines[0] == FIRST
    assert "a smaller model" in made.note
    assert words(made.lines[1])[-1] in engine.rhymes("sink", top=500)
