"""The parts of `rewrite` that need no writer."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import edits
from engine.spin.lexicon import Words
from engine.spin.rewrite import corrections, translation, voice
from engine.spin.rewrite.facts import Rewrite, problems
from engine.spin.rewrite.judge import Judge, describe
from engine.spin.rewrite.modes import FORMAL, STANDARD
from engine.spin.rewrite.sentences import MAX_CHARACTERS, Source, sources
from evaluation.spin import checks, fit


def sides(marked):
    """The texts before and after `[old>new]`."""
    before, inside, after = marked.replace("]", "[").split("[")
    return [before + side + after for side in inside.split(">")]


@pytest.fixture(scope="module")
def words(plain):
    return plain.resources.get(Words)


@pytest.mark.parametrize(
    ("aim", "marked", "rule"),
    [
        (STANDARD, "They went nine [games without a win>matches without a victory].", None),
        (STANDARD, "[Ana Ruiz's plan failed>The plan of Ana Ruiz failed].", None),
        (STANDARD, "It is [not cheap>costly].", "negation"),
        (STANDARD, "It is [costly>not cheap].", "negation"),
        (STANDARD, "It costs [$40>$14] to enter.", "locked"),
        (STANDARD, "It took three [weeks>months] to mend.", "number"),
        (STANDARD, "It took [three>four] weeks to mend.", "number"),
        (STANDARD, 'She said "[go home>leave]" to me.', "locked"),
        (STANDARD, "We met [Obi>Barack Obi] there.", "name"),
        (STANDARD, "[Petrova>The player] won the match.", "name"),
        (STANDARD, "We saw a [significant>considerable] rise (p < .01).", "term"),
        (STANDARD, "[Is it ready?>It is prepared.]", "symbol"),
        (STANDARD, "We [left>left,] at noon.", "unchanged"),
        (FORMAL, "[Ask>Please ask] Sarah.", None),
        (FORMAL, "Ask [the boss>Sarah].", "name"),
        (FORMAL, "I will see you [tomorrow>today].", "number"),
    ],
    ids=lambda value: getattr(value, "name", value),
)
def test_a_hard_check_names_what_is_wrong(read, aim, marked, rule):
    old, new = sides(marked)
    (source,) = sources(read(old, english=0, locks=aim.locks))
    found = problems(Rewrite(source, new), aim.checks)
    assert (found[0].rule if found else None) == rule
    assert all(problem.span in problem.message for problem in found)


def test_the_checks_refuse_the_good_rewrites_of_the_snapshot_and_no_others(plain):
    assert list(checks.refusals(plain.resources)) == checks.SNAPSHOT.read_text("utf-8").splitlines()


def test_the_judge_was_fitted_to_these_prompts_and_features(plain):
    weights = plain.resources.get(Judge).weights
    assert (weights.model, weights.prompts) == (fit.identity(fit.DEFAULT_WRITER), fit.prompts_digest())
    (features,) = describe(plain.resources, "standard", [("We left.", "We went.")])
    assert weights.plain.keys() == {*features, *fit.JUDGED, "bias", "flawed"}


@pytest.mark.parametrize(
    ("marked", "kind"),
    [
        ("I [recieved>received] it.", "spelling"),
        ("I [cant>can't] come.", "apostrophe"),
        ("See you on [monday>Monday].", "capital letter"),
        ("He [go>goes] to work.", "word form"),
        ("It took two [day>days].", "singular or plural"),
        ("It depends [of>on] you.", "preposition"),
        ("She is [>a ]nurse.", "article"),
        ("We like it [alot>a lot].", "spacing"),
        ("Well[>,] we left.", "punctuation"),
        ("I [became>received] a letter.", "word choice"),
    ],
)
def test_a_correction_is_told_by_its_kind(words, marked, kind):
    (change,) = edits.difference(*sides(marked))
    assert corrections.kind(change, words) == kind


def test_new_words_follow_the_authors_dialect_and_typography(words):
    source = Source("It’s the colour of “the old\nbarn”.", locked=("“the old\nbarn”",), british=True)
    typed = voice.in_own_voice(source, """It's the color that the neighbor's calls "the old barn".""", words)
    assert typed == "It’s the colour that the neighbour’s calls “the old\nbarn”."


TYPED = ["Mr Li", "Dr. Wu", "3pm sharp", "it’s", "colour", "“a”", "learnt", "I", "and\nso"]
HABITS = {
    "Mr ": "Mr. ",
    "3pm": "3 p.m.",
    "’": "'",
    "colour": "color",
    "“a”": '"a"',
    "learnt": "learned",
    "\n": " ",
}


@given(st.lists(st.sampled_from(TYPED), min_size=1).map(" ".join))
def test_a_copy_comes_back_as_it_was_typed(words, text):
    copy = text
    for old, new in HABITS.items():
        copy = copy.replace(old, new)
    assert voice.in_own_voice(Source(text), copy, words) == text


def test_a_fragment_gains_no_capital_and_no_stop():
    assert voice.as_fragment("buy the milk", "Purchase the milk.") == "purchase the milk"
    assert voice.as_fragment("when Ann left,", "Ann having gone.") == "Ann having gone,"


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("We will meet you at the station tomorrow.", "en"),
        ("Nous vous attendrons demain devant la gare.", "fr"),
        ("Ci vediamo domani davanti alla stazione.", "it"),
        ("Spotkamy się jutro rano na dworcu, jeśli nie będzie padać.", translation.OTHER),
        ("我们明天在车站见面。", translation.OTHER),
        ("Hallo Anna", None),
    ],
)
def test_a_language_is_told_by_its_words(text, language):
    assert translation.guess(text) == language


def test_list_items_are_apart_and_wrapped_lines_are_not(read):
    wrapped = "This line is long enough to have been wrapped by a mail program\nand so it goes on here."
    text = f"Things to do\n- buy the milk\n2) feed the cat\n\n{wrapped}\n\n> only a quotation"
    assert [each.text for each in sources(read(text))] == [
        "Things to do",
        "buy the milk",
        "feed the cat",
        wrapped,
    ]


def test_an_endless_sentence_is_cut(read):
    text = "and then we walked on to the next town " * 50
    found = sources(read(text))
    assert max(len(each.text) for each in found) <= MAX_CHARACTERS
    assert " ".join(each.text for each in found) == text.strip()
