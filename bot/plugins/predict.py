"""What to write next, and learning the user's own phrases if they ask."""

import re
import threading
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial as bind
from typing import Annotated, Any, cast
from weakref import WeakValueDictionary

from bot.plugin import Action, Button, Context, Field, InputError, Reply, command
from engine import MAX_TOP, FrostlineError, PersonalDraft, Prediction, PredictMethod, Suggestion

HABITS = "habits"
"""The storage key of the text being written. It is present exactly while learning is on."""
HABITS_VERSION = 2
ARCHIVE = "writings"
"""The storage key of the earlier texts."""
MAX_SHOWN = 3500
"""How much of a long text a chat shows, so that it stays one message."""
ROW = 3
GO_ON = {"partial": False, "resume": True, "reply": None, "done": False, "added": 0}
AFRESH: dict[str, Any] = {"partial": None, "resume": False, "added": 0}
"""What history keeps of a tap."""

_FINISHED = re.compile(r"""[.!?…]["'”’)]*\s*\Z""")
_locks: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
_making_lock = threading.Lock()


class Learning(Reply):
    on: bool


class Suggestions(Reply):
    words: list[Suggestion] = Field(default_factory=list)
    phrase: str = ""
    """Two or more next words, if `phrase` asked for them and they are likely enough."""
    endings: list[str] = Field(default_factory=list)
    """Ways to finish the sentence. Like a word or phrase, each takes the place of a half-typed word."""
    replies: list[str] = Field(default_factory=list)
    learning: bool = False
    """Whether /learn is on, and so keeps this text."""


@command(
    examples={
        "Thank you so": re.compile(r"\bmuch\b"),
        "style=news The mayor said": re.compile(r"\b(?:the|he|that)\b"),
        "partial=true See you tomo": re.compile(r"\btomorrow\b"),
    },
    prompt="Send the first few words, and I will suggest the next.",
    help_options=["top", "style"],
    inline=True,
)
def predict(
    ctx: Context,
    text: str,
    style: Annotated[str | None, Field(description="Whose words to follow; see /style.")] = None,
    top: Annotated[int, Field(ge=1, le=MAX_TOP, description="How many words to suggest.")] = 3,
    partial: Annotated[
        bool | None, Field(description="Complete or correct the last word. A chat decides by itself.")
    ] = None,
    phrase: Annotated[bool, Field(description="Also suggest several words, when they are likely.")] = False,
    endings: Annotated[
        bool | None, Field(description="Also suggest ways to finish the sentence. A chat does.")
    ] = None,
    reply: Annotated[
        bool | None, Field(description="The text is someone's message: suggest replies.")
    ] = None,
    method: Annotated[PredictMethod | None, Field(description="How to predict.")] = None,
    resume: Annotated[
        bool, Field(description="This goes on from an earlier text; /learn counts it once.")
    ] = False,
    added: Annotated[
        int, Field(ge=0, description="How many characters Undo takes back. Buttons set it.")
    ] = 0,
    done: Annotated[bool, Field(description="Give the text back, ready to copy or send.")] = False,
) -> Suggestions:
    """Suggest the next word, or how to finish the sentence.

    In a chat, tap a word or an ending to add it, or send other words to go on with those. Done gives the
    text ready to copy or send. Sent in reply to someone's message, it suggests three replies.
    """
    if done:
        return _done(text)
    if reply or (reply is None and not resume and _is_someones_message(ctx, text)):
        return _replies(ctx, text, style)
    conversing = ctx.chat or ctx.inline
    # Only the typist sees an inline list, whichever chat it is in.
    chosen = replace(ctx.style(style), owner=ctx.user) if ctx.inline else ctx.style(style)
    typing = bool(partial) or text[-1:].isspace()
    if partial is None:
        partial = conversing and ctx.engine.is_half_typed(text, style=chosen, method=method, session=ctx.user)
    prediction = ctx.engine.predict(
        text,
        style=chosen,
        top=top,
        partial=partial,
        phrase=phrase,
        endings=ctx.inline or (ctx.chat and not _is_finished(text)) if endings is None else endings,
        method=method,
        session=ctx.user,
        personal=_personal(ctx, text, partial, resume, typing),
    )
    words = [suggestion.word for suggestion in prediction.words]
    listed = filter(None, [*words, prediction.phrase, *prediction.endings])
    answer = Suggestions(
        text="\n".join(listed) or "No word fits.",
        words=prediction.words,
        phrase=prediction.phrase,
        endings=prediction.endings,
        note=prediction.note,
        learning=ctx.private and not ctx.inline and ctx.storage.get(HABITS) is not None,
    )
    if ctx.inline:
        answer.text, answer.buttons = text, _inline_results(text, prediction)
    elif ctx.chat:
        answer.text = (("…" if len(text) > MAX_SHOWN else "") + text[-MAX_SHOWN:].rstrip()) or "…"
        answer.note = prediction.note or ("" if words else "No word fits. Send your own.")
        answer.buttons = _choices(prediction) + _controls(text, prediction.before, resume, added)
        answer.gist = ", ".join(words)
        answer.replay = AFRESH if resume else {}
        answer.follow_up = Action(text=prediction.before.rstrip(" "), options=GO_ON | {"partial": None})
    return answer


def _is_finished(text: str) -> bool:
    return bool(_FINISHED.search(text[-20:]))


def _choices(prediction: Prediction) -> list[list[Button]]:
    """Rows of words, and then a row for each longer choice."""

    def button(words: str) -> Button:
        return Button(words, text=prediction.before + words, options=GO_ON | {"added": len(words)})

    words = [button(suggestion.word) for suggestion in prediction.words]
    rows = [words[start : start + ROW] for start in range(0, len(words), ROW)]
    return rows + [[button(longer)] for longer in (prediction.phrase, *prediction.endings) if longer]


def _controls(text: str, before: str, resumed: bool, added: int) -> list[list[Button]]:
    row = []
    if resumed and (shorter := (text[:-added] if added else _without_last_word(text)).rstrip(" ")):
        row.append(Button("↶ Undo", text=shorter, options=GO_ON))
    if half_typed := text[len(before) :]:
        row.append(Button(f"Keep “{half_typed}”", options=GO_ON))
    row.append(Button("✓ Done", options=GO_ON | {"done": True}))
    return [row, _share_buttons(text)] if _is_finished(text) else [row]


def _share_buttons(text: str) -> list[Button]:
    return [Button("Copy", kind="copy", text=text), Button("Send to a chat", kind="send", text=text)]


def _without_last_word(text: str) -> str:
    text = text.rstrip()
    return text.removesuffix("".join(text.rsplit(maxsplit=1)[-1:]))


def _inline_results(text: str, prediction: Prediction) -> list[list[Button]]:
    """A result is sent as it stands, so each is a finished sentence."""
    finished = [Button(text, text=text)] if _is_finished(text) else []
    finished += [Button(ending, text=prediction.before + ending) for ending in prediction.endings]
    return [[button] for button in finished]


def _done(text: str) -> Suggestions:
    text = text.strip()
    buttons = [_share_buttons(text), [Button("Keep writing", options=GO_ON)]]
    return Suggestions(text=text, buttons=buttons, replay=AFRESH)


def _is_someones_message(ctx: Context, text: str) -> bool:
    """A bare command that replies to a message gets that message as its text."""
    replied = ctx.replied
    return bool(replied and not replied.from_bot and replied.text.strip() == text.strip())


def _replies(ctx: Context, message: str, style: str | None) -> Suggestions:
    replies = ctx.engine.replies(message, style=ctx.style(style))
    buttons = [[Button(reply, text=reply, options=GO_ON | {"added": len(reply)})] for reply in replies]
    return Suggestions(
        text="\n".join(replies) or "I have no reply to suggest.",
        gist=" / ".join(replies) if ctx.chat else "",
        replies=replies,
        buttons=buttons if ctx.chat or ctx.inline else [],
        replay={"reply": True},
    )


def _lock(user: str) -> threading.Lock:
    """Keeps a prediction in flight from writing back what its user's `/learn off` has just erased."""
    with _making_lock:
        return _locks.setdefault(user, threading.Lock())


def _personal(ctx: Context, text: str, partial: bool, resumed: bool, typing: bool) -> list[str]:
    """If the user asked to be learnt, note this text and find their own words for what follows it."""
    if not (ctx.private or ctx.inline):
        return []
    with _lock(ctx.user):
        if (stored := cast(dict[str, Any] | None, ctx.storage.get(HABITS))) is None:
            return []
        draft, archive = _read(stored)
        ask = bind(
            ctx.engine.learn,
            text,
            draft,
            session=ctx.user,
            partial=partial,
            note=not ctx.inline,
            resumed=resumed,
            live=typing,
            fresh=ctx.chat,
        )
        learnt = ask(archive=archive) or ask(archive=cast(list[str], ctx.storage.get(ARCHIVE, [])))
        assert learnt
        with suppress(FrostlineError):  # A full quota or disk stops the learning, and not the answer.
            if learnt.archive is not None:
                ctx.storage.set(ARCHIVE, list(learnt.archive))
            if (record := _record(learnt.draft)) != stored:
                ctx.storage.set(HABITS, record)
    return learnt.personal


def _record(draft: PersonalDraft) -> dict[str, Any]:
    return {"version": HABITS_VERSION, **asdict(draft)}


def _read(record: dict[str, Any]) -> tuple[PersonalDraft, list[str] | None]:
    """The draft, and the archive if the record holds it too, as version 1 does."""
    if record["version"] == 1:
        *archive, writing = record["writings"] or [""]
        return PersonalDraft(writing, record["last"], record["live"]), archive
    return PersonalDraft(record["writing"], record["last"], record["live"], record["archive"]), None


@command(
    examples={"": re.compile("Learning is o"), "on": re.compile("is on"), "off": re.compile("is off")},
    category="settings",
    history=False,
)
def learn(ctx: Context, text: str = "") -> Learning:
    """Let /predict learn your phrases: on or off.

    While it is on, a phrase that you have written twice with /predict in private is suggested to you: in
    private, and in the inline list of any chat, which only you see. Turning it off erases what was learnt.
    """
    choice = text.strip().lower()
    if choice not in ("", "on", "off"):
        raise InputError("The choices are `on` and `off`.")
    with _lock(ctx.user):
        on = ctx.storage.get(HABITS) is not None
        if choice == "on" and not on:
            ctx.storage.set(HABITS, _record(PersonalDraft()))
        elif choice == "off":
            ctx.storage.delete(ARCHIVE)
            ctx.storage.delete(HABITS)
            ctx.engine.forget_session(ctx.user)
    if on := choice == "on" or (on and not choice):
        answer = (
            "Learning is on. What you write twice with /predict in private is suggested to you: in private, "
            "and in the inline list of any chat, which only you see."
        )
        switch = Button("Turn off and erase", text="off")
    else:
        answer = "Learning is off, and no phrase of yours is kept for it."
        switch = Button("Turn on", text="on")
    return Learning(text=answer, on=on, buttons=[[switch]] if ctx.chat else [])
