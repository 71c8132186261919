"""The next word, and learning the user's own phrases if they ask."""

import threading
from dataclasses import asdict
from typing import Annotated, Any, cast

from bot.plugin import Action, Button, Context, Field, InputError, Reply, command
from engine.predict import MAX_TOP, Prediction, Suggestion
from engine.predict.caret import Caret
from engine.settings import PredictMethod

HABITS = "habits"
"""The storage key. It is present exactly while learning is on."""
HABITS_VERSION = 1
SHOWN = 3500
"""How much of a long text a chat shows, so that it stays one message."""
ROW = 3
GO_ON = {"partial": False, "resume": True}

_changing = threading.Lock()
"""Keeps a prediction in flight from writing back what `/learn off` has just erased."""


class Suggestions(Reply):
    words: list[Suggestion]


@command(
    examples={"Thank you so": None, "partial=true See you tomo": None, "style=news The mayor said": None},
    prompt="Send the first few words, and I will suggest the next.",
    inline=True,
)
def predict(
    ctx: Context,
    text: str,
    style: Annotated[str | None, Field(description="Whose words to follow; see /style.")] = None,
    top: Annotated[int, Field(ge=1, le=MAX_TOP, description="How many words to suggest.")] = 3,
    partial: Annotated[bool, Field(description="Complete the last word instead.")] = False,
    method: Annotated[PredictMethod | None, Field(description="How to predict.")] = None,
    resume: Annotated[
        bool, Field(description="This goes on from an earlier text; /learn counts it once.")
    ] = False,
) -> Suggestions:
    """Suggest the next word.

    In a chat, tap a word to add it, or send any other word to go on with that.
    """
    prediction = ctx.engine.predict(
        text,
        style=ctx.style(style),
        top=top,
        partial=partial,
        method=method,
        session=ctx.user,
        personal=_personal(ctx, text, partial, resume),
    )
    words = prediction.words
    if ctx.chat or ctx.inline:
        return _conversation(ctx, text, prediction, resume)
    listed = "\n".join(suggestion.word for suggestion in words)
    return Suggestions(text=listed or "No word fits.", words=words, note=prediction.note)


def _conversation(ctx: Context, text: str, prediction: Prediction, resumed: bool) -> Suggestions:
    """The text so far, with a button for each way on."""
    before, words = prediction.before, prediction.words
    taps = [Button(choice.word, text=before + choice.word, options=GO_ON) for choice in words]
    rows = [taps[start : start + ROW] for start in range(0, len(taps), ROW)]
    if resumed and not ctx.inline and (shorter := _without_last_word(text)):
        rows.append([Button("↶ Undo", text=shorter, options=GO_ON)])
    return Suggestions(
        text=("…" * (len(text) > SHOWN) + text[-SHOWN:].rstrip()) or "…",
        words=words,
        note=prediction.note or ("" if words else "No word fits. Send your own."),
        buttons=rows,
        gist=", ".join(choice.word for choice in words),
        replay={"resume": False} if resumed else {},
        follow_up=Action(text=before.rstrip(" "), options=GO_ON),
    )


def _without_last_word(text: str) -> str:
    text = text.rstrip()
    return text.removesuffix("".join(text.rsplit(maxsplit=1)[-1:])).rstrip(" ")


def _personal(ctx: Context, text: str, partial: bool, resumed: bool) -> list[str]:
    """If the user asked to be learnt, note this text and find their own words for what follows it."""
    if not ctx.private or ctx.storage.get(HABITS) is None:
        return []
    from engine.predict.habits import Habits

    caret, live = Caret.at_end(text, partial), partial or ctx.inline or text[-1:].isspace()
    with _changing:
        if (stored := cast(dict[str, Any] | None, ctx.storage.get(HABITS))) is None:
            return []
        habits = Habits(list(stored["writings"]), stored["last"], stored["live"])
        habits.note(caret, resumed=resumed, live=live, fresh=ctx.chat)
        if (changed := stored | asdict(habits)) != stored:
            ctx.storage.set(HABITS, changed)
    return habits.after(caret)


@command(examples={"": None, "on": None, "off": None}, category="settings", history=False)
def learn(ctx: Context, text: str = "") -> Reply:
    """Let /predict learn your phrases: on or off.

    While it is on, a phrase that you have written twice with /predict is suggested to you, and only in
    private. Turning it off erases what was learnt.
    """
    choice = text.strip().lower()
    if choice not in ("", "on", "off"):
        raise InputError("Say `/learn on` or `/learn off`.")
    on = ctx.storage.get(HABITS) is not None
    if choice == "on" and not on:
        ctx.storage.set(HABITS, {"version": HABITS_VERSION, "writings": [], "last": "", "live": False})
    elif choice == "off":
        with _changing:
            ctx.storage.delete(HABITS)
    if choice == "on" or (on and not choice):
        answer = "Learning is on. What you write twice with /predict is suggested to you, in private only."
        switch = Button("Turn off and erase", text="off")
    else:
        answer = "Learning is off, and no phrase of yours is kept for it."
        switch = Button("Turn on", text="on")
    return Reply(answer, buttons=[[switch]] if ctx.chat else [])
