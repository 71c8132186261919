"""Fixtures for every test: the real 135M model, a real SQLite file, and no way out to other services."""

import os
import subprocess
import sys
from pathlib import Path

import hypothesis
import platformdirs
import pytest

from bot.core.app import open_app
from bot.core.blocking import open_blocking
from bot.core.config import Config
from bot.core.conversation import Conversation
from engine import Engine, Settings
from engine.machine import available_cores
from engine.models.language import LanguageModel

pytest_plugins = ["pytester", "tests.selection"]

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent
CACHE = platformdirs.user_cache_path("frostline-tests")
"""Outlives the run, so that models are converted once. No corpus is ever fetched into it."""


@pytest.fixture(scope="session", autouse=True)
def environment(tmp_path_factory):
    """Replace the developer's settings, for this process and those that tests start."""
    folder = tmp_path_factory.mktemp("session")
    (folder / "mirror").mkdir()
    (folder / "config.yaml").touch()
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("FROSTLINE_", "TELEGRAM_")) and name != "FROSTLINE_MODELS__THREADS":
                patch.delenv(name)
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # Or each of them compiles the source again.
        if workers := os.environ.get("PYTEST_XDIST_WORKER_COUNT"):
            patch.setenv("FROSTLINE_MODELS__THREADS", str(max(available_cores() // int(workers), 1)))
        patch.setenv("FROSTLINE_CONFIG", str(folder / "config.yaml"))
        patch.setenv("FROSTLINE_DATA_DIR", str(folder / "data"))
        patch.setenv("FROSTLINE_CACHE_DIR", str(CACHE))
        patch.setenv("FROSTLINE_CORPORA__MIRROR", str(folder / "mirror"))
        patch.setenv("FROSTLINE_MODELS__LANGUAGE", "HuggingFaceTB/SmolLM2-135M")
        patch.setenv("FROSTLINE_MODELS__WRITER", "HuggingFaceTB/SmolLM2-135M")
        patch.setenv("FROSTLINE_TELEGRAM__API_URL", "http://127.0.0.1:9")
        yield


@pytest.fixture(scope="session")
def engine(environment):
    """One engine for the whole run, so that models load once. Its styles folder is shared too."""
    return Engine(Config())


@pytest.fixture(scope="session")
def reading_engine(environment):
    """One with the default quick model, to which the intent classifier is fitted."""
    config = Config()
    models = config.models.model_copy(update={"language": Settings().models.language})
    engine = Engine(config.model_copy(update={"models": models}))
    engine.resources.get(LanguageModel)
    return engine


@pytest.fixture
def config(tmp_path, monkeypatch):
    """Settings with a data folder of this test's own. To change one, set its variable and call `Config()`."""
    monkeypatch.setenv("FROSTLINE_DATA_DIR", str(tmp_path / "data"))
    return Config()


@pytest.fixture
async def app(config, engine):
    async with open_app(config, engine=engine) as app:
        yield app


@pytest.fixture
def blocking_app(config, engine):
    with open_blocking(config, engine=engine) as app:
        yield app


@pytest.fixture
def chat(blocking_app):
    """A private chat: `chat.say("/poem snow")` and `chat.press("label")` return replies."""
    return Conversation(blocking_app, "tester")


@pytest.fixture
def frostline(config, tmp_path):
    """Run the real program in a scratch folder. Fails the test if the exit status is not `status`."""

    def run(*args, stdin="", status=0):
        done = subprocess.run(
            [sys.executable, "-m", "bot", *map(str, args)],
            input=stdin,
            capture_output=True,
            cwd=tmp_path,
            encoding=None if isinstance(stdin, bytes) else "utf-8",
            timeout=600,
        )
        assert done.returncode == status, done.stderr
        return done

    return run
