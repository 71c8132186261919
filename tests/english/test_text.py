import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.english import text

MESSY = st.lists(
    st.sampled_from(
        [*"aAeéß.,!?'’\"()-@#/:_1 \n\t\u00a0\u0301яЯ你👍", "http://", "www.", ".com", "U.S.", "ooo"]
    )
).map("".join)


@pytest.mark.parametrize(
    ("kind", "examples"),
    [
        ("word", "don't it’s well-known U.S. mp3 naïve cafe\u0301 Привет हिन्दी 你"),
        ("number", "7 1,200.50 4th 10:30 1990s"),
        ("url", "https://example.org/a?b=1 www.example.de example.com/about"),
        ("email", "a.b+c@example.org"),
        ("handle", "@some_one #winter"),
        ("punctuation", "... ?! -- “ $ 👍🏽 🇳🇿"),
    ],
)
def test_each_example_is_one_token_of_its_kind(kind, examples):
    assert [(token.text, token.kind) for token in text.tokens(examples)] == [
        (example, kind) for example in examples.split()
    ]


def test_punctuation_stays_out_of_words_and_addresses():
    found = [token.text for token in text.tokens("('Look'--see www.example.org/a).")]
    assert found == ["(", "'", "Look", "'", "--", "see", "www.example.org/a", ")", "."]


def test_keys_are_cleaned_but_keep_accents_and_scripts():
    written = "“Sooooo” It’s 25 at http://a.example!!! Cafe\u0301 ЁЖ VIII..."
    assert " ".join(text.keys(written)) == '" soo " it\'s <number> at <url> ! café ёж viii …'
    assert text.keys("ab" * 40) == ["<long>"]


@given(st.text() | MESSY)
def test_tokens_lie_in_order_at_their_offsets_and_miss_no_letter(written):
    end = 0
    for token in text.tokens(written):
        assert written[token.start : token.end] == token.text
        assert end <= token.start < token.end
        assert not any(map(str.isalnum, written[end : token.start]))
        end = token.end
    assert not any(map(str.isalnum, written[end:]))


@given(st.text() | MESSY)
def test_text_can_be_cut_at_white_space(written):
    assert text.keys(written) == [key for piece in written.split() for key in text.keys(piece)]


def test_sentences():
    written = " A title\r\n\r\nDr. Lee said, “Go home.” We left at 5 p.m. on foot\nand slept.  Really?! "
    assert [written[start:end] for start, end in text.sentences(written)] == [
        "A title",
        "Dr. Lee said, “Go home.”",
        "We left at 5 p.m. on foot\nand slept.",
        "Really?!",
    ]


@given(MESSY)
def test_sentences_hold_all_but_white_space(written):
    joined = "".join(written[start:end] for start, end in text.sentences(written))
    assert "".join(joined.split()) == "".join(written.split())
