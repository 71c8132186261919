import pytest

from tests.isolation.support import saying, write_plugin


@pytest.fixture
def bot(plugin_chat, tmp_path):
    """A private chat with the built-in commands, which has a clock and can open groups."""
    return plugin_chat(write_plugin(tmp_path / "nothing.py", saying("nothing", "")))


@pytest.fixture(scope="session")
def frostline_engine(engine):
    return engine
