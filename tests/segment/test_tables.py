import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from engine.segment.lexicon.alphabet import NUMBER, SYMBOL, SYMBOLS, fold, spell
from engine.segment.lexicon.trie import COST, build_trie, find
from engine.segment.tagger.network import BEGINNING, END, INSIDE, SINGLE, tags_of

words = st.text("abz'0", min_size=1, max_size=6)


@given(st.dictionaries(words, st.integers(1, 999)), words)
def test_a_trie_is_a_dictionary(costs, other):
    trie = build_trie(list(costs), list(costs.values()), 0)
    for word in [*costs, other]:
        assert trie[find(trie, word), COST] == costs.get(word, 0)


@given(st.text("aZéÅßﬁœ’'7\u0301\u00ad"))
def test_the_search_and_the_lexicon_spell_a_word_alike(word):
    spelt = "".join(SYMBOLS[code & SYMBOL] for code in spell(word).codes)
    assert spelt.replace("0", "") == fold(word).replace("0", "")


def test_a_number_is_one_symbol():
    spelling = spell("a1,250.5b")
    assert spelling.codes.tolist() == [1, NUMBER, 2]
    assert spelling.origins.tolist() == [0, 1, 8]


def test_characters_are_labelled_by_their_place_in_a_word():
    a_cat = np.array([True, True, False, False])
    assert tags_of(a_cat).tolist() == [SINGLE, BEGINNING, INSIDE, END]
