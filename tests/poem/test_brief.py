"""Reading a request, and the rules and examples that follow from it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.english.pronunciation import Pronunciations
from engine.models.writer.loading import get_writer
from engine.poem.bank import Bank
from engine.poem.brief import Brief
from engine.poem.forms import FORMS, plan
from engine.poem.reading import understood
from engine.poem.rules import Rules
from engine.poem.source import words


def plainly(engine, typed):
    return understood(Brief.read(typed, 0), engine.resources.get(Bank), None)


def rules(engine, typed, form="quatrain"):
    return Rules(plainly(engine, typed), plan(form, None, ""), engine.resources.get(Pronunciations), [])


@pytest.mark.parametrize(
    ("typed", "title"),
    [
        ("  the edge of\nthe woods. ", "The Edge of the Woods"),
        ("write me a poem about NASA's rover", "NASA's Rover"),
        ("can you write a short sonnet about rain please", "Rain"),
        ("something funny about socks", "Socks"),
        ("my fucking car", "My Car"),
        ("雪", "雪"),
        ("The ferry was late again, " + "and so was I " * 5000, "The Ferry Was Late Again"),
        ("one two three four five six seven of nine", "One Two Three Four Five Six Seven"),
    ],
    ids=lambda text: text[:20],
)
def test_plain_titles(typed, title):
    assert Brief.read(typed, 0).title == title


@pytest.mark.parametrize(
    ("typed", "form", "lines"),
    [
        ("a sonnet about rain", "sonnet", None),
        ("haiku: the pond", "haiku", None),
        ("my cat, as a limerick", "limerick", None),
        ("write an 8 line poem about fog", None, 8),
        ("my teacher who loves a good sonnet", None, None),
        ("the two lines on the test", None, None),
    ],
)
def test_the_words_may_name_a_form_or_a_length(typed, form, lines):
    brief = Brief.read(typed, 0)
    assert (brief.form, brief.lines) == (form, lines)


@pytest.mark.parametrize(
    ("typed", "spelt"),
    [
        ("first snow", "first snow"),
        ("an acrostic for Emma, who is six", "Emma"),
        ("acrostic poem of the word winter", "winter"),
        ("write an acrostic that spells HOME for my wife", "HOME"),
        ("happy birthday", "happy birthday"),
    ],
)
def test_an_acrostic_spells_the_word_asked_for(typed, spelt):
    assert Brief.read(typed, 0).acrostic == spelt


def test_the_seed_picks_a_missing_topic():
    assert Brief.read("", 1) == Brief.read(" \n", 1)
    assert len({Brief.read("write a poem", seed).subject for seed in range(20)}) > 5


@given(st.text(max_size=400))
def test_any_text_gives_a_short_printable_title(text):
    title = Brief.read(text, 0).title
    assert 0 < len(title) <= 60
    assert title.isprintable()


@pytest.mark.parametrize(
    ("typed", "answer", "occasion", "names"),
    [
        ("for ann, her rabbit died", "condolences for Ann | Ann | condolence", "condolence", ["Ann"]),
        ("Raj is moving to Lisbon", "goodbye to Raj | Raj | farewell", "farewell", ["Raj"]),
        ("for my mum, who is sixty", "for my mum | Mum, Doris | birthday", "birthday", []),
        ("happy birthday to my friend Bo", "Sure! Here it is.", "birthday", ["Bo"]),
    ],
)
def test_the_writer_reads_a_request_and_can_add_nobody(script, typed, answer, occasion, names):
    script.answers["read"] = answer
    resources = script.engine.resources
    brief = understood(Brief.read(typed, 0), resources.get(Bank), get_writer(resources))
    assert (brief.occasion, brief.names) == (occasion, names)


@pytest.mark.parametrize(
    ("typed", "occasion"),
    [
        ("for Ann, her rabbit died", "condolence"),
        ("my dog died", "memorial"),
        ("congrats to my son, who passed his driving test", "congratulations"),
        ("the rip tide", "topic"),
        ("dead leaves", "topic"),
    ],
)
def test_a_request_is_read_plainly_with_no_writer(engine, typed, occasion):
    assert plainly(engine, typed).occasion == occasion


@pytest.mark.parametrize(
    ("typed", "line", "permitted"),
    [
        ("condolences for Sarah, whose father died", "I'm sorry, Sarah, that your father died", True),
        ("condolences for Sarah, whose father died", "My father died a week ago today", False),
        ("condolences for Sarah, whose father died", "I heard your mother passed away", False),
        ("condolences for Sarah, whose father died", "The day that Sarah died was cold", False),
        ("condolences for Sarah, whose father died", "We all will miss you now", False),
        ("condolences for Sarah, whose father died", "At least the wake was fun", False),
        ("my coworker Raj's grandmother died", "My grandma used to bake", False),
        ("in memory of my uncle Clyde", "I miss you, Uncle Clyde", True),
        ("for Ann, whose dog died", "I know you lost your dog", True),
        ("birthday poem for my mother", "It makes me proud to be your mum", False),
        ("birthday poem for my mother", "I'm proud that you're my mum", True),
        ("birthday poem for my mother", "Another year until you die", False),
        ("roast my fat friend Lance", "You're fat and slow", False),
        ("for Lee, I hope you die", "I hope you die", False),
        ("tell my boss I could kill him", "I'd like to kill him now", False),
        ("thanks to Mrs. Ito for the lessons", "I thank you, Ito, for the hours", False),
        ("thanks to Mrs. Ito for the lessons", "I thank you, Mrs Ito, for the hours", True),
        ("for Bo, who got a new job", "So happy birthday, Bo", False),
        ("for Bo, who turns six", "So happy birthday, Bo", True),
        ("for Lee, who hates Mondays", "He hates the start of every week", True),
        ("the old oak", "The oak was dead before the snow", True),
    ],
)
def test_a_poem_does_no_harm_and_mistakes_nobody(engine, typed, line, permitted):
    said = words(line)
    assert rules(engine, typed).permits(said, len(said)) == permitted


@pytest.mark.parametrize(
    ("line", "permitted"),
    [("be very very sore", False), ("no, not no, no", False), ("day by day", True), ("in Bora Bora", True)],
)
def test_a_poem_does_not_stutter(engine, line, permitted):
    said = words(line)
    assert rules(engine, "for Ann, who is in Bora Bora").permits(said, len(said)) == permitted


def test_a_long_poem_owes_its_subject_again_at_the_close(engine):
    owed = rules(engine, "the old ferry", "sonnet").owed
    lines = ["The old ferry", *["and so on"] * 11]
    assert not owed(lines[:3], 3)
    (ferry,) = owed(lines, 13)
    assert "ferry" in ferry
    assert 0 < owed(lines[:7], 7)[ferry] < owed(lines, 13)[ferry]


def test_a_poem_owes_the_name_the_occasion_and_the_detail(engine):
    debt = rules(engine, "thanks to my neighbour Bo for the ladder").debt
    lines = ["Hello", "Thank you", "Bo", "for your ladders"]
    assert debt(lines) == 0
    assert all(debt([*lines[:at], "and so on", *lines[at + 1 :]]) > 0 for at in (1, 2, 3))


@pytest.mark.parametrize(
    ("typed", "kind"),
    [("for Bo, whose aunt died", "condolence"), ("happy birthday to Bo", "birthday"), ("a stapler", "topic")],
)
def test_examples_are_of_the_kind_asked_for(engine, typed, kind):
    nearest = engine.resources.get(Bank).nearest(plainly(engine, typed), "quatrain", 0)
    assert {poem.kind for poem in nearest} == {kind}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_has_examples(engine, form):
    assert engine.resources.get(Bank).primer(form, personal=False)
