import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.english.spelling import Spelling
from engine.predict.typos import Typed
from tests.predict.test_methods import every_method, train, words


@given(st.text("abcdefghij", min_size=5, max_size=12), st.data())
def test_any_one_typo_leads_back_to_the_word(word, data):
    at = data.draw(st.integers(0, len(word) - 2))
    letter = data.draw(st.sampled_from("aqz"))
    head, tail = word[:at], word[at + 1 :]
    for typed in (
        head + tail,
        head + letter + tail,
        head + letter + word[at:],
        head + tail[0] + word[at] + tail[1:],
    ):
        assert Typed(typed, allow_typo=True).odds(word) > 0


def test_a_near_key_is_likelier_than_a_far_one_and_no_typo_likeliest():
    assert Typed("help").odds("helpful") == 1
    assert 1 > Typed("hwlp", allow_typo=True).odds("help") > Typed("hmlp", allow_typo=True).odds("help") > 0
    assert Typed("hwlp").odds("help") == 0


@every_method
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I really cant", "can't"),
        ("Sorry, Im", "I'm"),
        ("It’s fine, we havent", "haven’t"),
        ("Have a good weeknd", "weekend"),
        ("See you at the statoin", "station"),
        ("I have a meetimg", "meeting"),
        ("I really aprec", "appreciate"),
        ("We went to a restaraunt", "restaurant"),
        ("Great. THan", "Thank"),
    ],
)
def test_typos_are_mended(engine, method, text, expected):
    assert expected in words(engine.predict(text, partial=True, method=method))


@every_method
def test_a_misspelling_is_not_offered_even_from_the_style_or_the_text(engine, method):
    style = train(engine, "careless", "I will keep them seperate from the rest of it\n" * 5)
    text = "Keep them seperate. I will keep them sep"
    assert "seperate" not in words(engine.predict(text, style=style, partial=True, top=20, method=method))


def test_names_slang_and_british_spellings_are_not_misspellings(engine):
    is_misspelt = engine.resources.get(Spelling).is_misspelt
    assert all(map(is_misspelt, ["recieve", "Untill", "dont", "did'nt", "occured", "teh", "alot"]))
    assert not any(map(is_misspelt, ["Mathew", "gonna", "lol", "colour", "travelled", "well", "were", "its"]))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Happy birthd", True),
        ("Thanks for the hwlp", True),
        ("I dont", True),
        ("Thank you so", False),
        ("I parked the car", False),
        ("I spoke to Kerem", False),
        ("I left it at Zennorwick", False),
        ("See you on Satur", True),
        ("Happy birthd ", False),
        ("It costs 15", False),
    ],
)
@pytest.mark.parametrize("method", ["neural", "kneser-ney"])
def test_a_half_typed_word_is_told_from_a_whole_one(engine, method, text, expected):
    assert engine.is_half_typed(text, method=method) is expected
