import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.core.config import Config
from engine import Engine, Work
from engine.segment import editor, sentences

STORY = "My sister Anna moved to London in March. She doesn't like the weather. I miss her."


def bare(text):
    return "".join(filter(str.isalnum, text)).lower()


def test_letters_alone_become_sentences(engine):
    assert engine.segment(bare(STORY), sentences=True).text == STORY


def test_a_transcript_keeps_its_lines_and_paragraphs(engine):
    text = "we flew to paris on\nmonday\n\nwhat did you do there\n"
    assert engine.segment(text).text == "We flew to Paris on\nMonday.\n\nWhat did you do there?\n"


def test_a_word_with_a_separate_accent_takes_its_capital(engine):
    restored = engine.segment("cafe\u0301s close early", sentences=True, method="search")
    assert restored.text == "Cafe\u0301s close early."


def test_the_writers_own_capitals_marks_and_addresses_stay(engine):
    text = "my iPhone broke! see https://example.org/help or ask NASA"
    restored = engine.segment(text, sentences=True).text
    assert restored.replace(",", "") == "My iPhone broke! See https://example.org/help or ask NASA."


@pytest.mark.parametrize(
    ("text", "decision"),
    [
        ("wewenttothemarketandboughtsomebread", True),
        ("we went to the market and bought some bread", True),
        ("speedofart.net, bestofthewest.com, theendoftheroad.org", False),
        ("freshbread", False),
        ("Wewenttothemarketandboughtsomebread", False),
        ("wewenttothemarket.itwasclosedfortheday", False),
        ("#thisisthebestdayofmywholelife", False),
        ("wir gehen heute zusammen nach hause und kochen etwas", False),
    ],
)
def test_the_text_decides_when_not_told(engine, text, decision):
    assert engine.segment(text, method="search").sentences is decision


def test_without_a_model_the_word_lists_serve(config, monkeypatch):
    monkeypatch.setenv("FROSTLINE_MODELS__LANGUAGE", "none")
    text = "onmondaythecouncilinlondonapprovedthenewbudgetforschools"
    text += "howeveridontexpectmuchtochangeintheclassroomsofthecitythisyear"
    assert Engine(Config()).segment(text).text == (
        "On Monday the council in London approved the new budget for schools. "
        "However I don't expect much to change in the classrooms of the city this year."
    )


def test_a_text_too_long_for_the_model_is_finished_without_it(engine, monkeypatch):
    clock = iter(range(0, 10_000, sentences.MODEL_SECONDS * 2 // 3))
    monkeypatch.setattr(sentences, "monotonic", lambda: next(clock))
    progress = []
    with Work(progress.append):
        result = engine.segment(bare(STORY) * 20, sentences=True)
    assert result.text.startswith("My sister Anna moved to London")
    assert bare(result.text) == bare(STORY) * 20
    assert "London" in result.text[-100:]
    assert "only its first" in result.note
    assert any(0 < step.done < step.total for step in progress if step.label == "Finding sentences")


def test_the_models_memory_is_renewed_in_a_long_paragraph(engine, monkeypatch):
    monkeypatch.setattr(editor, "MAX_CONTEXT", 8)
    monkeypatch.setattr(editor, "KEPT_CONTEXT", 8)
    monkeypatch.setattr(editor, "FORCE_AFTER", 9)
    assert engine.segment(bare(STORY), sentences=True).text.startswith(
        "My sister Anna moved to London in March."
    )


@pytest.mark.parametrize(("method", "examples"), [("search", 300), ("best", 15)])
def test_no_letter_or_line_break_is_lost(engine, method, examples):
    parts = [*"ais'’\".,(1 \n-é🙂я", "the", "dont", "Bob", "obrien", "\n\n"]

    @settings(max_examples=examples)
    @given(st.lists(st.sampled_from(parts), max_size=15).map("".join).filter(str.strip))
    def check(text):
        restored = engine.segment(text, sentences=True, method=method).text
        assert bare(restored) == bare(text)
        assert restored.count("\n") == text.count("\n")

    check()
