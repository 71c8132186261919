"""Spaces alone: what is split, and what must be left as it is."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import InputError, Work
from engine.errors import CancelledError

METHODS = ["tagger", "search", "best"]
PARTS = [
    *"aAsI'’\".,-:?(0 \n@/#éﬁß🙂я中\u0301\ud800",
    "the",
    "cat",
    "Report",
    "www.",
    "http://",
    ".com",
    "ing",
]
texts = st.one_of(st.text(), st.lists(st.sampled_from(PARTS), max_size=25).map("".join)).filter(str.strip)


def spaced(engine, text, method="best"):
    return engine.segment(text, sentences=False, method=method).text


@pytest.mark.parametrize(("method", "examples"), [("tagger", 150), ("search", 400), ("best", 40)])
def test_the_output_is_the_input_plus_single_spaces(engine, method, examples):
    @settings(max_examples=examples)
    @given(texts)
    def check(text):
        result = engine.segment(text, sentences=False, method=method)
        for reading in (result.text, *result.alternatives):
            assert reading.replace(" ", "") == text.replace(" ", "")
            # Splitting at the input's own white space must give the same runs of it, in the same places.
            at = 0
            for index, character in enumerate(text):
                if reading[at] != character:
                    assert reading[at] == " "
                    assert index
                    assert not text[index - 1].isspace()
                    assert not character.isspace()
                    at += 1
                assert reading[at] == character
                at += 1
            assert at == len(reading)

    check()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "phrase", ["thank you very much", "the weather is nice today", "Annual Sales Plan 7"]
)
def test_every_method_splits_everyday_phrases(engine, method, phrase):
    assert spaced(engine, phrase.replace(" ", ""), method) == phrase


@pytest.mark.parametrize("method", ["search", "best"])
@pytest.mark.parametrize(
    "right",
    [
        "rent fell $300 or 8.25% this spring",
        "It cost £1,250.50, or €1.4bn, in the 1990s and came 21st.",
        "version 3.11.2 is out",
        "Sorry, Peter's train is slow. Can you wait?",
        "He said, \"I don't know.\" She didn't answer (or couldn't).",
        "the players' union called it 'a disgrace' on Monday",
        "O'Brien met Dr. Smith in the U.S. on Jan. 5, 2020 at 10:30pm.",
        "Marks & Spencer is less well-known than AT&T",
        "the plan failed - but nobody was blamed",
        "we discussed electroencephalography and neurolinguistics",
        "her résumé mentions a château near málaga",
        "the cafe\u0301s are busy",
        "the ﬁrst ofﬁce is closed",
        "we love this 🙂 so much 👨‍👩‍👧 today",
        "the word привет means hello",
        "write to jane.doe@example.com for more details",
        "See https://example.org/docs/gettingstarted. Then restart the server.",
        "visit www.openstreetmap.org today",
        "cheap garden tools.com",
        "shop.cheap garden tools.com",
        "my cool startup.ai",
        "The mean was 4.2 (n=30) and the effect was large (p<0.05) in both groups.",
        "As shown in [12], the first model fails.",
        "The menu is: https://example.org/a_b/c-d.html. Come and eat.",
        "She asked, 'Why not?' so we went.",
        "eSIM card Count",
        "They sold Acme Inc.'s old mill and the U.S.'s largest bank.",
        "He said. 'sold out,' she said",
        "what a great day #mondaymotivation #nofilter",
        "#black lives matter",
        "#photo of the day",
        "get User Account By Id",
        "load_config file",
        "THE QUICK BROWN FOX",
    ],
)
def test_text_that_lost_all_its_spaces(engine, method, right):
    assert spaced(engine, right.replace(" ", ""), method) == right


@pytest.mark.parametrize(
    ("damaged", "right"),
    [
        ("I went tothe store and boughtsome milk.", "I went to the store and bought some milk."),
        ("ithink we are late", "i think we are late"),
        ("The trial ended.The jury met inLondon.", "The trial ended. The jury met in London."),
        (
            "Results: themodelwastrainedfortendays on it.",
            "Results: the model was trained for ten days on it.",
        ),
        ("#throwbackthursday #mybestfriend", "#throwback thursday #my best friend"),
        ("firstline\r\n\r\n\tsecondline\n", "first line\r\n\r\n\tsecond line\n"),
    ],
)
def test_text_that_lost_some_spaces(engine, damaged, right):
    assert spaced(engine, damaged) == right


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "right",
    [
        "Maybe nobody went into the notebook  without a password.\n\n\tThat is all.",
        "Mrs Featherstonehaugh of Kingsbridge thanked Oluwaseun Adeyemi.",
        "We run PostgreSQL, FastAPI and TensorFlow on a ThinkPad.",
        "See #throwbackthursday or expertsexchange.com for more of them.",
        "if name.startswith(prefix) and not isinstance(value, bytearray): raise ValueError(name)",
        "Well...maybe it costs US$5, or 1,000.50 by 10:30.",
        "Die Bundesregierung hat am Mittwoch einen Gesetzentwurf beschlossen.",
        "O presidente apresenta todo o plano ainda nesta semana.",
        "Привет, как дела? 你好,世界。",
        "https://example.org/bignews?x=1&y=thecat",
        "johnsmith@example.com",
        "www.example.community",
        "os.path.join",
        "He left the F.B.I and the U.S.A",
        "3f9a2bc1d4e5",
    ],
)
def test_text_that_is_right_comes_back_unchanged(engine, method, right):
    assert spaced(engine, right, method) == right


def test_the_model_settles_what_word_counts_cannot(engine):
    right = "we bought cans and paper"
    assert spaced(engine, right.replace(" ", ""), "search") != right
    assert spaced(engine, right.replace(" ", "")) == right


def test_the_model_is_not_run_when_nothing_is_in_doubt(engine):
    with Work() as work:
        spaced(engine, "thankyouverymuchforyourletter")
    assert work.model_seconds == 0


def test_a_short_text_gets_its_close_readings(engine):
    result = engine.segment("choosespain")
    assert {result.text, *result.alternatives} >= {"choose spain", "chooses pain"}
    assert result.text not in result.alternatives


def test_the_longest_text_is_split_throughout(engine):
    sentence = "the children walked home along the river after school "
    right = (sentence * 2200).strip()
    assert spaced(engine, right.replace(" ", ""), "search") == right


def test_a_cancelled_request_stops(engine):
    with Work() as work, pytest.raises(CancelledError):  # noqa: PT012
        work.cancelled = True
        spaced(engine, "some ofthe words", "search")


def test_blank_text_is_refused(engine):
    with pytest.raises(InputError, match="no text"):
        engine.segment(" \n")
