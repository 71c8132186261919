from collections import Counter
from io import BytesIO

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.lm import KneserNeyInterpolated
from nltk.util import everygrams

from engine import InputError
from engine.corpus import starter
from engine.english import text
from engine.english.text import EDGE
from engine.ngram import Model, counting, encoding, pieces
from engine.ngram.archive import Archive, ArchiveWriter
from engine.ngram.train import from_lines, write_model
from tests.english.test_text import MESSY

LINES = starter.text("blogs").splitlines()
SMALL_TEXTS = st.lists(
    st.lists(st.sampled_from(["a", "b", "c", "A", "ab", ",", "."]), max_size=8).map(" ".join), max_size=12
)


@pytest.fixture(scope="module")
def model():
    return from_lines(LINES, 4)


def archive_of(texts, order, min_count=1):
    file = BytesIO()
    with ArchiveWriter(file) as writer:
        writer.finish(write_model(writer, texts, order, min_count))
    return Archive(file, file.getvalue())


def stored_grams(model):
    keys = model.codebook.all_keys()
    return {
        tuple(keys[code] for code in codes): count
        for n, level in enumerate(model.counts.levels[1:], 2)
        for codes, count in zip(model.counts.grams(n, np.arange(len(level.codes))), level.counts, strict=True)
    }


@given(SMALL_TEXTS, st.integers(3, 6), st.integers(1, 3), st.sampled_from([2, 5, 1000]))
def test_counts_match_plain_counting(lines, order, min_count, batch):
    lines = [*lines, "a"]
    padded = [[EDGE, *text.keys(line), EDGE] for line in lines if line]
    expected = Counter(gram for line in padded for gram in everygrams(line, 2, order))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(counting, "_BATCH", batch)
        patch.setattr(counting, "_PASS", 3 * batch)
        model = Model(archive_of([("", "\n".join(lines))], order, min_count))
    assert stored_grams(model) == {gram: count for gram, count in expected.items() if count >= min_count}


@settings(max_examples=300)
@given(st.lists(MESSY | st.text(), max_size=4), st.sampled_from([2, 999]))
def test_the_encoder_agrees_with_the_tokenizer(blocks, remembered):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(encoding, "_MAX_PIECES", remembered)
        patch.setattr(encoding, "_CHUNK", 100)
        encoder = encoding.TextEncoder()
        for block in blocks:
            encoder.add(block)
    encoded = encoder.finish()
    lines = filter(None, map(text.keys, "\n".join(blocks).split("\n")))
    assert [encoded.keys[code] for code in encoded.codes] == [EDGE, *(k for x in lines for k in [*x, EDGE])]


def test_sorting_keys_too_wide_to_carry_their_indices():
    keys = np.array([3 << 60, 1, 2 << 60])
    assert counting._sort(keys).tolist() == [1, 2, 0]
    assert keys.tolist() == [1, 2 << 60, 3 << 60]


@pytest.mark.parametrize("order", [3, 4])
def test_kneser_ney_matches_nltk(order):
    lines = LINES[:12]
    padded = [["<s>", *text.keys(line), "</s>"] for line in lines]
    oracle = KneserNeyInterpolated(order, discount=0.75)
    oracle.fit([everygrams(line, max_len=order) for line in padded], [key for line in padded for key in line])
    model = from_lines(lines, order)
    contexts = [line[start : start + order - 1] for line in padded for start in (0, 3, 11)]
    contexts += [["zebra", "of", "the"][1 - order :], ["of", "the", "zebra"][1 - order :], ["the"], []]
    words = ["the", "i", "of", "best", "kettle", ",", "</s>"]

    def ours(keys):
        return [EDGE if key in ("<s>", "</s>") else key for key in keys]

    for context in contexts:
        expected = [oracle.score(word, context) for word in words]
        assert model.probabilities(ours(context), ours(words)) == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("min_count", [1, 2])
@pytest.mark.parametrize("written", ["", "I", "one of the", "a zebra", "It was. I"])
def test_probabilities_sum_to_one_in_a_mixture_too(written, min_count):
    archive = archive_of([(name, starter.text(name)) for name in ("blogs", "news")], 4, min_count)
    for model in (Model(archive), Model(archive, "news")):
        assert sum(model.probabilities(model.context(written), model.codebook.all_keys())) == pytest.approx(1)


@pytest.mark.parametrize("prefix", ["", "t", "Th", "zz"])
def test_top_is_what_scoring_every_word_gives(prefix):
    model = Model(archive_of([(name, starter.text(name)) for name in ("blogs", "news")], 4), "news")
    words = [key for key in model.codebook.all_keys() if text.is_word(key) and key.startswith(prefix.lower())]
    for line in starter.text("twitter").splitlines()[:40]:
        context = model.context(" ".join(line.split()[:3]))
        scores = dict(zip(words, model.probabilities(context, words), strict=True))
        found = model.top(context, 5, prefix)
        assert [score for _, score in found] == pytest.approx(sorted(scores.values(), reverse=True)[:5])
        assert all(scores[word] == pytest.approx(score) for word, score in found)


def test_backoff_ranks_by_the_longest_context_then_fills_up():
    model = from_lines(["a b x", "a b x", "a b y", *["c b z"] * 9])
    found = model.top(["a", "b"], 3, method="backoff")
    assert [word for word, _ in found] == ["x", "y", "z"]
    assert sum(probability for _, probability in found) <= 1
    assert model.top(["unseen", "b"], 1, method="backoff")[0][0] == "z"


def test_context_starts_afresh_on_each_line(model):
    assert model.context("One two. Three, four") == ("three", ",", "four")
    assert model.context("One two\nThree") == (EDGE, "three")
    assert model.context("") == (EDGE,)


def test_followers_and_middles():
    model = from_lines(["The old dog sat", "The old cat sat.", "The big dog", "The, dog"])
    assert model.followers([EDGE]) == {"the": 4}
    assert model.followers([EDGE, "the"]) == {"old": 2, "big": 1, ",": 1}
    assert model.followers(["big", "dog"]) == {EDGE: 1}
    assert model.middles("the", "dog") == {"old": 1, "big": 1}
    assert model.count(["the", "old"]) == 2
    assert model.followers(["unseen"]) == model.middles("unseen", "dog") == model.middles("sat", "the") == {}
    assert model.count(["the", "unseen"]) == 0
    assert model.probabilities(["the"], ["unseen"]) == [0]
    assert model.vocabulary() == {"the": 4, "old": 2, "dog": 3, "cat": 1, "big": 1, "sat": 2}


def test_casing_is_learnt_away_from_sentence_starts():
    model = from_lines(
        ["The cat and I saw London. The end of the day.", "NASA said so. I'm glad. Then we left."]
    )
    keys = ["the", "i", "london", "nasa", "i'm", "then", "unseen"]
    assert [model.cased(key) for key in keys] == ["the", "I", "London", "NASA", "I'm", "then", "unseen"]


def test_a_text_without_words_is_refused():
    with pytest.raises(InputError, match="no words"):
        from_lines(["12 ... 34", ""])


def test_pieces_are_numbered_right_in_a_crowded_table(monkeypatch):
    monkeypatch.setattr(pieces, "SLOT_BITS", 10)
    table, spelt = pieces.PieceTable(), {}
    words = [b"x" * (index % 25) + b"%d" % index for index in range(900)]
    for block in (words[:500] * 2, words[::-1] * 2):
        numbers, new, found = table.number(b" \t".join(block))
        spelt.update(zip(new, found.split(), strict=True))
        assert [spelt[number] for number in numbers] == block
    assert table.size == 900
