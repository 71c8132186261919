import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.predict.caret import Caret


@pytest.mark.parametrize(
    ("text", "partial", "before", "typed"),
    [
        ("", False, "", ""),
        ("good", False, "good ", ""),
        ("good ", True, "good ", ""),
        ("good,", True, "good, ", ""),
        ("good mor", True, "good ", "mor"),
        ("I don’", True, "I ", "don’"),
        ("say 'hel", True, "say '", "hel"),
        ('she said "', False, 'she said "', ""),
        ('she said "no"', False, 'she said "no" ', ""),
        ("a well-", False, "a well-", ""),
        ("wait -", False, "wait - ", ""),
        ("one\n", False, "one\n", ""),
        ("un cafe\u0301", True, "un ", "café"),
        ("добрый веч", True, "добрый ", "веч"),
    ],
)
def test_where_the_word_goes(text, partial, before, typed):
    assert Caret.at_end(text, partial) == (before, typed)


@pytest.mark.parametrize(
    ("text", "word", "fitted"),
    [
        ("", "the", "The"),
        ("It rained. ", "then", "Then"),
        ("It rained. ", "iPads", "iPads"),
        ("well... ", "then", "then"),
        ("ask Dr. ", "who", "who"),
        ("ask Prof. ", "who", "who"),
        ("Really?! ", "then", "Then"),
        ("in lon", "London", "London"),
        ("in Sto", "stone", "Stone"),
        ("so HAP", "happy", "HAPPY"),
        ("so TOmor", "tomorrow", "Tomorrow"),
        ("so tOMOR", "tomorrow", "Tomorrow"),
        ("two TVs", "tvs", "TVs"),
        ("my iPh", "iphone", "iPhone"),
        ("so Hwlp", "help", "Help"),
        ("so Didnt", "didn't", "Didn't"),
        ("so I", "I'm", "I'm"),
        ("it’s fine, I ", "don't", "don’t"),
    ],
)
def test_how_the_word_looks(text, word, fitted):
    assert Caret.at_end(text, True).fit(word) == fitted


@given(st.text("ab É'\"(-.\n"), st.booleans())
def test_nothing_typed_is_lost(text, partial):
    assert "".join(Caret.at_end(text, partial)) in (text, f"{text} ")
