"""What holds by construction, on the real model. A narrow beam keeps the tests quick."""

from itertools import combinations

import pytest

from engine import File, Style, Work
from engine.corpus import starter
from engine.errors import CancelledError
from engine.poem import search
from engine.poem.english import ARTICLES, UNFINISHED
from engine.poem.sounds import Sounds
from engine.poem.source import words
from tests.poem import runs


@pytest.fixture(autouse=True)
def narrow(monkeypatch):
    for name, width in {"BEAM": 6, "JUDGED_LINES": 3, "KEPT_LINES": 2}.items():
        monkeypatch.setattr(search, name, width)


@pytest.fixture
def sounds(engine):
    return engine.resources.get(Sounds)


def scan(sounds, line):
    """The line's length in syllables, once its stresses are seen to fall on the beats."""
    at = 0
    for word in words(line):
        stress = sounds.get(word).stress
        assert not (word in ARTICLES and at % 2), line
        assert len(stress) == 1 or "1" in stress[1 - at % 2 :: 2] or (at, stress) == (0, "10"), line
        at += len(stress)
    return at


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
    assert all(stanza.endswith((".", "?")) for stanza in "\n".join(poem.lines).split("\n\n"))
    assert not runs(" ".join(lines)) & runs(starter.text("verse"))
    previews = list(filter(None, previews))
    assert len(previews) == poem.lines.count("") + 1
    assert all(poem.text.startswith(preview) for preview in previews)


def test_the_seed_decides_the_poem_and_the_topic_is_named(engine):
    first, other = (engine.poem("a night in paris", form="couplet", seed=seed) for seed in (1, 2))
    assert first == engine.poem("a night in paris", form="couplet", seed=1)
    assert first.lines != other.lines
    assert "Paris" in " ".join(first.lines)


def test_haiku(engine, sounds):
    poem = engine.poem("moth", form="haiku", seed=0)
    assert [sum(len(sounds.get(word).stress) for word in words(line)) for line in poem.lines] == [5, 7, 5]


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
