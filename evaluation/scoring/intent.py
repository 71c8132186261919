"""Whether a chat's plain messages are read as they were meant."""

from collections.abc import Iterator
from statistics import mean

from bot.core.chat.intent import AGAIN, AMEND, CHANGE, OTHER, SMALL_TALK, TEXT, UNDO, wanted
from engine.models.language import LanguageModel
from evaluation.scoring.suite import Figure, Json, Subject

CHAT = "chat"
AS_IN_CASES = {CHANGE: "standard", AGAIN: AMEND, UNDO: AMEND} | dict.fromkeys((OTHER, *SMALL_TALK), CHAT)


def intent(subject: Subject) -> Iterator[Figure]:
    """A case has its `text`, the command that gave the `last` answer, and what it should `want`."""
    right = [_reading(subject, case) == case["want"] for case in subject.cases("intent")]
    yield Figure("intent.right", mean(right), floor=80)


def plain(subject: Subject) -> Iterator[Figure]:
    """Texts that ask nothing of the bot. One that is taken for small talk is not acted on, but is missed."""
    readings = [_reading(subject, case) for case in subject.cases("plain")]
    yield Figure("plain.taken_for_orders", mean(reading not in (TEXT, CHAT) for reading in readings))
    yield Figure("plain.offered", mean(reading == TEXT for reading in readings), floor=85)


def _reading(subject: Subject, case: Json) -> str:
    engine = subject.app.app.engine
    if engine.settings.models.language:
        engine.resources.get(LanguageModel)  # Reading a message never fetches it.
    want = wanted(engine.intent(case["text"]), amendable=bool(case["last"]))
    return AS_IN_CASES.get(want, want)
