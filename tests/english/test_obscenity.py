import pytest

from engine.english.obscenity import is_obscene


@pytest.mark.parametrize(
    "word",
    ["shit", "BULLSHIT", "Fucking", "fuuuck", "bitch’s", "crapped", "half-ass", "retards", "mierda", "блядь"],
)
def test_rude_words_are_caught_in_any_form(word):
    assert is_obscene(word)


INNOCENT = """
    Scunthorpe class assess assassin cocktail Dickens shiitake cumin title spices snigger Japan analysis
    document scrape raccoon tardes disputa хлеб себе рубля небо
"""


@pytest.mark.parametrize("word", INNOCENT.split())
def test_innocent_words_pass(word):
    assert not is_obscene(word)
