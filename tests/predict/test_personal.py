from hypothesis import given
from hypothesis import strategies as st

from engine.predict.caret import Caret
from engine.predict.personal import MAX_CHARACTERS, PAGE, Habits

PHRASE = "meet me at Quillmoor station"


def note(habits, text, partial=False, **how):
    habits.note(Caret.at_end(text, partial), **how)


def after(habits, text, partial=False):
    return habits.after(Caret.at_end(text, partial))


def by_letters(habits, text):
    for end in range(1, len(text) + 1):
        note(habits, text[:end], partial=True, live=True)


def by_inline_queries(habits, text):
    for end in range(1, len(text) + 1):
        note(habits, text[:end], live=True, fresh=True)


def by_words(habits, text):
    for end in range(1, len(text.split()) + 1):
        note(habits, " ".join(text.split()[:end]))


def by_taps_and_undos(habits, text):
    first, *rest = text.split()
    note(habits, first, fresh=True)
    for word in rest:
        for step in (f"{first} {word}", first, f"{first} oops", first, f"{first} {word}"):
            note(habits, step, resumed=True, fresh=True)
        first += f" {word}"


def at_once(habits, text):
    note(habits, text, fresh=True)


ways = st.sampled_from([by_letters, by_inline_queries, by_words, by_taps_and_undos, at_once])


@given(ways)
def test_however_it_is_written_it_takes_two_writings(write):
    habits = Habits()
    write(habits, PHRASE)
    assert after(habits, "meet me at") == []
    write(habits, PHRASE)
    assert after(habits, "please Meet me at") in (["Quillmoor"], ["Quillmoor station"])
    assert after(habits, "near qui", partial=True) == ["Quillmoor"]
    assert after(habits, "meet me")[0].startswith("at Quillmoor")


def test_backspacing_and_retyping_is_one_writing():
    habits = Habits()
    by_letters(habits, PHRASE)
    for end in [*range(len(PHRASE), 8, -1), *range(8, len(PHRASE) + 1)]:
        note(habits, PHRASE[:end], partial=True, live=True)
    assert habits.writings == ["meet me at Quillmoor "]


def test_a_tap_on_an_older_message_adds_to_its_own_text():
    habits = Habits()
    for text in ("meet me at Quillmoor", "something else", "meet me"):
        at_once(habits, text)
    note(habits, PHRASE, resumed=True)
    assert sorted(habits.writings) == ["meet me ", f"{PHRASE} ", "something else "]


def test_a_long_text_counts_once_as_it_grows():
    habits, text = Habits(), "la " * (PAGE // 3 - 8) + PHRASE
    at_once(habits, text)
    for _ in range(10):
        text += " la"
        note(habits, text, resumed=True)
    assert after(habits, "meet me at") == []


def test_the_oldest_writings_make_room():
    habits = Habits()
    for text in [PHRASE] * 2 + ["filler words " * 300] * 12:
        at_once(habits, text)
    assert sum(map(len, habits.writings)) <= MAX_CHARACTERS
    assert after(habits, "meet me at") == []
