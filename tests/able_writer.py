"""A remote writer that knows a few answers by heart, for what the 135M model cannot do.

The client, the checks and the judge are real. Only the quality gate tests a model's own skill.
"""

from contextlib import contextmanager

from bot.fronts.cli.doctor import MISTAKEN
from engine.spin.rewrite.prompts import CLOSING, OPENING
from tests.models.fake_chat import chat_server, completion

ANSWERS = {
    (MISTAKEN, "Correct"): "Yesterday she went to the market and bought two apples.",
    ("hey cant make it tmrw", "Correct"): "Hey, can't make it tomorrow.",
    ("Hey, can't make it tomorrow.", "formal"): "Hello, I cannot make it tomorrow.",
    ("Wir treffen uns morgen am Bahnhof.", "English"): "We are meeting at the station tomorrow.",
    ("Thank you for the flowers.", "French"): "Merci pour les fleurs.",
}
"""By a text and a word of what is asked. Any other text is copied."""


def _answer(body, _):
    text, _, ask = body["messages"][-1]["content"].removeprefix(OPENING).partition(f"\n{CLOSING}\n")
    known = (new for (old, word), new in ANSWERS.items() if old == text and word in ask)
    return completion(f"{OPENING}{next(known, text)}\n{CLOSING}")


@contextmanager
def able_writer(monkeypatch):
    """Within the block, a new `Config` or process has this writer."""
    with chat_server(_answer) as remote, monkeypatch.context() as patch:
        for name, value in remote.items():
            patch.setenv(f"FROSTLINE_MODELS__REMOTE__{name.upper()}", value)
        yield
