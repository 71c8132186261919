"""The operator's word list, a trained style's words, and a corpus for the tagger."""

import pytest

from bot.core.config import Config
from engine import Engine, File, InputError, Style, UnavailableError
from engine.segment.tagger import tagger

TEXT = "askbrightcanalaboutzorbexia"
NOTES = File(name="notes.txt", data=b"We met BrightCanal and then Zorbexia at the harbour.\n" * 40)


@pytest.fixture
def with_list(config, tmp_path, monkeypatch):
    def make(data):
        if data is not None:
            (tmp_path / "words.txt").write_bytes(data)
        monkeypatch.setenv("FROSTLINE_SEGMENT__WORD_LIST", str(tmp_path / "words.txt"))
        return Engine(Config())

    return make


@pytest.mark.parametrize(
    "saved",
    [
        "BrightCanal\nZorbexia\n",
        "\ufeffBrightCanal\r\n\r\n  Zorbexia  ",
        "# askbright is not ours\rBrightCanal\rZorbexia # a drug",
        'Our products\nword;count\n"BrightCanal";12\n“Zorbexia”;1,5\n;\n',
        "BrightCanal, Zorbexia, Москва",
    ],
)
def test_a_word_list_as_people_save_it(with_list, saved):
    engine = with_list(saved.encode())
    assert engine.segment(TEXT, method="search").text == "ask brightcanal about zorbexia"
    assert engine.segment(TEXT, method="search", sentences=True).text == "Ask BrightCanal about Zorbexia."


def test_a_word_list_that_cannot_be_read_is_named(with_list):
    with pytest.raises(UnavailableError, match=r"words\.txt.*segment\.word_list"):
        with_list(None).segment(TEXT)
    with pytest.raises(InputError, match=r"words\.txt is not UTF-8"):
        with_list(bytes(range(256))).segment(TEXT)


def test_a_private_style_adds_its_words_for_its_owner_alone(config):
    engine = Engine(config)
    engine.train("work", [NOTES], owner="ann")

    def spaced(owner):
        return engine.segment(TEXT, method="search", style=Style("work", owner, optional=True)).text

    assert spaced("ann") == "ask brightcanal about zorbexia"
    assert "bright canal" in spaced("bob")
    engine.delete_styles("ann")
    assert "bright canal" in spaced("ann")


def test_an_unknown_style_is_refused(engine):
    with pytest.raises(InputError, match="no style"):
        engine.segment(TEXT, style="nonesuch")


def test_the_tagger_learns_from_a_given_corpus(config, monkeypatch):
    monkeypatch.setattr(tagger, "CHARACTERS_SEEN", 60_000)
    Engine(config).train("harbour", [NOTES])
    monkeypatch.setenv("FROSTLINE_SEGMENT__TAGGER_CORPUS", "harbour")
    result = Engine(Config()).segment("wemetbrightcanalandthenzorbexia", method="tagger", sentences=False)
    assert result.text == "we met brightcanal and then zorbexia"
