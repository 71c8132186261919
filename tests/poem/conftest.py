import pytest

from bot.core.blocking import open_blocking
from bot.core.config import Config
from bot.core.conversation import Conversation
from engine import Engine
from engine.poem import reading
from engine.poem.free import amending, verse
from tests.models.fake_chat import chat_server, completion


class Script:
    """A remote writer that says what a test tells it to, by the task that it is set. Checks are real.

    An answer is a text, a list of texts to give in turn, or a function of what was asked.
    """

    def __init__(self):
        self.answers, self.asked, self.engine = {}, [], None

    def __call__(self, body, _):
        told, asked = "".join(each["content"] for each in body["messages"]), body["messages"][-1]["content"]
        tasks = {
            "read": reading.PROMPT.instruction,
            "free": verse.INSTRUCTION,
            "edit": amending.PROMPT.instruction,
        }
        task = next((name for name, instruction in tasks.items() if instruction in told), "rhyme")
        self.asked.append((task, asked))
        answer = self.answers.get(task, "I would rather not.")
        if isinstance(answer, list):
            answer = answer[sum(each == task for each, _ in self.asked) % len(answer)]
        return completion(answer(asked) if callable(answer) else answer)


@pytest.fixture(scope="session")
def remote_script(environment):
    script = Script()
    with chat_server(script) as remote:
        script.engine = Engine(Config(models={"remote": remote, "language": None}))
        yield script


@pytest.fixture
def script(remote_script):
    remote_script.answers.clear()
    remote_script.asked.clear()
    return remote_script


@pytest.fixture
def scripted_chat(config, script):
    with open_blocking(config, engine=script.engine) as app:
        yield Conversation(app, "tester")
