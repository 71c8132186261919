"""Which model serves as the writer and as the poet."""

import threading
from unittest.mock import patch

import pytest

from engine import Engine, Settings, UnavailableError
from engine.models.runtime.recipes import Recipe
from engine.models.runtime.store import identity
from engine.models.writer import choice, loading
from engine.models.writer.choice import DEFAULT_POET, DEFAULT_WRITER, GB, choose_poet, choose_writer
from tests.isolation.support import eventually

REMOTE = {"url": "http://127.0.0.1:9/v1", "model": "big"}


@pytest.fixture
def machine(tmp_path, monkeypatch):
    def make(memory=8, disk=20, has_poet=False, **models):
        monkeypatch.setattr(choice, "available_memory", lambda: memory * GB)
        monkeypatch.setattr(choice, "_free", lambda _: disk * GB)
        if has_poet:
            (tmp_path / "models" / f"{identity(DEFAULT_POET)}-tree-2-lora").mkdir(parents=True)
        return Engine(Settings(cache_dir=tmp_path, models=models)).resources

    return make


@pytest.mark.parametrize(
    ("given", "writer", "recipe", "poet", "reason"),
    [
        ({}, DEFAULT_WRITER, Recipe.LAYERED, DEFAULT_POET, "there is room"),
        (
            {"memory": 5},
            DEFAULT_WRITER,
            Recipe.LAYERED_4_BITS,
            DEFAULT_POET,
            "7.5 GB of memory, and there is 5.0",
        ),
        ({"disk": 2, "has_poet": True}, DEFAULT_POET, Recipe.ADAPTABLE, DEFAULT_POET, "free in `cache_dir`"),
        ({"memory": 4}, None, None, None, "5 GB of memory, and there is 4.0"),
        ({"disk": 2}, None, None, None, "free in `cache_dir`, and there is 2.0"),
        ({"language": "none"}, None, None, None, "`models.language` is none"),
        ({"writer": "none"}, None, None, None, "`models.writer` is none"),
        ({"poet": "none"}, DEFAULT_WRITER, Recipe.LAYERED, None, "there is room"),
        ({"writer": "some/model", "memory": 1}, "some/model", Recipe.LAYERED, "some/model", "names it"),
        ({"writer": DEFAULT_POET}, DEFAULT_POET, Recipe.ADAPTABLE, DEFAULT_POET, "names it"),
        ({"remote": REMOTE}, "big at 127.0.0.1", None, "big at 127.0.0.1", "names it"),
        ({"remote": REMOTE, "poet": "some/model"}, "big at 127.0.0.1", None, "some/model", "names it"),
    ],
)
def test_the_choice_gives_its_reason(machine, given, writer, recipe, poet, reason):
    resources = machine(**given)
    chosen = choose_writer(resources)
    assert (chosen.name, chosen.recipe, choose_poet(resources).name) == (writer, recipe, poet)
    assert reason in chosen.describe("writer")


def test_auto_does_without_a_writer_that_cannot_be_had_but_a_named_one_is_an_error(machine):
    with patch("engine.models.runtime.download.download", side_effect=UnavailableError("no hub")) as download:
        resources = machine()
        assert loading.get_writer(resources) is loading.get_writer(resources) is None
        assert download.call_count == 1
        assert "no hub" in choose_writer(resources).reason
        with pytest.raises(UnavailableError, match="no hub"):
            loading.get_writer(machine(writer="some/model"))


@pytest.mark.parametrize(("has_poet", "meanwhile"), [(False, None), (True, DEFAULT_POET)])
def test_a_server_answers_with_what_it_has_until_the_writer_is_fetched(
    machine, monkeypatch, caplog, has_poet, meanwhile
):
    resources, downloaded = machine(has_poet=has_poet), threading.Event()
    monkeypatch.setattr(loading, "_fetch", lambda *_: downloaded.wait())
    with caplog.at_level("INFO"), loading.fetching_writer(resources):
        assert f"The writer is {DEFAULT_WRITER}" in caplog.text
        assert choose_writer(resources).name == meanwhile
        assert "still being downloaded" in choose_writer(resources).reason
        downloaded.set()
        eventually(lambda: choose_writer(resources).name == DEFAULT_WRITER)


def test_a_model_that_is_both_writer_and_poet_is_loaded_once(engine):
    assert loading.get_writer(engine.resources) is loading.get_poet(engine.resources) is not None


def test_a_server_tries_a_failed_download_again_by_itself(machine, monkeypatch):
    resources = machine()
    monkeypatch.setattr(loading, "RETRY_SECONDS", 0)
    with (
        patch("engine.models.language.fetch", side_effect=[UnavailableError("no hub"), None]) as fetch,
        loading.fetching_writer(resources),
    ):
        eventually(lambda: choose_writer(resources).name == DEFAULT_WRITER)
    assert fetch.call_count == 2
