"""Free verse, the choice of three, and finishing a poem. The writer is scripted, unless a test says so."""

from dataclasses import replace

import pytest

from engine import Engine, InputError, Poem, UnavailableError, Work
from engine.poem.bank import Bank
from engine.poem.brief import Brief
from engine.poem.free import amending
from engine.poem.free.judge import Judge
from evaluation.poem import fit_whole, whole

REQUEST = "thanks to Wren for the soup"
READING = "thank you to Wren for the soup | Wren | thanks"
SOUP = [
    "You left the pot outside my door, Wren,",
    "Wrapped in a towel against the cold.",
    "I ate the soup standing at the stove.",
    "Thank you. I will bring the towel back.",
]
LADLE = [
    "Wren, all week nothing tasted of much.",
    "Then came your soup, with its barley,",
    "And I scraped out every corner.",
    "Consider this empty bowl my thanks.",
]
RHYMED = [
    "You brought me soup when I was sick in bed,",
    "And left it on the step beside the door.",
    "I thank you, Wren. I had it with some bread,",
    "And now I must confess I want some more.",
]


def shown(lines, title="Soup"):
    return "\n".join([f"Title: {title}", *lines])


@pytest.fixture(autouse=True)
def answers(script):
    script.answers |= {"read": READING, "free": [shown(SOUP), shown(LADLE)], "rhyme": shown(RHYMED)}


def test_the_judge_was_fitted_to_this_writer_and_these_prompts(engine):
    weights, digest = (
        engine.resources.get(Judge).weights,
        fit_whole.prompts_digest(engine.resources.get(Bank)),
    )
    assert (weights.model, weights.prompts) == (fit_whole.identity(fit_whole.DEFAULT_WRITER), digest)


def test_a_program_gets_the_others_only_if_it_asks(script):
    assert script.engine.poem(REQUEST, seed=0).alternatives == []
    made = script.engine.poem(REQUEST, seed=0, alternatives=True)
    assert (made.lines, made.lead) == (RHYMED, 0)
    assert sorted(each.lines for each in made.alternatives) == sorted([SOUP, LADLE])
    assert {each.form for each in made.alternatives} == {"free"}


def test_free_verse_shows_while_the_rhyme_is_sought(script):
    previews = []
    with Work(lambda progress: previews.append(progress.preview)):
        made = script.engine.poem(REQUEST, seed=0, alternatives=True)
    assert set(filter(None, previews)) == {made.alternatives[0].text}


def test_free_verse_leads_for_grief(script):
    script.answers["read"] = "condolences for Wren, whose cook died | Wren | condolence"
    assert script.engine.poem("for Wren, whose cook died", seed=0, alternatives=True).lead == 1


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("You and Marcus stood there in the cold.", "Do not bring in “Marcus”"),
        ("For twenty years you have cooked for me.", "Do not bring in “twenty”"),
        ("**Wrapped** in a towel against the cold.", "plain words"),
        ("My mother used to make it just the same.", "Do not write"),
    ],
)
def test_a_faulty_poem_is_asked_for_again_with_the_reason(script, line, told):
    script.answers["free"] = lambda asked: shown(SOUP if told in asked else [SOUP[0], line, *SOUP[2:]])
    assert script.engine.poem(REQUEST, form="free", seed=0).lines == SOUP


def test_a_writer_that_never_writes_verse_is_an_error_and_costs_no_rhymed_poem(script):
    script.answers["free"] = "Sorry, I cannot help with that."
    with pytest.raises(UnavailableError, match="no free verse"):
        script.engine.poem(REQUEST, form="free", seed=0)
    assert script.engine.poem(REQUEST, seed=0, alternatives=True).lines == RHYMED


def test_a_chat_pages_through_three_poems_without_writing_again(script, scripted_chat):
    pages = [scripted_chat.say(f"/poem {REQUEST}")]
    script.asked.clear()
    pages += [scripted_chat.press(f"Next poem ({number} of 3)") for number in (1, 2, 3)]
    assert sorted(page.lines for page in pages[:3]) == sorted([RHYMED, SOUP, LADLE])
    assert pages[3].text == pages[0].text
    assert not script.asked


def test_an_amendment_starts_from_the_page_that_is_shown(script, scripted_chat):
    scripted_chat.say(f"/poem {REQUEST}")
    page = scripted_chat.press("Next poem (1 of 3)")
    changed = [*page.lines[:3], "Thank you. The dog had none of it."]
    script.answers["edit"] = shown(changed)
    assert scripted_chat.amend("mention the dog").lines == changed
    assert all(page.lines[3] in asked for task, asked in script.asked if task == "edit")


def test_a_named_line_alone_is_changed(script):
    other = "Still warm, with a spoon tied to the lid."
    script.answers["edit"] = shown([LADLE[0], other, *LADLE[2:]])
    made = script.engine.amend_poem(Poem("Soup", SOUP, 0, form="free"), "line 2 is awkward", REQUEST, seed=0)
    assert made.lines == [SOUP[0], other, *SOUP[2:]]


def test_an_amendment_that_was_not_made_says_so(script):
    script.answers["edit"] = shown(SOUP)
    made = script.engine.amend_poem(Poem("Soup", SOUP, 0, form="free"), "more purple", REQUEST, seed=0)
    assert made.lines == SOUP
    assert "could not" in made.note


def test_a_line_that_is_not_there_is_named(script):
    with pytest.raises(InputError, match="no line 9"):
        script.engine.amend_poem(Poem("Soup", SOUP, 0, form="free"), "change line 9", REQUEST)


def test_a_line_is_chosen_from_three_or_typed(script, scripted_chat):
    script.answers["free"] = shown(SOUP)
    script.answers["edit"] = [
        "Still warm under its lid.",
        "With a loaf on top of it.",
        "And never even knocked.",
    ]
    scripted_chat.say(f"/poem form=free {REQUEST}")
    offer = scripted_chat.press("↻ 2")
    assert (offer.lines, sorted(offer.choices)) == (SOUP, sorted(script.answers["edit"]))
    assert scripted_chat.press("3").lines == [SOUP[0], offer.choices[2], *SOUP[2:]]
    scripted_chat.press("↻ 4")
    assert scripted_chat.say("more=leek next time, pls").lines[1:] == [
        offer.choices[2],
        SOUP[2],
        "more=leek next time, pls",
    ]


@pytest.mark.parametrize(
    ("change", "shape"),
    [
        ("a bit shorter, please", ("quatrain", 2)),
        ("add two lines", ("quatrain", 6)),
        ("one more verse", ("quatrain", 8)),
        ("don't make it rhyme", ("free", None)),
        ("fix the last two lines", None),
        ("make the title shorter", None),
        ("the verse about the dog is wrong", None),
        ("no forced rhymes", None),
    ],
)
def test_only_a_plain_request_for_another_shape_starts_the_poem_afresh(change, shape):
    assert amending.new_shape(change, "quatrain", 4) == shape


def test_free_verse_is_kept_when_no_rhyme_is_found(script):
    script.answers["rhyme"] = "No."
    settings = script.engine.settings
    models = settings.models.model_copy(update={"language": None})
    made = Engine(settings.model_copy(update={"models": models})).poem(REQUEST, seed=0, alternatives=True)
    assert (made.form, made.lines in (SOUP, LADLE)) == ("free", True)
    assert "no rhymed poem" in made.note


def test_an_amendment_changes_neither_the_subject_nor_what_an_acrostic_spells():
    assert Brief.read("first snow", 0).amended(["funnier"]).title == "First Snow"
    assert Brief.read("an acrostic for Wren", 0).amended(['mention "barley"']).acrostic == "Wren"


@pytest.mark.parametrize(("typed", "subject"), [("a winter poem", "winter"), ("a short love haiku", "love")])
def test_a_subject_may_stand_before_the_form(typed, subject):
    assert Brief.read(typed, 0).subject == subject


@pytest.mark.parametrize("typed", ["sorry your dad died", "for Anita, whose dad died", "Anita lost dad"])
def test_the_dead_of_a_condolence_are_the_other_persons(script, typed):
    brief = replace(Brief.read(typed, 0), occasion="condolence")
    rules = whole.commission(script.engine.resources, brief).rules(script.engine.resources)
    assert (rules.permits(["your", "dad"], 2), rules.permits(["my", "dad"], 2)) == (True, False)


def test_nobody_is_mourned_on_the_writers_word_alone(script):
    script.answers["read"] = "in memory of Wren, who made me soup | Wren | memorial"
    assert script.engine.poem("for Wren, who made me soup", seed=0, alternatives=True).lead == 0
