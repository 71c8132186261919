import re

import pytest

from engine.english.words import article_for
from engine.spin import build_lexicon
from engine.spin.lexicon import Tag, Thesaurus, Words
from engine.spin.swap import conditions
from engine.spin.swap.candidates import Tier, offered


@pytest.mark.parametrize("name", build_lexicon.PARTS)
def test_every_condition_is_well_formed(name):
    known = conditions.CLASSES | {line.partition(":")[0] for line in build_lexicon.lines("classes")}
    for line in build_lexicon.lines(name):
        for condition in line.partition(";")[2].split():
            assert re.fullmatch(r"!?(<<?|>>?|@)[^<>@]+", condition), line
            classes = {each for each in condition.lstrip("!<>@").split("|") if each.isupper()}
            assert classes <= (set() if "@" in condition else known), line


@pytest.mark.parametrize(
    ("lemma", "part", "tag", "form"),
    [
        ("begin", "VERB", Tag.PAST, "began"),
        ("begin", "VERB", Tag.PARTICIPLE, "begun"),
        ("quit", "VERB", Tag.PARTICIPLE, "quit"),
        ("get", "VERB", Tag.GERUND, "getting"),
        ("carry out", "VERB", Tag.THIRD, "carries out"),
        ("staff member", "NOUN", Tag.PLURAL, "staff members"),
        ("point of view", "NOUN", Tag.PLURAL, "points of view"),
        ("information", "NOUN", Tag.PLURAL, None),
        ("large", "ADJ", Tag.SUPERLATIVE, "largest"),
        ("difficult", "ADJ", Tag.COMPARATIVE, None),
    ],
)
def test_inflection(lemma, part, tag, form):
    assert build_lexicon.inflect(lemma, part).get(tag) == form


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("They stressed the colour.", "emphasised"),
        ("They stressed the color.", "emphasized"),
        ("They stressed the point.", None),
    ],
)
def test_spelling_follows_the_text(plain, read, text, expected):
    found = offered(read(text), plain.resources.get(Thesaurus), range(1, 2), Tier.LOOSE)
    assert next((each.text for each in found if each.text.startswith("emph")), None) == expected


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("rose", "fell", True),
        ("north", "south", True),
        ("unhappy", "happy", True),
        ("careful", "careless", True),
        ("criticised", "praised", True),
        ("rose", "climbed", False),
        ("big", "large", False),
    ],
)
def test_contrasts(plain, first, second, expected):
    assert plain.resources.get(Words).contrast(first, second) is expected


@pytest.mark.parametrize(
    ("frame", "text", "at", "expected"),
    [
        (">FIRM", "Two big companies merged.", 1, True),
        (">FIRM", "Two big rivers merged.", 1, False),
        (">behavior", "Such bad behaviour is rare.", 1, True),
        ("<OWN", "Ann's aim is clear.", 1, True),
        ("<OWN", "It's aim that counts.", 1, False),
        ("@striker", "The striker was ill. He missed the game.", 8, True),
        ("!@striker", "The striker was ill. He missed the game.", 8, False),
        ("<<striker", "The striker was ill. He missed the game.", 8, False),
    ],
)
def test_frames(read, frame, text, at, expected):
    assert conditions.holds([frame], read(text), range(at, at + 1)) is expected


def test_articles_go_by_sound():
    assert {article_for(word) for word in ("honest", "unimportant", "urgent", "enormous", "unusual")} == {
        "an"
    }
    assert {article_for(word) for word in ("useful", "unique", "usual", "huge", "one-off", "euphoric")} == {
        "a"
    }
