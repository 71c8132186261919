from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import InputError, Work
from engine.documents import edits

ARTICLE = """The firm began a difficult search for a new chief in March, after profits fell by 12%.

Several large investors quickly demanded an explanation. However, the board believes that the problem is \
temporary, and it plans to hire about 200 workers in order to meet demand. "It was a big surprise," said \
Ann Large, who bought her shares nearly ten years ago."""

PIECES = [
    *["a", "an", "big", "huge", "purchased", "difficult", "quickly", "the", "Perhaps"],
    "in order to",
    *"\"'“*`<>[]{|.,5é🙂",
]
TEXTS = st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from([" ", " ", " ", "", "\r\n", "\t"]))).map(
    lambda parts: "".join(piece + gap for piece, gap in parts)
)


def drawn(engine, text, **options):
    """Every wording that the text can get."""
    return {
        version.text
        for version in engine.spin(text, method="neural", seed=0, variants=10, **options).versions
    }


@settings(max_examples=200)
@given(TEXTS, st.integers(0, 9))
def test_the_changes_account_for_every_difference(plain, text, seed):
    spun = plain.spin(text, seed=seed)
    assert edits.apply(text, spun.changes) == spun.text
    assert all(text[change.start : change.end] == change.old != change.new for change in spun.changes)
    assert all(first.end <= second.start for first, second in pairwise(spun.changes))
    assert plain.spin(text, rate=0).text == text


def test_an_article_changes_and_its_facts_do_not(engine):
    spun = engine.spin(ARTICLE, method="neural", seed=0)
    assert len(spun.changes) >= 6
    for fact in ("March", "12%", "200 workers", '"It was a big surprise,"', "Ann Large", "ten years ago"):
        assert fact in spun.text


def test_the_seed_fixes_the_result_and_varies_it(engine):
    first = engine.spin(ARTICLE, method="neural")
    assert engine.spin(ARTICLE, method="neural", seed=first.seed).text == first.text
    assert len(drawn(engine, ARTICLE)) > 5


def test_a_higher_rate_changes_more(engine):
    counts = [
        len(engine.spin(ARTICLE, method="neural", rate=rate, seed=0).changes) for rate in (0, 0.15, 0.5, 1)
    ]
    assert counts == sorted(set(counts))


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("The cake needs a firm base to stand on.", "firm"),
        ("The chief executive left the central bank.", "chief executive left the central bank"),
        ("They say that consumer prices are high.", "consumer prices"),
        ("She copied the photos to a hard disk.", "hard disk"),
        ("He picked the parcel up on his way.", "picked"),
        ("We worried about five of the books.", "about"),
        ("She happened to see him there.", "happened"),
        ("Grant asked for it.", "Grant"),
        ("It was not nearly enough.", "nearly"),
        ("The repairs put a large dent in our savings.", "put"),
        ("She has trouble saying no to her friends.", "saying no"),
        ("The lake was once part of an inland sea.", "inland sea"),
        ("Fuel may cost more, while rents may rise too.", "while"),
        ("The cups are cheap and they look nice.", "look"),
        ("We washed, dried and finally stacked the plates.", "finally"),
        ("The phone keeps your searches in its memory.", "memory"),
        ("The museum is dedicated to those who died.", "dedicated"),
        ("The lane led to a farm.", "led to"),
        ("They want the council to withdraw the rules.", "withdraw"),
    ],
)
def test_words_stay_where_a_synonym_would_be_wrong(engine, text, kept):
    assert all(kept in version for version in drawn(engine, text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The show has started.", "The show has begun."),
        ("The show started at noon.", "The show began at noon."),
        ("We left early in order to rest.", "We left early to rest."),
        ("Perhaps it is so.", "Maybe it is so."),
    ],
)
def test_grammar_survives(engine, text, expected):
    assert expected in drawn(engine, text)


def test_an_article_follows_its_word(plain):
    assert "It was an enormous loss." in drawn(plain, "It was a huge loss.")


def test_a_term_stays_in_its_field(engine):
    text = "The drug caused a significant increase in heart rate (p < .01) across a large population."
    assert all("significant" in each and "population" in each for each in drawn(engine, text, rate=1))


def test_one_wording_is_not_brought_in_again_and_again(plain):
    spun = plain.spin("We purchased a lamp for the hall on the way home. " * 12, seed=0)
    assert spun.text.count("bought") == 2


def test_an_article_beyond_markup_is_not_left_wrong(plain):
    versions = drawn(plain, "It was a **huge** loss.")
    assert versions == {"It was a **massive** loss."}


def test_spintax_lists_choices_and_escapes_its_own_signs(plain):
    assert plain.spin("We purchased it | here.", seed=0).spintax == r"We {purchased|bought} it \| here."
    choices = (
        plain.spin("It was a huge loss.", seed=0).spintax.removeprefix("It was {").removesuffix("} loss.")
    )
    assert set(choices.split("|")) == {"a huge", "an enormous", "a massive", "an immense"}


def test_a_sentence_with_no_end_is_reworded_with_progress(engine):
    reports = []
    with Work(reports.append):
        spun = engine.spin(
            "and then we purchased the old house by the sea where they had lived " * 60,
            method="neural",
            seed=0,
        )
    assert spun.changes[-1].start > 0.9 * len(spun.original)
    assert len({report.done for report in reports}) > 5


@pytest.mark.parametrize("options", [{"rate": 2}, {"variants": 0}, {"method": "magic"}])
def test_bad_options_are_explained(plain, options):
    with pytest.raises(InputError, match=next(iter(options))):
        plain.spin("A big house.", **options)


class TestSynonyms:
    def words(self, engine, marked):
        start, end = marked.index("["), marked.index("]") - 1
        text = marked.replace("[", "").replace("]", "")
        return [synonym.word for synonym in engine.synonyms(text, start, end)]

    def test_the_sentence_chooses_the_sense(self, engine):
        clever = {"smart", "clever", "intelligent", "brilliant", "gifted"}
        assert set(self.words(engine, "She is a very [bright] student.")[:2]) <= clever
        assert "clever" not in self.words(engine, "The [bright] light hurt my eyes.")[:3]

    def test_words_are_inflected_and_cased(self, engine):
        assert self.words(engine, "They had [picked] a winner.")[0] in ("chosen", "selected")
        assert self.words(engine, "[Perhaps] it will rain.")[0] in ("Maybe", "Possibly")

    def test_a_past_tense_gets_no_participle(self, engine):
        found = self.words(engine, "Customers [started] to queue.")
        assert "began" in found
        assert "begun" not in found

    def test_the_part_of_speech_is_kept(self, engine):
        assert "quickly" not in self.words(engine, "We had a [quick] lunch.")
        assert "company" not in self.words(engine, "She has a [firm] handshake.")

    def test_a_word_is_not_its_own_synonym(self, plain, engine):
        for each in (plain, engine):
            assert "says that" not in self.words(each, "The firm [says] the plant will close.")

    def test_a_listed_word_comes_before_a_guess_that_only_fits(self, engine):
        assert self.words(engine, "He was [jealous] of his brother.")[0] == "envious"

    def test_no_opposites(self, engine):
        assert not {"fell", "dropped", "declined"} & set(self.words(engine, "Prices [rose] by 3% in May."))

    def test_a_span_with_its_article(self, engine):
        assert {"an enormous", "a massive"} <= set(self.words(engine, "It was [a huge] loss."))

    def test_without_the_model(self, plain):
        assert self.words(plain, "We [purchased] a car.")[0] == "bought"

    @pytest.mark.parametrize("span", [(3, 2), (0, 99), (5, 6)])
    def test_a_span_with_no_word_is_refused(self, plain, span):
        with pytest.raises(InputError, match="word"):
            plain.synonyms("Hello, world", *span)
