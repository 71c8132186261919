import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.core.config import Config
from engine import Engine, File, Work
from engine.segment.sentences import gaps, neural, punctuate_lm
from engine.settings import SegmentSettings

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
        ("so I went to the market in Leeds and bought some bread", True),
        ("WE WENT TO THE MARKET AND BOUGHT SOME BREAD", True),
        ("write to ann@example.com or see example.org for the rest of it #news", True),
        ("The Rise and Fall of the Roman Empire", False),
        ("if the_value is not None and it is in the list", False),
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


def test_a_long_text_is_done_alike_throughout_with_progress(engine, monkeypatch):
    monkeypatch.setattr(neural, "MIN_STRETCH", 10)
    monkeypatch.setattr(neural, "MAX_STRETCH", 30)
    monkeypatch.setattr(gaps, "WINDOW", 25)
    monkeypatch.setattr(punctuate_lm, "BATCH", 2)
    progress = []
    with Work(progress.append):
        result = engine.segment(" ".join([STORY.lower().replace(".", "")] * 4))
    assert result.text.count("Anna moved to London in March") == 4
    assert result.text.count(".") >= 8
    assert any(0 < step.done < step.total for step in progress if step.label == "Finding sentences")


def test_the_language_model_serves_without_the_encoder(engine, monkeypatch):
    settings = engine.settings.model_copy(update={"segment": SegmentSettings(encoder=None)})
    monkeypatch.setattr(engine.resources, "settings", settings)
    assert engine.segment(bare(STORY), sentences=True).text == STORY


def test_a_long_transcript_breaks_where_its_subject_changes(engine):
    bees, trains = (
        "The bees fly from the hive to the clover. " * 12,
        "Now trains leave the station late. " * 18,
    )
    paragraphs = engine.segment(bees + trains, sentences=True, method="search").text.split("\n\n")
    assert paragraphs[0] == bees.strip()
    assert all(paragraph.startswith("Now") for paragraph in paragraphs[1:])


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("she sold her ipod on ebay to a man from nasa", "She sold her iPod on eBay to a man from NASA."),
        (
            "THE SHOP IS NOW OPEN AT https://example.org/Shop",
            "The shop is now open at https://example.org/Shop",
        ),
        (
            "wehadthebestdayofthewholeyear #summerfun 🙂",
            "We had the best day of the whole year. #summerfun 🙂",
        ),
        ("Our Trip\n\nwe went to the top of the hill", "Our Trip\n\nWe went to the top of the hill."),
    ],
)
def test_brands_addresses_hashtags_and_headings(engine, text, right):
    assert engine.segment(text, method="search").text == right


def test_subtitles_keep_their_numbers_times_and_tags(engine):
    film = (
        "1\r\n00:00:01,000 --> 00:00:03,000\r\n<i>{}</i>\r\n\r\n2\r\n00:00:03,000 --> 00:00:05,000\r\n{}\r\n"
    )
    before = film.format("my sister moved to", "london in march i miss her")
    after = film.format("My sister moved to", "London in March. I miss her.")
    assert engine.segment(before).text == after
    assert engine.segment_file(File(name="a.srt", data=before.encode())).file.data == after.encode()


@pytest.mark.parametrize(("method", "examples"), [("search", 300), ("best", 8)])
def test_no_letter_or_line_break_is_lost(engine, method, examples):
    parts = [*"ais'’\".,(1 \n-é🙂я", "the", "dont", "Bob", "obrien", "\n\n"]

    @settings(max_examples=examples)
    @given(st.lists(st.sampled_from(parts), max_size=15).map("".join).filter(str.strip))
    def check(text):
        restored = engine.segment(text, sentences=True, method=method).text
        assert bare(restored) == bare(text)
        assert restored.count("\n") == text.count("\n")

    check()
