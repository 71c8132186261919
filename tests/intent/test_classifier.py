import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.core.chat.intent import TEXT, wanted
from engine import Settings
from engine.intent.features import HEAD_WORDS, TAIL_WORDS, fingerprint, words_of
from engine.intent.probe import DATA, NO_MODEL
from engine.models.runtime.store import identity
from evaluation.intent import messages


@pytest.mark.parametrize("model", [identity(Settings().models.language), NO_MODEL])
def test_the_probe_was_fitted_to_this_model_and_these_features(model):
    with np.load(DATA / f"{model}.npz") as stored:
        about = json.loads(str(stored["about"]))
    assert (about["model"], about["features"]) == (model, fingerprint()), "Run evaluation.intent.fit."


def test_no_scoring_case_is_a_training_message():
    trained = {message.text.lower() for message in messages.messages()}
    cases = [
        json.loads(line) for file in messages.DATA.glob("*.jsonl") for line in file.read_bytes().splitlines()
    ]
    assert len(cases) > 200
    assert [case for case in cases if case["text"].lower() in trained] == []


@given(
    st.lists(st.sampled_from(["fix", " ", ":", "\n", '"', "é", "👋", "a b c " * 9, "x" * 2500])).map("".join)
)
def test_any_message_is_read_by_its_ends_alone(engine, message):
    assert len(words_of(message)) <= HEAD_WORDS + TAIL_WORDS
    intent = engine.intent(message, {"tldr": ["sum up", ""]})
    assert 0 <= intent.start <= intent.end <= len(message)
    assert sum(intent.odds.values()) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("form", ["Please fix the grammar:\n{}", "{}\n\ncan you proofread this?"])
def test_a_long_text_comes_through_whole(reading_engine, form):
    text = "The bus were late.\n\n" + "We waited in the rain for a long time. " * 300 + "Then it came."
    intent = reading_engine.intent(message := form.format(text))
    assert (wanted(intent, amendable=True), message[intent.start : intent.end]) == ("correct", text)
    assert wanted(reading_engine.intent(text), amendable=True) == TEXT
