import pytest

from engine import Style, UnavailableError
from engine.english.obscenity import is_obscene
from tests.predict.test_methods import changed, every_method, train, words


@every_method
def test_a_phrase_is_offered_only_when_asked_for_and_likely(engine, method):
    sure = "Thank you very much for"
    style = train(engine, "thanks", "Thank you very much for your help today.\n" * 9)
    assert engine.predict(sure, style=style, phrase=True, method=method).phrase.startswith("your help")
    assert engine.predict(sure, style=style, method=method).phrase == ""
    assert engine.predict("Yesterday the", phrase=True, method=method).phrase == ""


def test_a_phrase_starts_with_the_completed_word(engine):
    assert engine.predict("I'm looking forw", partial=True, phrase=True).phrase.startswith("forward to")


def test_a_learnt_phrase_is_offered_whole(engine):
    found = engine.predict("Meet me", phrase=True, endings=True, personal=["at Quillmoor station"])
    assert "at" in words(found)
    assert found.phrase == "at Quillmoor station"
    assert any(ending.startswith(found.phrase) for ending in found.endings)


@pytest.mark.parametrize("method", ["neural", "kneser-ney"])
def test_endings_finish_the_sentence_in_different_ways(engine, method):
    endings = engine.predict("It’s late. Do you want", endings=True, method=method).endings
    assert len(set(endings)) == 3
    assert all(ending[-1] in ".?!" and "'" not in ending and "\n" not in ending for ending in endings)


@pytest.mark.parametrize("method", ["neural", "kneser-ney"])
def test_endings_go_on_after_a_whole_word_and_complete_half_of_one(engine, method):
    for text, word in [
        ("I would like to", "to"),
        ("Thank you for the", "the"),
        ("We met in", "in"),
        ("Please ask Zorvath", "Zorvath"),
        ("I will see you tomorr", "tomorrow"),
    ]:
        endings = engine.predict(text, partial=True, endings=True, method=method).endings
        assert endings or method != "neural", text  # Counts may know no way to end it.
        assert {ending.split()[0].rstrip(".,!?") for ending in endings[:1]} <= {word}


@pytest.mark.parametrize("text", ["", "雪 ❄️ \x00", "Please give it to Mr", "What the fucking"])
def test_odd_texts_get_only_decent_whole_endings(engine, text):
    for ending in engine.predict(text, endings=True).endings:
        assert ending[0].isalpha()
        assert not is_obscene(ending)
        assert not ending.endswith(("Mr.", "Mrs."))


def test_replies_need_the_model(engine):
    with pytest.raises(UnavailableError, match=r"models\.language"):
        changed(engine, models={"language": None}).replies("How are you?")


def test_a_users_own_style_called_chat_keeps_its_name(engine):
    own = train(engine, "chat", "we love quinces\n" * 3)
    try:
        assert words(engine.predict("we love", style=own, method="kneser-ney"))[0] == "quinces"
        assert "quinces" not in words(engine.predict("we love", style=Style("chat", "other")))
        assert [style.kind for style in engine.styles("chat") if style.name == "chat"] == ["private"]
    finally:
        assert engine.delete_styles("chat") == ["chat"]
