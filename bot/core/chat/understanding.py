"""From a plain message, and the answer before it, to a request. Where there is none, to a reply."""

import asyncio
import re
from dataclasses import dataclass
from functools import cache, cached_property

from pydantic import JsonValue

from bot.contract.reply import Reply
from bot.contract.request import Request
from bot.core.chat import names, offers
from bot.core.chat.answer import NO_COMMAND, Answer
from bot.core.chat.intent import (
    AGAIN,
    AMEND,
    CHANGE,
    CLOSE_MEANING,
    MODES,
    OTHER,
    SMALL_TALK,
    SURE,
    TEXT,
    UNDO,
    amending,
    nearest,
    wanted,
)
from bot.core.chat.names import Task, apply
from bot.core.chat.syntax import excerpt, parse
from bot.core.registry import BUILT_IN_PREFIX
from bot.core.services import Services
from bot.plugins import paste
from engine import Abilities, Intent

MAX_READING = 2
"""Messages that are read at once. More would only hold threads while they wait for the model."""
MAX_AMENDMENT = 300
"""A longer reply is a text of its own, unless it is clearly an amendment."""
MIN_REQUEST_WORDS = 3
"""Fewer, such as "hello", may be the next words of a sentence even though they would do as a request."""
MAX_CONTINUATION_WORDS = 40
MAX_NAMING_WORDS = 6
"""A longer amendment may say more than the mode or language that it names, so the writer reads it too."""
PLAUSIBLE = 0.1
"""A reading that is this likely gets a button."""

CANNOT = "This bot is not set up for that. /help lists what it can do."
NOTHING_TO_CHANGE = "There is no answer here that I can change. Reply to one, or send me a text."

_QUANTITY = re.compile(r"\d|\b(?:one|two|three|half) (?:word|line|sentence|paragraph|the)", re.IGNORECASE)
"""No mode stands for a limit such as "under 100 words"."""


@dataclass(frozen=True, slots=True)
class Setting:
    """Where a message stands."""

    user: str
    last: Answer | None = None
    """The answer or message that it replies to, or else the latest."""
    before: Answer | None = None
    """The one that `last` was made from."""
    replies: bool = False
    private: bool = True
    overheard: bool = False
    """It may be meant for others in a group, so only a request is answered."""
    forwarded: bool = False


@dataclass(frozen=True, slots=True)
class Meaning:
    request: Request
    reply: Reply | None = None
    """If set, it is shown, and the request is not run. The reply's buttons go on from the request."""
    answer: Answer | None = None
    """With `reply`: what the next message will speak of."""
    goes_on: bool = False
    """Whether it was made from `Setting.last`, and so may have its file and its secrets."""


class Understanding:
    def __init__(self, services: Services) -> None:
        self._services, self._room = services, asyncio.Semaphore(MAX_READING)

    async def of(self, message: Request, setting: Setting) -> Meaning | None:
        """None for what was overheard and asks nothing."""
        async with self._room:
            return await asyncio.to_thread(_Reading(self._services, message, setting).meaning)

    def may_leave(self, base: Request) -> bool:
        """Whether a new subject ends this follow-up: it waits for a sentence's next words, or a setting."""
        registry = self._services.registry
        spec = registry.spec(base.command)
        return bool(base.text or (spec and spec.category == "settings" and spec.plugin in registry.built_in))

    async def is_new_subject(self, text: str) -> bool:
        """Whether it is a text or a request of its own, and not the few words that a follow-up waits for."""
        words = len(text.split(maxsplit=MAX_CONTINUATION_WORDS))
        if words > MAX_CONTINUATION_WORDS or re.search(r"\S\s*\n\s*\S|[.!?]\s+[A-Z][^.!?]*[.!?]", text):
            return True
        if words < MIN_REQUEST_WORDS:
            return False
        async with self._room:
            intent = await asyncio.to_thread(self._services.engine.intent, text)
        want = wanted(intent, amendable=False)
        return want in ("poem", "privacy") or (want not in (TEXT, OTHER, *SMALL_TALK) and intent.has_text)


class _Reading:
    """One message's. It blocks."""

    def __init__(self, services: Services, message: Request, setting: Setting) -> None:
        self._services, self._registry = services, services.registry
        self._message, self._setting, self._last = message, setting, setting.last

    def meaning(self) -> Meaning | None:
        message, setting = self._message, self._setting
        if setting.forwarded or not message.text.strip() or offers.is_links(message.text):
            return None if setting.overheard else self._offer([])
        want = wanted(self._intent, self._is_amendable)
        if want in (TEXT, OTHER) and setting.replies and self._is_amendable and self._may_amend():
            want = AMEND
        if want == AMEND:
            return self._amendment()
        if setting.overheard and (want in (TEXT, OTHER, *SMALL_TALK) or self._intent.has_text):
            return None
        if want == TEXT or (message.file and want in (OTHER, *SMALL_TALK)):
            return self._unasked()
        if want in (OTHER, *SMALL_TALK):
            return self._small_talk(want)
        return self._again_or_undo(want) if want in (AGAIN, UNDO) else self._order(want)

    @cached_property
    def _intent(self) -> Intent:
        phrases = {spec.name: list(spec.phrases) for spec in self._registry.specs() if spec.phrases}
        return self._services.engine.intent(self._message.text, phrases)

    @cached_property
    def _abilities(self) -> Abilities:
        return self._services.engine.abilities()

    @property
    def _is_amendable(self) -> bool:
        return bool(self._last and self._last.amend and not self._message.file)

    def _may_amend(self) -> bool:
        """A reply to an answer needs less proof, and in private almost none."""
        if self._setting.overheard:
            return amending(self._intent) >= 1 - SURE
        return len(self._message.text) <= MAX_AMENDMENT

    def _amendment(self) -> Meaning:
        request = self._last.to_amend() if self._last else None
        assert request
        label = self._intent.label if self._intent.odds[self._intent.label] >= SURE else CHANGE
        if label in (AGAIN, UNDO):
            return self._again_or_undo(label)
        task = self._task(label, "") if label in (*MODES, "translate") else None
        options = task.options if task and task.command == request.command else {}
        request = request.model_copy(update={"options": request.options | options})
        if label == "translate" and task and task.options and not options:
            return self._order(label)
        words = self._message.text
        is_said = "instruction" in options or (options and len(words.split()) <= MAX_NAMING_WORDS)
        return Meaning(request if is_said else request.instructed(words), goes_on=True)

    def _again_or_undo(self, label: str) -> Meaning:
        if label == AGAIN and self._last and (request := self._last.again()):
            return Meaning(request, goes_on=True)
        if label == UNDO and (before := self._setting.before) and before.text:
            reply = Reply(before.text, marks=before.marks, amend=before.amend, note="The earlier version.")
            return Meaning(before.request, reply, before, goes_on=True)
        return self._say(NOTHING_TO_CHANGE)

    def _order(self, want: str) -> Meaning:
        if want == CHANGE and not (self._intent.has_text or self._message.file or self._last):
            return self._unasked() if self._intent.odds[TEXT] > PLAUSIBLE else self._say(NOTHING_TO_CHANGE)
        request, goes_on = self._request(want)
        return Meaning(request, goes_on=goes_on) if request else self._say(CANNOT)

    def _request(self, want: str) -> tuple[Request | None, bool]:
        """The request, if this machine can do it, and whether it speaks of the last answer."""
        message, intent = self._message, self._intent
        subject = (
            message if want in ("poem", "/daily", "/timezone") else excerpt(message, intent.start, intent.end)
        )
        task = self._task(want, subject.text)
        if not (task and (spec := names.spec_of(task, self._registry, self._abilities))):
            return None, False
        if spec.text == "none":
            return apply(task, Request(command=NO_COMMAND)), False
        if subject.text or subject.file or not (self._last and spec.works_on_text):
            return apply(task, parse(spec, subject.text, subject.marks, subject.file)), False
        return apply(task, self._last.subject), True

    def _task(self, want: str, text: str) -> Task | None:
        if want == "shorter" and _QUANTITY.search(self._intent.request):
            return Task("spin", {"mode": want, "instruction": self._intent.request}, needs_writer=True)
        if want in MODES:
            return names.resolve(names.BY_MODE[want], None, text, self._abilities.writer)
        if want == CHANGE:
            return Task("spin", {"instruction": self._intent.request}, needs_writer=True)
        if want == "translate":
            to: dict[str, JsonValue] = {"to": name} if (name := _language_in(self._intent.request)) else {}
            return Task("translate", to)
        if want == "segment":
            return names.SPACE if names.lacks_spaces(text) else names.TASKS["punctuate"]
        if want == "reply":
            return names.REPLY if self._services.config.models.language else None
        return Task(want.removeprefix("/")) if want == "poem" or want.startswith("/") else None

    def _small_talk(self, want: str) -> Meaning:
        if want == OTHER:
            return self._offer(self._guesses(), offers.NO_CHAT)
        if want == "thanks":
            is_a_text = not self._last and len(self._message.text.split()) > MIN_REQUEST_WORDS
            return self._offer([]) if is_a_text else self._say("Any time.")
        return Meaning(Request(command=names.START if want == "hello" else want))

    def _unasked(self) -> Meaning:
        """The user's standing choice for a pasted text, or else an offer."""
        message, setting = self._message, self._setting
        name = self._services.users.value(setting.user, f"{BUILT_IN_PREFIX}paste", paste.KEY, "")
        is_pasted = setting.private and self._intent.label == TEXT and not message.file
        task = names.resolve(str(name), self._registry, message.text, self._abilities.writer)
        if is_pasted and task and names.spec_of(task, self._registry, self._abilities):
            return Meaning(apply(task, message))
        return self._offer(self._guesses())

    def _guesses(self) -> list[offers.Guess]:
        """What the message may ask after all, the likeliest first."""
        intent = self._intent
        guesses: list[tuple[float, str, Request | None]] = []
        if self._last and (base := self._last.to_amend()) and not (intent.has_text or self._message.file):
            guesses.append((amending(intent), offers.AMEND, base.instructed(self._message.text)))
        elif intent.has_text or self._last:
            guesses += [
                (intent.odds[want], label, self._request(want)[0]) for want, label in offers.LABELS.items()
            ]
        guesses.append((intent.odds["poem"], offers.POEM, self._request("poem")[0]))
        name, likeness = nearest(intent)
        if likeness >= CLOSE_MEANING:
            guesses.append(
                (intent.odds[OTHER], offers.label_of(self._registry[name[1:]].spec), self._request(name)[0])
            )
        guesses.sort(key=lambda guess: -guess[0])
        return [
            (label, request)
            for odds, label, request in guesses
            if request and not request.file and odds >= PLAUSIBLE
        ]

    def _offer(self, guesses: list[offers.Guess], preface: str = "") -> Meaning:
        message, can_reply = self._message, bool(self._services.config.models.language)
        reply = offers.offer(
            message, self._registry, self._abilities, guesses, self._setting.forwarded, can_reply
        )
        reply.text = f"{preface}\n\n{reply.text}".strip()
        if preface or any(label == offers.AMEND for label, _ in guesses):
            return Meaning(message, reply, self._last, goes_on=not message.file)
        return Meaning(message, reply, Answer.of_message(message))

    def _say(self, text: str) -> Meaning:
        return Meaning(self._message, Reply(text))


def _language_in(words: str) -> str:
    """The language that a request asks for, and not the one that it is from."""
    named = [found[1] for found in _languages().finditer(words)]
    return (
        named[-1].title()
        if named
        else "".join(re.findall(r"(?i)\b(?:in|into|to|en|auf) (\w{5,})\W*$", words))
    )


@cache
def _languages() -> re.Pattern[str]:
    from babel import Locale

    known = [name for code, name in Locale("en").languages.items() if len(code) == 2 or len(name) > 5]
    longest_first = sorted(map(re.escape, known), key=len, reverse=True)
    return re.compile(rf"(?<!from )\b({'|'.join(longest_first)})\b", re.IGNORECASE)
