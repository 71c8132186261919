import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import InputError
from engine.poem.forms import FORMS, MAX_LINES, plan


def scheme(stanzas):
    """The plan's rhymes, lettered afresh."""
    letters = {"": "-"}
    return " ".join(
        "".join(letters.setdefault(line.rhyme, chr(ord("a") + len(letters) - 1)) for line in stanza)
        for stanza in stanzas
    )


@pytest.mark.parametrize(
    ("form", "lines", "expected"),
    [
        ("quatrain", None, "abab"),
        (" Sonnet ", 14, "abab cdcd efef gg"),
        ("woods", None, "aaba bbcb ccdc dddd"),
        ("blank", None, "---- ----"),
        ("quatrain", 8, "abab cdcd"),
        ("quatrain", 7, "abab c-c"),
        ("quatrain", 5, "abab-"),
        ("couplet", 1, "-"),
        ("ABBA", None, "abba"),
        ("aab/ccb", None, "aab ccb"),
        ("xaxa", None, "-a-a"),
        ("abcb", None, "-a-a"),
    ],
)
def test_schemes(form, lines, expected):
    assert scheme(plan(form, lines, "")) == expected


@given(st.sampled_from([name for name, form in FORMS.items() if not form.fixed]), st.integers(1, MAX_LINES))
def test_a_free_form_has_as_many_lines_as_asked(form, lines):
    assert sum(map(len, plan(form, lines, ""))) == lines


@given(st.text("abcx- /,é1", max_size=40))
def test_any_scheme_is_refused_or_gives_every_rhyme_a_partner(text):
    try:
        stanzas = plan(text, None, "")
    except InputError:
        return
    rhymes = [line.rhyme for stanza in stanzas for line in stanza]
    assert all(stanzas)
    assert len(rhymes) == sum(map(text.count, "abcx-"))
    assert all(rhymes.count(rhyme) > 1 for rhyme in rhymes if rhyme)


def test_an_acrostic_has_a_line_for_each_letter():
    assert [line.initial for stanza in plan("acrostic", None, "Zoë Fox") for line in stanza] == [
        *"zoefo",
        "ex",
    ]


@pytest.mark.parametrize(
    ("form", "lines", "topic", "cause"),
    [
        ("sonet", None, "", "Use one of: quatrain"),
        ("sonnet", 10, "", "has 14 lines"),
        ("blank", MAX_LINES + 1, "", f"1 to {MAX_LINES} lines"),
        ("blank", 0, "", f"1 to {MAX_LINES} lines"),
        ("acrostic", None, "雪", "letters from A to Z"),
    ],
)
def test_refusals_name_the_cause(form, lines, topic, cause):
    with pytest.raises(InputError, match=cause):
        plan(form, lines, topic)
