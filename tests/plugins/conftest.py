import pytest

from bot.core.isolation.harness import open_bot


@pytest.fixture
def bot(config, engine):
    """A private chat with the built-in commands, which has a clock and can open groups."""
    with open_bot(config, engine) as chat:
        yield chat
