"""The pytest plugin for plugin authors. Every project loads it, so it imports the bot only on use."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from bot.core.isolation.harness import PluginChat
    from engine import Engine


@pytest.fixture(scope="session")
def frostline_engine(tmp_path_factory: pytest.TempPathFactory) -> "Engine":
    """The engine that plugins under test share. It has the usual cache of models, and no trained style."""
    from bot.core.config import Config
    from engine import Engine

    return Engine(Config().model_copy(update={"data_dir": tmp_path_factory.mktemp("frostline")}))


@pytest.fixture
def plugin_chat(
    frostline_engine: "Engine", tmp_path_factory: pytest.TempPathFactory
) -> Iterator[Callable[..., "PluginChat"]]:
    """`plugin_chat(path, **settings)` opens a chat with a new bot that has that file or package."""
    from bot.core.isolation.harness import open_chat

    def start(path: str | Path, /, **settings: Any) -> "PluginChat":
        folder = tmp_path_factory.mktemp("frostline")
        return stack.enter_context(open_chat(Path(path), settings, folder, frostline_engine))

    with ExitStack() as stack:
        yield start
