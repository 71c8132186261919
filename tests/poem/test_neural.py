"""What holds by construction, on the real model. A narrow beam keeps the tests quick."""

from itertools import combinations

import pytest

from engine import File, InputError, Style, Work
from engine.corpus import starter
from engine.english.pronunciation import Pronunciations
from engine.errors import CancelledError
from engine.poem.bank import Bank
from engine.poem.search import lines as search
from engine.poem.source import words
from engine.poem.word_classes import ARTICLES, UNFINISHED
from tests.poem import runs


@pytest.fixture(autouse=True)
def narrow(monkeypatch):
    for name, width in {"BEAM": 4, "KEPT": 2, "REREAD": 2}.items():
        monkeypatch.setattr(search, name, width)


@pytest.fixture
def sounds(engine):
    return engine.resources.get(Pronunciations)


def scan(sounds, line):
    """The line's length in syllables, once its stresses are seen to fall on the beats."""
    at = 0
    for word in words(line):
        stress = (sounds.get(word) or sounds.guess(word.removesuffix("'s"))).stress
        assert not (word in ARTICLES and at % 2), line
        assert len(stress) == 1 or "1" in stress[1 - at % 2 :: 2] or (at, stress) == (0, "10"), line
        at += len(stress)
    return at


def rhyme(sounds, *lines):
    ends = [words(line)[-1] for line in lines]
    return len(set(ends)) == len(ends) and len({sounds.get(word).rhyme for word in ends}) == 1


@pytest.mark.parametrize(
    ("form", "scheme", "syllables"),
    [("sonnet", "ababcdcdefefgg", 10), ("woods", "aababbcbccdcdddd", 8), ("abba", "abba", 10)],
)
def test_a_poem_scans_rhymes_and_ends(engine, sounds, form, scheme, syllables):
    previews = []
    with Work(lambda progress: previews.append(progress.preview)):
        poem = engine.poem("the wheelbarrow", form=form, seed=3)
    lines = list(filter(None, poem.lines))
    assert [scan(sounds, line) for line in lines] == [syllables] * len(scheme)
    ends = [words(line)[-1] for line in lines]
    for (a, first), (b, second) in combinations(zip(scheme, ends, strict=True), 2):
        if a == b:
            assert first != second
            assert sounds.get(first).rhyme == sounds.get(second).rhyme
    assert UNFINISHED.isdisjoint(ends)
    assert all(stanza.endswith((".", "?", "!")) for stanza in "\n".join(poem.lines).split("\n\n"))
    assert not runs(" ".join(lines)) & runs(starter.text("verse"))
    bank = engine.resources.get(Bank).poems
    assert not runs(" ".join(lines)) & set().union(*(runs(" ".join(each.lines)) for each in bank))
    assert len(list(filter(None, previews))) == len(lines) + 1
    assert previews[-1] == poem.text


def test_the_seed_decides_the_poem_and_the_topic_is_named(engine):
    first, other = (engine.poem("a night in paris", form="couplet", seed=seed) for seed in (1, 2))
    assert first == engine.poem("a night in paris", form="couplet", seed=1)
    assert first.lines != other.lines
    assert "Paris" in " ".join(first.lines)


def test_haiku(engine, sounds):
    poem = engine.poem("moth", form="haiku", seed=0)
    assert [sum(len(sounds.get(word).stress) for word in words(line)) for line in poem.lines] == [5, 7, 5]


def test_a_limerick_is_asked_for_in_words(engine, sounds):
    poem = engine.poem("can u do a limerick about a goat", seed=0)
    assert (poem.title, poem.form) == ("A Goat", "limerick")
    assert rhyme(sounds, *poem.lines[:2], poem.lines[4])
    assert rhyme(sounds, *poem.lines[2:4])


def test_a_name_that_no_dictionary_has_is_used_with_its_capital(engine, sounds):
    poem = engine.poem("thank you to my neighbour kavindra for the soup", form="couplet", seed=0)
    assert "Kavindra" in " ".join(poem.lines)
    assert "neighbour kavindra" not in poem.title.lower()
    assert [scan(sounds, line) for line in poem.lines] == [10, 10]


def test_the_first_line_is_kept_and_answered(engine, sounds):
    first = "my 2 cats have opinions about the RAIN…"
    poem = engine.poem(first=first, form="couplet", seed=0)
    assert poem.lines[0] == first
    assert rhyme(sounds, *poem.lines)


def test_a_first_line_with_no_rhyme_is_said_to_have_none(engine):
    poem = engine.poem("fruit", first="I ate an orange.", form="couplet", seed=0)
    assert len(poem.lines) == 2
    assert "no rhyme" in poem.note


def test_one_line_is_written_again_and_the_earlier_poem_stays(chat, sounds):
    before = chat.say("/poem form=couplet seed=1 the attic")
    offer = chat.press("↻ 1")
    assert offer.lines == before.lines
    after = chat.press("1")
    assert (after.title, after.lines[1]) == (before.title, before.lines[1])
    assert after.lines[0] == offer.choices[0] != before.lines[0]
    assert rhyme(sounds, *after.lines)
    assert scan(sounds, after.lines[0]) == 10
    assert chat.say("/history").text.count("\n/poem ") == 2


def test_a_line_of_ones_own_gets_new_rhymes_offered(chat, sounds):
    before = chat.say("/poem form=couplet seed=1 the attic")
    chat.press("↻ 1")
    after = chat.say("up there I found my old guitar")
    assert (after.lines, after.choices_for) == (["up there I found my old guitar", before.lines[1]], 2)
    assert after.choices
    assert all(rhyme(sounds, after.lines[0], each) for each in after.choices)


def test_the_next_line_answers_the_open_rhyme(engine, sounds):
    lines = ["Roses are red", "lol so is my head", "The bus was late again today,"]
    line = engine.next_line(lines, seed=0)
    assert scan(sounds, line) == 10
    assert rhyme(sounds, lines[2], line)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("redo=1 snow", "go together"),
        ("redo=3 draft=Snow snow", "no line 3"),
        ("form=acrostic first=Hello snow", "must start with S"),
        (f"first={'a' * 201} snow", "200 characters"),
    ],
    ids=lambda text: text[:16],
)
def test_refusals_name_the_cause(chat, typed, cause):
    with pytest.raises(InputError, match=cause):
        chat.say(f"/poem {typed}")


def test_acrostic(engine):
    poem = engine.poem("Qzx", form="acrostic", seed=0)
    assert [line.lstrip("e")[0] for line in poem.lines] == ["Q", "Z", "X"]


@pytest.mark.parametrize("topic", ["снег", "🎂", "vlorb " * 9000], ids=["foreign", "emoji", "long"])
def test_an_unknown_topic_still_gives_a_poem(engine, sounds, topic):
    poem = engine.poem(topic, lines=1, seed=0)
    assert [scan(sounds, line) for line in poem.lines] == [10]
    assert "may stray" in poem.note


def test_a_poem_that_is_in_the_source_is_not_written_again(engine):
    def write(text):
        engine.train("mine", [File(name="a.txt", data=text.encode())], owner="copyist")
        return " ".join(engine.poem("snow", form="couplet", style=Style("mine", "copyist"), seed=0).lines)

    first = write("A little text.")
    assert not runs(write(first)) & runs(first)
    engine.delete_styles("copyist")


def test_a_cancelled_poem_stops(engine):
    def cancel(progress):
        work.cancelled = True

    with Work(cancel) as work, pytest.raises(CancelledError):
        engine.poem("snow", form="sonnet")
