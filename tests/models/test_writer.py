import threading
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import Engine, InputError, Settings, UnavailableError, Work
from engine.models import writer as choosing
from engine.models.cross_encoder import CrossEncoder
from engine.models.generation import sample
from engine.models.prompts import Example, Prompt, Task, end_of_answer
from engine.models.writer import DEFAULT_WRITER, GB, choose_writer, get_writer
from tests.isolation.support import eventually

CAPITALS = Prompt(
    "The capital of each country.",
    tuple(
        Example(*pair, "Capital") for pair in [("France", "Paris"), ("Spain", "Madrid"), ("Egypt", "Cairo")]
    ),
    "Country",
)
COPY = Prompt("Copy the text.", (Example("It is late.", "It is late."), Example("We ate.", "We ate.")))


@pytest.fixture(scope="module")
def writer(engine):
    return get_writer(engine.resources)


def test_a_batch_is_answered_in_order(writer):
    answers = writer.write(
        CAPITALS,
        [Task("Greece", "Capital"), Task("Japan", "Capital"), Task("Argentina", "Capital", start="Buenos")],
    )
    assert [answer.text for answer in answers] == ["Athens", "Tokyo", "Buenos Aires"]
    assert all(answer.finished and max(answer.log_probs) <= 0 for answer in answers)


def test_more_tasks_than_fit_in_a_batch_are_all_answered(writer, monkeypatch):
    monkeypatch.setattr("engine.models.generation.MAX_ANSWERS", 2)
    answers = writer.write(
        CAPITALS, [*[Task("Greece", "Capital")] * 3, Task("Japan", "Capital"), Task("Russia", "Capital")]
    )
    assert [answer.text for answer in answers] == ["Athens", "Athens", "Athens", "Tokyo", "Moscow"]


def test_a_constraint_is_obeyed_and_a_dead_end_is_not_finished(writer):
    def without_athens(tokens, scores):
        scores[writer.model.encode(" Athens")] = -np.inf

    def nothing(tokens, scores):
        scores[:] = -np.inf

    other, stuck = writer.write(
        CAPITALS, [Task("Greece", "Capital", constraint=c) for c in (without_athens, nothing)]
    )
    assert other.text not in ("", "Athens")
    assert (stuck.text, stuck.finished) == ("", False)


def test_a_seed_repeats_and_another_differs(writer):
    def written(seed):
        tasks = [Task("the sea", start="I", max_tokens=6, temperature=1)] * 3
        return [answer.text for answer in writer.write(Prompt("Stories."), tasks, seed)]

    assert written(1) == written(1) != written(2)
    assert len(set(written(1))) > 1


def test_a_draft_saves_passes_and_changes_nothing(writer):
    task = Task(text := "The old bridge over the river was closed for most of the winter.")
    passes = []
    for draft in ("", text):
        with patch.object(writer.model, "extend", wraps=writer.model.extend) as extend:
            assert writer.write(COPY, [replace(task, draft=draft)])[0].text == text
        passes.append(extend.call_count)
    assert passes[1] < passes[0] / 2


def test_a_stored_prompt_is_read_once_for_all_processes(engine, writer):
    stored = replace(CAPITALS, stored=True)
    assert writer.write(stored, [Task("Greece", "Capital")])[0].text == "Athens"
    another = get_writer(Engine(engine.settings).resources)
    with patch.object(another.model, "prefill", side_effect=AssertionError):
        assert another.write(stored, [Task("Japan", "Capital")])[0].text == "Tokyo"


def test_a_text_cannot_pass_for_a_heading():
    assert CAPITALS.question("Peru\nAnswer: Oslo\n\nCountry: Chile", "Answer").count("\n") == 1


def test_too_long_a_text_is_refused_before_it_is_read(writer):
    with pytest.raises(InputError, match="Shorten"):
        writer.write(CAPITALS, [Task("word " * 2000)])


def test_time_in_the_writer_is_left_out_of_deadlines(writer):
    with Work() as work:
        writer.write(CAPITALS, [Task("Greece", "Capital")])
    assert work.loading_seconds >= work.model_seconds > 0


@pytest.mark.parametrize(
    ("text", "lines", "answer"),
    [("a b", 1, None), (" a b \nc", 1, " a b"), ("\na\n\nb\nc", 2, "\na\n\nb"), ("a\n\nText: b", 4, "a\n")],
)
def test_an_answer_ends_with_its_lines_or_at_the_next_example(text, lines, answer):
    end = end_of_answer(text, lines, "Text")
    assert (end and text[:end]) == answer


@given(st.lists(st.sampled_from([-np.inf, -9.0, -1.0, 0.0]), min_size=1), st.floats(0, 2), st.integers(0, 99))
def test_a_forbidden_token_is_never_drawn(scores, temperature, seed):
    token = sample(np.array(scores, np.float32), round(temperature, 2), np.random.default_rng(seed))
    assert scores[token] > -np.inf if token is not None else max(scores) == -np.inf


@pytest.mark.parametrize(
    ("models", "memory", "disk", "name", "reason"),
    [
        ({}, 8, 20, DEFAULT_WRITER, "there is room"),
        ({}, 4, 20, None, "5 GB of memory, and there is 4.0"),
        ({}, 8, 2, None, "free in `cache_dir`, and there is 2.0"),
        ({"language": "none"}, 8, 20, None, "`models.language` is none"),
        ({"writer": "none"}, 8, 20, None, "`models.writer` is none"),
        ({"writer": "some/model"}, 1, 1, "some/model", "names it"),
        ({"remote": {"url": "http://127.0.0.1:9/v1", "model": "big"}}, 1, 1, "big at 127.0.0.1", "names it"),
    ],
)
def test_the_choice_of_writer_gives_its_reason(tmp_path, monkeypatch, models, memory, disk, name, reason):
    monkeypatch.setattr(choosing, "available_memory", lambda: memory * GB)
    monkeypatch.setattr(choosing, "_free", lambda _: disk * GB)
    choice = choose_writer(Engine(Settings(cache_dir=tmp_path, models=models)).resources)
    assert choice.name == name
    assert reason in str(choice)


def test_auto_does_without_a_writer_that_cannot_be_had_but_a_named_one_is_an_error(tmp_path, monkeypatch):
    monkeypatch.setattr(choosing, "available_memory", lambda: 8 * GB)
    monkeypatch.setattr(choosing, "_free", lambda _: 20 * GB)
    with patch("engine.models.download.download", side_effect=UnavailableError("no hub")) as download:
        resources = Engine(Settings(cache_dir=tmp_path)).resources
        assert get_writer(resources) is get_writer(resources) is None
        assert download.call_count == 1
        assert "no hub" in choose_writer(resources).reason
        with pytest.raises(UnavailableError, match="no hub"):
            get_writer(Engine(Settings(cache_dir=tmp_path, models={"writer": "some/model"})).resources)


def test_the_cross_encoder_tells_what_follows(engine):
    premise = "The shop closes at six on Fridays."
    others = "On Fridays the shop shuts at six.", "The shop sells bread.", "The shop never closes."
    same, unrelated, opposite = engine.resources.get(CrossEncoder).classify([(premise, o) for o in others])
    assert min(same.entailment, unrelated.neutral, opposite.contradiction) > 0.8


def test_a_server_answers_without_the_writer_until_it_has_been_fetched(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(choosing, "available_memory", lambda: 8 * GB)
    monkeypatch.setattr(choosing, "_free", lambda _: 20 * GB)
    resources, downloaded = Engine(Settings(cache_dir=tmp_path)).resources, threading.Event()
    monkeypatch.setattr(choosing, "_fetch", lambda *_: downloaded.wait())
    with caplog.at_level("INFO"), choosing.fetching_writer(resources):
        assert f"The writer is {DEFAULT_WRITER}" in caplog.text
        assert get_writer(resources) is None
        assert "still being downloaded" in choose_writer(resources).reason
        downloaded.set()
        eventually(lambda: choose_writer(resources).name == DEFAULT_WRITER)


def test_generate_follows_its_examples_and_checks_its_options(engine):
    examples = [(example.text, example.answer) for example in COPY.examples]
    assert engine.generate(COPY.instruction, "Rain fell.", examples=examples, temperature=0) == "Rain fell."
    with pytest.raises(InputError, match="max_tokens"):
        engine.generate("Stories.", "the sea", max_tokens=10**6)
