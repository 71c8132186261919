from hypothesis import given
from hypothesis import strategies as st

from engine.predict.caret import Caret
from engine.predict.personal import MAX_CHARACTERS, PAGE, WritingHistory

PHRASE = "meet me at Quillmoor station"


def note(history, text, partial=False, **how):
    history.note(Caret.at_end(text, partial), **how)


def after(history, text, partial=False):
    return history.after(Caret.at_end(text, partial))


def by_letters(history, text):
    for end in range(1, len(text) + 1):
        note(history, text[:end], partial=True, live=True)


def by_inline_queries(history, text):
    for end in range(1, len(text) + 1):
        note(history, text[:end], live=True, fresh=True)


def by_words(history, text):
    for end in range(1, len(text.split()) + 1):
        note(history, " ".join(text.split()[:end]))


def by_taps_and_undos(history, text):
    first, *rest = text.split()
    note(history, first, fresh=True)
    for word in rest:
        for step in (f"{first} {word}", first, f"{first} oops", first, f"{first} {word}"):
            note(history, step, resumed=True, fresh=True)
        first += f" {word}"


def at_once(history, text):
    note(history, text, fresh=True)


ways = st.sampled_from([by_letters, by_inline_queries, by_words, by_taps_and_undos, at_once])


@given(ways)
def test_however_it_is_written_it_takes_two_writings(write):
    history = WritingHistory()
    write(history, PHRASE)
    assert after(history, "meet me at") == []
    write(history, PHRASE)
    assert after(history, "please Meet me at") in (["Quillmoor"], ["Quillmoor station"])
    assert after(history, "near qui", partial=True) == ["Quillmoor"]
    assert after(history, "meet me")[0].startswith("at Quillmoor")


def test_backspacing_and_retyping_is_one_writing():
    history = WritingHistory()
    by_letters(history, PHRASE)
    for end in [*range(len(PHRASE), 8, -1), *range(8, len(PHRASE) + 1)]:
        note(history, PHRASE[:end], partial=True, live=True)
    assert history.writings == ["meet me at Quillmoor "]


def test_a_tap_on_an_older_message_adds_to_its_own_text():
    history = WritingHistory()
    for text in ("meet me at Quillmoor", "something else", "meet me"):
        at_once(history, text)
    note(history, PHRASE, resumed=True)
    assert sorted(history.writings) == ["meet me ", f"{PHRASE} ", "something else "]


def test_a_long_text_counts_once_as_it_grows():
    history, text = WritingHistory(), "la " * (PAGE // 3 - 8) + PHRASE
    at_once(history, text)
    for _ in range(10):
        text += " la"
        note(history, text, resumed=True)
    assert after(history, "meet me at") == []


def test_the_oldest_writings_make_room():
    history = WritingHistory()
    for text in [PHRASE] * 2 + ["filler words " * 300] * 12:
        at_once(history, text)
    assert sum(map(len, history.writings)) <= MAX_CHARACTERS
    assert after(history, "meet me at") == []
