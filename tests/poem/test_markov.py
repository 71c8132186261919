import pytest

from engine import Engine, File, InputError, Style
from engine.corpus import starter
from engine.english.text import EDGE
from engine.poem.markov import Walker
from engine.poem.source import words
from tests.poem import runs

CLOCKS = "\n".join(
    f"{who} {verb} the {thing} {where}"
    for n, who in enumerate(["my aunt", "the clerk", "our lodger", "a tinker"])
    for verb, thing, where in zip(
        ["wound", "oiled", "mended", "shit"],
        (["clock", "watch", "sundial", "bell"] * 2)[n:],
        ["in the hall", "on the stairs", "by the sink", "at the back"],
        strict=False,
    )
)


@pytest.fixture
def clocks(engine):
    engine.train("clocks", [File(name="clocks.txt", data=CLOCKS.encode())], owner="poet")
    yield Style("clocks", "poet", optional=True)
    engine.delete_styles("poet")


def test_first_words_second_words_and_line_ends_have_their_own_counts():
    walker = Walker([["rain", "fell"], ["rain", "came"], ["cold", "rain", "stayed"]])
    assert sorted(walker.followers("", EDGE)) == ["cold", "rain", "rain"]
    assert sorted(walker.followers(EDGE, "rain")) == ["came", "fell"]
    assert walker.followers("rain", "stayed") == (EDGE,)


@pytest.mark.parametrize("seed", range(10))
def test_lines_are_new_capitalised_and_seeded(engine, seed):
    poem = engine.poem("snow", lines=32, seed=seed, method="markov")
    lines = list(filter(None, poem.lines))
    assert len(set(lines)) == 32
    assert all(line[0].isupper() and " i " not in line for line in lines)
    assert lines[-1].endswith(".")
    assert "snow" in words(lines[0])
    assert not runs(" ".join(lines)) & runs(starter.text("verse"))
    assert poem == engine.poem("snow", lines=32, seed=seed, method="markov")


def test_the_reader_is_told_what_is_missing(engine):
    note = engine.poem(form="sonnet", method="markov").note
    assert "corpus get frost" in note
    assert "not its metre or rhyme" in note


def test_it_serves_when_there_is_no_model(config):
    config = config.model_copy(
        update={"models": config.models.model_copy(update={"language": None, "writer": "auto"})}
    )
    engine = Engine(config)
    assert engine.poem("oak", seed=1) == engine.poem("oak", seed=1, method="markov")
    assert "markov method wrote this" in engine.poem("oak", method="neural").note


def test_a_trained_style_stands_in_without_its_obscenity(engine, clocks):
    poem = engine.poem("sundial", lines=12, style=clocks, seed=0, method="markov")
    assert set(words(" ".join(poem.lines))) <= set(words(CLOCKS)) - {"shit"}


def test_a_chosen_built_in_style_does_not_displace_frost(engine):
    def write(style):
        return engine.poem("oak", style=style, seed=0, method="markov")

    assert write(Style("news", optional=True)) == write(None) != write("news")


def test_a_style_that_can_only_be_copied_is_refused(engine):
    engine.train("scrap", [File(name="a.txt", data=b"one short line is all there was")], owner="scrapper")
    with pytest.raises(InputError, match="too little text"):
        engine.poem(style=Style("scrap", "scrapper"), method="markov")
    engine.delete_styles("scrapper")
