import numpy as np
import pytest

from engine import Engine, File, InputError, Style
from engine.english.obscenity import is_obscene
from engine.models.language import LanguageModel
from engine.predict.neural import kv_cache
from engine.predict.neural.kv_cache import KvCache

every_method = pytest.mark.parametrize("method", ["backoff", "kneser-ney", "neural"])

SPANISH = """Por la mañana tomamos café en la cocina de mi abuela.
Mi abuela dice que el invierno será largo este año.
Después de comer vamos al mercado para comprar naranjas.
Los niños juegan en la plaza hasta que llega la noche.
"""
RUSSIAN = """Утром мы пьём чай на кухне у бабушки.
Бабушка говорит, что зима будет долгой.
После обеда мы идём на рынок за яблоками.
Дети играют во дворе до самого вечера.
"""


def words(prediction):
    return [suggestion.word for suggestion in prediction.words]


def train(engine, name, text):
    engine.train(name, [File(name="text.txt", data=text.encode())], owner=name)
    return Style(name, owner=name)


def changed(engine, **sections):
    """An engine with other settings."""
    updates = {
        name: getattr(engine.settings, name).model_copy(update=keys) for name, keys in sections.items()
    }
    return Engine(engine.settings.model_copy(update=updates))


@pytest.fixture
def tokens_run(engine, monkeypatch):
    """The tokens that pass through the model from here on."""
    engine.predict("ready")
    model, seen = engine.resources.get(LanguageModel), []
    run = model._decoder.run

    def watched(segments):
        seen.extend(state.token for segment in segments for state in segment)
        return run(segments)

    monkeypatch.setattr(model._decoder, "run", watched)
    return seen


@every_method
@pytest.mark.parametrize(
    "text", ["", " \n", "You", "zxq blorp", "雪 ❄️ \x00\x04", "7" * 999, "far " * 25_000], ids=len
)
def test_any_text_gets_distinct_words_best_first(engine, method, text):
    found = engine.predict(text, top=5, method=method).words
    probabilities = [suggestion.probability for suggestion in found]
    assert len({suggestion.word.lower() for suggestion in found}) == 5
    assert all(suggestion.word[0].isalpha() for suggestion in found)
    assert probabilities == sorted(probabilities, reverse=True)
    assert 0 < sum(probabilities) <= 1


@pytest.mark.parametrize(
    ("text", "partial", "expected"),
    [
        ("Once upon a", False, "time"),
        ("The capital of France is", False, "Paris"),
        ("I'm sorry, but I really", False, "don't"),
        ("I met Mrs. Quillabong today. Everybody likes Mrs.", False, "Quillabong"),
        ("That is simply unbel", True, "unbelievable"),
        ("We flew from Paris to lon", True, "London"),
        ("It’s true, I didn’", True, "didn’t"),
        ('She said, "Tha', True, "Thank"),
    ],
)
def test_words_are_whole_and_cased(engine, text, partial, expected):
    assert expected in words(engine.predict(text, partial=partial))


@pytest.mark.parametrize(("text", "partial"), [("We don’", True), ("It’s late, and I really", False)])
def test_a_curly_apostrophe_makes_no_second_word(engine, text, partial):
    assert words(engine.predict(text, top=20, partial=partial)).count("don’t") == 1


def test_a_near_certain_word_leaves_room_for_others(engine):
    assert len(engine.predict("Thank you so much, I can hardly beli", partial=True, top=6).words) == 6


def test_a_probability_is_the_models_own_for_the_whole_word(engine):
    model = engine.resources.get(LanguageModel)
    text = "They have lived in the United"
    (found,) = engine.predict(text, top=1, session="odds").words
    state = engine.resources.get(KvCache).take("odds").state
    assert found.word == "States"
    assert found.probability == pytest.approx(
        np.exp(model.score(state, [model.encode(" States")])[0].sum()), abs=0.1
    )


@every_method
def test_completions_start_with_what_was_typed(engine, method):
    found = words(engine.predict("We went to th", partial=True, top=4, method=method))
    assert len(found) == 4
    assert all(word.lower().startswith("th") for word in found)


@every_method
@pytest.mark.parametrize(
    ("name", "corpus", "text", "expected"),
    [("es", SPANISH, "Hoy vamos al", "mercado"), ("ru", RUSSIAN, "Я думаю, зима будет", "долгой")],
    ids=["es", "ru"],
)
def test_a_style_predicts_in_its_language(engine, method, name, corpus, text, expected):
    style = train(engine, name, corpus)
    assert expected in words(engine.predict(text, style=style, method=method))
    assert expected in words(
        engine.predict(f"{text} {expected[:2]}", style=style, partial=True, method=method)
    )
    assert words(engine.predict("", style=style, method=method))[0].lower() in corpus.lower()


@every_method
def test_obscenity_is_withheld_unless_allowed(engine, method):
    style = train(engine, "rude", "what a load of shit\n" * 20 + "what a load of old rope and string\n")
    found = words(engine.predict("what a load of", style=style, method=method, personal=["crap"]))
    assert len(found) == 3
    assert not any(map(is_obscene, found))
    frank = changed(engine, predict={"allow_obscenity": True})
    assert "shit" in words(frank.predict("what a load of", style=style, method=method))


def test_personal_words_take_the_first_places(engine):
    found = engine.predict("Once upon a", top=5, personal=["Tuesday", "mattress"])
    assert set(words(found)[:3]) == {"time", "Tuesday", "mattress"}
    assert sum(suggestion.probability for suggestion in found.words) <= 1


def test_without_a_model_the_ngrams_answer(engine):
    plain = changed(engine, models={"language": None})
    assert plain.predict("It was a") == engine.predict("It was a", method="kneser-ney")


def test_top_has_a_limit(engine):
    with pytest.raises(InputError, match="1 to 20"):
        engine.predict("so", top=21)


def test_a_session_is_not_read_twice_and_serves_nobody_else(engine, tokens_run):
    text = "Yesterday the kettle boiled over and I burnt my"
    (kettle,) = engine.resources.get(LanguageModel).encode(" kettle")[:1]
    tapped = words(engine.predict(text, session="ann"))[0]
    tokens_run.clear()
    engine.predict(f"{text} {tapped[0]}", partial=True, session="ann")
    assert not tokens_run
    resumed = engine.predict(f"{text} {tapped}", session="ann")
    engine.predict(text, session="ann")
    assert kettle not in tokens_run

    assert words(engine.predict(f"{text} {tapped}", session="bob"))[0] in words(resumed)
    assert kettle in tokens_run
    tokens_run.clear()
    engine.forget_session("ann")
    engine.predict(text, session="ann")
    assert kettle in tokens_run


def test_outlandish_words_cost_a_bounded_number_of_tokens(engine, tokens_run):
    letters = np.random.default_rng(0).choice(list("ᚠᚢᚦᚨᚱᚲᚷᚹ"), (50, 38))
    engine.predict(" ".join(map("".join, letters)) + " ᚠ", top=20, partial=True)
    assert len(tokens_run) < 400


def test_sessions_are_bounded_by_bytes(engine, monkeypatch):
    monkeypatch.setattr(kv_cache, "MAX_SESSION_BYTES", 2 << 20)
    engine = Engine(engine.settings)
    for user in range(12):
        engine.predict("See you at the", session=f"user {user}")
    kept = [engine.resources.get(KvCache).take(f"user {user}") for user in range(12)]
    assert kept[-1]
    assert not kept[0]
    assert sum(position.nbytes for position in kept if position) <= 2 << 20
