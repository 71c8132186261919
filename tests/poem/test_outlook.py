"""Cadences, and what they let the search foresee. No line is written here."""

from dataclasses import replace

import numpy as np
import pytest

from engine.poem import taste
from engine.poem.cadences import Cadences, Lead, phrases
from engine.poem.critic import Critic
from engine.poem.draft import Draft
from engine.poem.forms import plan
from engine.poem.outlook import Outlook
from engine.poem.palette import Palette
from engine.poem.rhyming import Rhyming
from engine.poem.sounds import Sounds
from engine.poem.source import Source, words
from engine.poem.topic import Topic
from engine.poem.vocabulary import Dictionary, Vocabulary

SOURCE = Source("A little text.")
TOPIC = Topic.read("the old boat", 0)


@pytest.fixture
def vocabulary(engine):
    return Vocabulary(engine.resources.get(Dictionary).words_for(SOURCE, TOPIC))


@pytest.fixture
def outlook(engine, vocabulary):
    stanzas = plan("quatrain", 8, TOPIC.title)
    palette = Palette(vocabulary, SOURCE, TOPIC, np.zeros(len(vocabulary.words), np.float32), "", 0)
    return Outlook(stanzas, palette, Rhyming(stanzas, palette, engine.resources.get(Cadences), 0))


@pytest.fixture
def draft(vocabulary):
    """Makes a draft in abab from its lines, the last of which is unfinished."""

    def make(*lines):
        made = Draft(None, None)
        for number, line in enumerate(lines):
            if number:
                made = made.rhymed(f"{'ba'[number % 2]}{(number - 1) // 4}").finish_line()
            found = (vocabulary.words[vocabulary.index[word]] for word in words(line))
            made = replace(made, line=line, words=(*made.words, *found), said=(*made.said, *words(line)))
        return made

    return make


def test_every_cadence_can_be_pronounced(engine):
    sounds = engine.resources.get(Sounds)
    assert [word for word in {word for phrase in phrases() for word in phrase} if not sounds.get(word)] == []


def test_any_possessive_serves_in_a_cadence(engine):
    cadences = engine.resources.get(Cadences)
    assert Lead("their", 2, "feet") in cadences.leads(("beneath",))
    assert cadences.leads(("beneath", "her")) == cadences.leads(("beneath", "my"))


def test_words_that_lead_to_the_rhyme_are_preferred(outlook, vocabulary, draft):
    def hope(first_line, word, room):
        hopes = outlook.rhyming.hopes(draft(first_line, "It sank.", "I heard the"), "a0", room)
        return hopes[vocabulary.index[word]]

    assert hope("We took the lane.", "pouring", 3) > 0
    assert hope("We took the lane.", "pouring", 4) == 0
    assert hope("We took the boat.", "pouring", 3) == 0


def test_a_hard_rhyme_is_owed_for_until_it_is_answered(outlook, draft):
    easy, hard = (outlook.rhyming.debt(draft(line, ""), "a0") for line in ("All day.", "A cat."))
    assert hard > easy
    assert outlook.rhyming.debt(draft("A cat.", "All day.", "A hat.", ""), "a0") == 0


def test_each_word_of_the_topic_is_wanted_and_the_last_most(outlook, draft):
    both, last, first, neither = (
        outlook.of(draft(line)) for line in ("Old boats", "The boat", "The old", "The cat")
    )
    assert 0 == both > last > first > neither


def test_the_last_stanza_must_come_back_to_the_topic(outlook, draft):
    opening = ("The old boat lay.", "It sank.", "All day.", "We drank.")
    assert outlook.of(draft(*opening, "The cat")) < outlook.of(draft(*opening, "The boat")) == 0


def test_the_sun_does_not_shine_at_night(vocabulary, draft):
    def weight(line):
        return Critic(draft(line), frozenset()).weigh(vocabulary.words[vocabulary.index["sun"]], -3)

    assert weight("At night the") == weight("All night until the") - taste.CLASH
