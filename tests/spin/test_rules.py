"""The parts of `rewrite` that need no model."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.spin.lexicon import Thesaurus, Words
from engine.spin.rewrite.alignment import split
from engine.spin.rewrite.candidates.moves import moves, splits
from engine.spin.rewrite.candidates.shorthand import in_full
from engine.spin.rewrite.checks import rules
from engine.spin.rewrite.checks.corrections import CORRECT
from engine.spin.rewrite.checks.formality import FORMAL
from engine.spin.rewrite.sources import MAX_CHARACTERS, Source, sources


@pytest.fixture(scope="module")
def source(read):
    return lambda text, **options: sources(read(text, english=0, **options))[0]


@pytest.fixture(scope="module")
def broken(plain, source):
    """The rule that `[old>new]` breaks, if any."""

    def check(marked, kind=rules.STANDARD, **options):
        before, inside, after = marked.replace("]", "[").split("[")
        old, new = (before + side + after for side in inside.split(">"))
        words, thesaurus = plain.resources.get(Words), plain.resources.get(Thesaurus)
        return rules.broken(rules.Rewrite(source(old, **options), old, new, words, thesaurus), kind)

    return check


@pytest.mark.parametrize(
    ("marked", "rule"),
    [
        ("We [bought>purchased] the house.", None),
        ("She [pulled out of>withdrew from] the race.", None),
        ("We [often>frequently] walk there.", None),
        ("We will go [unless>if] it rains.", "keeps_logic"),
        ("Pay [before>after] you leave.", "keeps_logic"),
        ("[Most>Some] people agree with her.", "keeps_logic"),
        ("It [probably works>works well].", "keeps_hedges"),
        ("It took [about three hours>three long hours].", "keeps_hedges"),
        ("It holds plates [as wide as ten inches>ten inches across].", "keeps_hedges"),
        ("It [may>will] rain on us.", "removes_only_free_words"),
        ("It is [not cheap>costly].", "removes_only_free_words"),
        ("It is [costly>not cheap].", "adds_only_plain_words"),
        ("Profits [rose>fell] again.", "adds_only_plain_words"),
        ("We like the colour of the [district>neighborhood].", "adds_only_plain_words"),
        ("It costs [$40>$14] to enter.", "keeps_locked"),
        ('She said "[go home>leave]" to me.', "keeps_locked"),
        ("We met [Obi>Barack Obi] there.", "keeps_names"),
        ("[Petrova>The player] won the match.", "removes_only_free_words"),
        ("Then [Ann paid Bob>Bob repaid Ann] for it.", "keeps_roles"),
        ("The nurse left [her bag>the luggage].", "keeps_people"),
        ("The bank raised its interest [rates>charges].", "keeps_terms"),
        ("We saw a [significant>considerable] rise (p < .01).", "removes_only_free_words"),
        ("We saw [last year's>the previous year's] files.", "keeps_terms"),
        ("We met its [president>leader] Ana Villar.", "keeps_terms"),
        ("They [hope>intend] to finish it.", "keeps_hedges"),
        ("It will [help>assist] us feed them.", "keeps_frames"),
        ("It is louder and [longer>lengthy] than ours.", "keeps_frames"),
        ("It lies [on>in] the edge of town.", "keeps_frames"),
        ("Two pets have [been killed>died] here.", "keeps_frames"),
        ("The [advice>tips] is good.", "keeps_agreement"),
        ("It was a [huge>enormous] loss.", "is_well_formed"),
        ("The firm [has>had] a plan.", "keeps_agreement"),
        ("We saw [the>a] house.", "says_something_new"),
        ("[Is it ready?>It is prepared.]", "keeps_symbols"),
    ],
)
def test_standard(broken, marked, rule):
    assert broken(marked) == rule


def test_kept_words_stay(broken):
    assert broken("We [bought>purchased] the house.", keep=["bought"]) == "keeps_locked"


@pytest.mark.parametrize(
    ("marked", "allowed"),
    [
        ("I [recieved>received] it.", True),
        ("I [cant>can't] come.", True),
        ("See you on [monday>Monday].", True),
        ("He [go>goes] to work.", True),
        ("We discussed [about >]the plan.", True),
        ("We like it [alot>a lot].", True),
        ("I [sad>said] yes.", True),
        ("It took two [day>days].", True),
        ("We [bought>purchased] it.", False),
        ("We like the [colour>color].", False),
        ("We [can>can't] come.", False),
        ("We [could>can] come.", False),
        ("It is [possible>impossible].", False),
        ("We met [Jonson>Johnson] there.", False),
        ("Then [he>she] left.", False),
        ("Our summer [plans>plans.]", False),
    ],
)
def test_correct(broken, marked, allowed):
    assert (broken(marked, CORRECT) is None) == allowed


@pytest.mark.parametrize(
    ("marked", "rule"),
    [
        ("[cannot make it on sat>I am unable to attend on Saturday.]", None),
        ("[ask sarah>Please ask Sarah.]", None),
        ("[ask the boss>Please ask Sarah.]", "keeps_names"),
        ("[see you tomorrow>I will see you today.]", "keeps_facts"),
        ("[cannot make it>I will attend.]", "keeps_polarity"),
        ("[stay unless it rains>Please stay if it rains.]", "keeps_conditions"),
        ("[you forgot the file>I forgot the file.]", "keeps_speakers"),
        ("[do not book it>I do not wish to book it.]", "keeps_speakers"),
        ("[is it ready?>It is ready.]", "still_asks"),
    ],
)
def test_formal(broken, marked, rule):
    assert broken(marked, FORMAL) == rule


def test_shorthand_with_a_digit_or_a_sign_is_spelt_out_but_not_a_sum_or_a_till(source):
    assert in_full(source("any1 w/ a pen + paper, we meet 8ish by the till, x + y = 2")) == (
        "anyone with a pen and paper, we meet about 8 by the till, x + y = 2"
    )


@pytest.mark.parametrize(
    ("text", "asks"), [("can this wait", True), ("do you mind", True), ("do it now", False)]
)
def test_a_question_gets_its_mark_and_an_order_does_not(source, text, asks):
    assert in_full(source(text)).endswith("?") == asks


def test_shorthand_is_spelt_out_but_not_in_capitals_or_quotations(source):
    assert in_full(source('u cant use the ATM b4 tmrw lol, it says "pls wait"')) == (
        'you cannot use the ATM before tomorrow, it says "pls wait"'
    )


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The gate stays shut unless a guard is present.", "Unless a guard is present, the gate stays shut."),
        ("If the light is red, restart the router.", "Restart the router if the light is red."),
        ("The mill closed in 1974.", "In 1974, the mill closed."),
        ("Police said the road was closed.", "The road was closed, police said."),
        ("The road was closed, a spokesman said.", "A spokesman said that the road was closed."),
        ("The room was small, but it was clean.", "Although the room was small, it was clean."),
        ("He promised to leave after the vote was over.", None),
        ("She did not go because she was ill.", None),
        ("I wonder if the shop is open.", None),
        ("Sourdough keeps for a week if the crust is dry.", None),
        ("Ana Villar left the firm in 1974.", "In 1974, Ana Villar left the firm."),
        ("Police said later that the road was closed.", None),
        ("Police said the road was closed, which was news to us.", None),
        ("We thanked the man who left on Monday.", None),
        ("The manager has been given until March to improve.", None),
        ("Grant left the room when the bell rang.", None),
        ("If the cup is hot, it may crack.", None),
    ],
)
def test_moves(plain, source, old, new):
    found = [edit.applied(old) for edit in moves(source(old), plain.resources.get(Words))]
    assert found == ([new] if new else [])


def test_a_split_parts_main_clauses_and_no_list(source):
    assert [
        edit.new
        for edit in splits(source("The town grew quickly in peacetime, but the mill was closed in 1974."))
    ] == [". But the"]
    assert not list(splits(source("We bought the bread, the milk, and the last box of brown eggs.")))


def edits(old, new):
    return [edit for edit, _ in split(Source(old, 0, (), frozenset()), new)]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("They began a hard search.", "They started a tough search.", ["started", "tough"]),
        ("It allows us to rest.", "It lets us rest.", ["lets us"]),
        ("Rain hit the town hard.", "The town got heavy rain.", ["The town got heavy rain"]),
    ],
)
def test_edits_are_apart_only_if_they_are_independent(old, new, expected):
    assert [edit.new for edit in edits(old, new)] == expected


SENTENCES = st.lists(
    st.sampled_from(["the", "rain", "town", "hit", "to", "red,", "(a)", "end."]), min_size=1
).map(" ".join)


@given(SENTENCES, SENTENCES)
def test_all_the_edits_together_make_the_candidate(old, new):
    found = edits(old, new)
    assert all(first.end <= second.start for first, second in pairwise(found))
    for edit in reversed(found):
        old = edit.applied(old)
    assert old.replace(" ", "") == new.replace(" ", "")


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
