import pytest

from bot.core.blocking import open_blocking
from bot.core.config import Config
from bot.core.conversation import Conversation
from engine import Engine
from engine.spin.analysis import Analysis
from engine.spin.lexicon import Words
from engine.spin.rewrite.prompts import CLOSING, OPENING
from tests.models.fake_chat import chat_server, completion


def engine_without(*models):
    config = Config()
    return Engine(
        config.model_copy(update={"models": config.models.model_copy(update=dict.fromkeys(models))})
    )


@pytest.fixture(scope="session")
def plain(environment):
    """An engine with no writer and no masked model, which makes every sure swap and so is easy to predict."""
    return engine_without("masked", "writer")


@pytest.fixture(scope="session")
def read(plain):
    return lambda text, **options: Analysis(text, plain.resources.get(Words), **options)


class Script:
    """A remote writer that says what a test tells it to, or else copies. Checks and judge are real.

    An answer may be a function of what was asked.
    """

    def __init__(self):
        self.answers, self.asked, self.asks, self.engine = {}, [], [], None

    def __call__(self, body, _):
        text, _, ask = body["messages"][-1]["content"].removeprefix(OPENING).partition(f"\n{CLOSING}\n")
        self.asked.append(text)
        self.asks.append(ask)
        answer = self.answers.get(text, text)
        answer = answer(ask) if callable(answer) else answer
        return completion(f"{OPENING}{answer}\n{CLOSING}") if isinstance(answer, str) else answer

    def spin(self, old, new, **options):
        """What becomes of a sentence when the writer insists on one rewrite."""
        self.answers[old] = new
        return self.engine.spin(old, **options).text


@pytest.fixture(scope="session")
def script(environment):
    script = Script()
    with chat_server(script) as remote:
        script.engine = Engine(Config(models={"remote": remote, "masked": None}))
        yield script


@pytest.fixture
def scripted_chat(config, script):
    with open_blocking(config, engine=script.engine) as app:
        yield Conversation(app, "tester")
