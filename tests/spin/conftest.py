import pytest

from bot.core.config import Config
from engine import Engine
from engine.spin.analysis import Analysis
from engine.spin.lexicon import Words


@pytest.fixture(scope="session")
def plain(environment):
    """An engine with no masked model, which makes every sure swap and so is easy to predict."""
    return Engine(Config(models={"masked": None}))


@pytest.fixture(scope="session")
def read(plain):
    return lambda text, **options: Analysis(text, plain.resources.get(Words), **options)
