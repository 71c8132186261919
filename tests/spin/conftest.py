import pytest

from bot.core.config import Config
from engine import Engine
from engine.spin.lexicon import Words
from engine.spin.reading import Reading


@pytest.fixture(scope="session")
def plain(environment):
    """An engine with no masked model, which makes every sure swap and so is easy to predict."""
    return Engine(Config(models={"masked": None}))


@pytest.fixture(scope="session")
def read(plain):
    return lambda text, **options: Reading(text, plain.resources.get(Words), **options)
