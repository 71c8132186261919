"""/chain: a chat writes a poem together, a line each."""

import re
from collections.abc import Callable
from typing import Annotated, TypedDict, cast

from pydantic import JsonValue

from bot.plugin import Action, Button, Context, Field, InputError, Mark, Reply, command

KEY = "lines"
MAX_LINES = 32
MAX_LINE_CHARACTERS = 120
BOT = "Frostline"

_LAST_WORD = re.compile(r"(\w[\w'’]*)\W*$")


class Contribution(TypedDict):
    text: str
    by: str
    """A display name. The chat's storage outlives a member's /forget, so it holds no id."""
    cause: str


class ChainReply(Reply):
    lines: list[str]
    finished: bool


@command(
    examples={"The snow came down on Christmas Day": re.compile("rhyme with “Day”")},
    category="chat",
    deadline=300,
)
def chain(
    ctx: Context,
    text: Annotated[str, Field(description="Your line; or next, undo or end.")] = "",
) -> ChainReply:
    """Write a poem together, a line each.

    It goes in rhyming pairs. /chain next has me write a line that scans and rhymes, /chain undo takes
    back the last line, and /chain end finishes the poem.
    """
    match text.strip().lower():
        case "":
            return _so_far(ctx, _read(ctx))
        case "end" | "finish" | "done":
            return _finish(ctx)
        case "undo":
            return _so_far(ctx, _undo(ctx))
        case "next":
            lines = _add_mine(ctx)
        case _:
            lines = _add_theirs(ctx, text.strip())
    return _finish(ctx) if len(lines) >= MAX_LINES else _so_far(ctx, lines)


def _read(ctx: Context) -> list[Contribution]:
    return cast(list[Contribution], ctx.chat_storage.get(KEY, []))


def _update(ctx: Context, change: Callable[[list[Contribution]], list[Contribution]]) -> list[Contribution]:
    return cast(list[Contribution], ctx.chat_storage.update(KEY, change, []))


def _add_theirs(ctx: Context, text: str) -> list[Contribution]:
    if len(text.splitlines()) > 1 or len(text) > MAX_LINE_CHARACTERS:
        raise InputError(f"One line at a time, please, of at most {MAX_LINE_CHARACTERS} characters.")
    new = Contribution(text=" ".join(text.split()), by=ctx.name, cause=ctx.cause)

    def add(lines: list[Contribution]) -> list[Contribution]:
        """An edited message changes the line that it gave."""
        if _has_given_one(ctx, lines):
            return [new if line["cause"] == ctx.cause else line for line in lines]
        return [*lines, new]

    return _update(ctx, add)


def _add_mine(ctx: Context) -> list[Contribution]:
    before = _read(ctx)
    if _has_given_one(ctx, before) or len(before) >= MAX_LINES:
        return before
    if not before:
        raise InputError("Give me a first line to go on from, as in `/chain The snow came down all night`.")
    text = ctx.engine.next_line([line["text"] for line in before], form="couplet", style=ctx.style())
    new = Contribution(text=text, by=BOT, cause=ctx.cause)
    lines = _update(ctx, lambda lines: [*lines, new] if lines == before else lines)
    if new not in lines:
        raise InputError("The poem changed while I was writing, so my line no longer fits. Ask me again.")
    return lines


def _has_given_one(ctx: Context, lines: list[Contribution]) -> bool:
    return bool(ctx.cause) and any(line["cause"] == ctx.cause for line in lines)


def _undo(ctx: Context) -> list[Contribution]:
    if not (before := _read(ctx)):
        raise InputError("There is no line to take back.")
    if before[-1]["by"] not in (ctx.name, BOT) and not ctx.room.is_admin():
        raise InputError(f"Only {before[-1]['by']} or an admin can take that line back.")
    return _update(ctx, lambda lines: lines[:-1] if lines == before else lines)


def _so_far(ctx: Context, lines: list[Contribution]) -> ChainReply:
    how = (
        "Send it as your next message."
        if ctx.private
        else "Reply to this message, or send /chain and your line."
    )
    verse = [line["text"] for line in lines]
    if not verse:
        text, task = "Let us write a poem together, a line each. What is the first line?", ""
    elif len(verse) % 2 and (rhyme := _LAST_WORD.search(verse[-1])):
        text, task = "\n".join(verse), f"The next line should rhyme with “{rhyme[1]}”. "
    else:
        text, task = "\n".join(verse), "The next line starts a new rhyme. "
    moves = {"Write one for me": "next", "Undo": "undo", "Finish": "end"}
    buttons = [Button(label, text=move, replace=False, anyone=True) for label, move in moves.items()]
    return ChainReply(
        text=text,
        note=task + how if ctx.chat else task.strip(),
        buttons=[buttons] if verse and ctx.chat else [],
        follow_up=Action(text="", anyone=True) if ctx.chat else None,
        lines=verse,
        finished=False,
    )


def _finish(ctx: Context) -> ChainReply:
    while lines := _read(ctx):
        if ctx.chat_storage.swap(KEY, cast(JsonValue, lines), None):
            break
    else:
        raise InputError("No poem is under way here. Start one with `/chain` and its first line.")
    verse = [line["text"] for line in lines]
    poem = "\n".join(verse)
    credit = _credit(lines, "you" if ctx.private else "a member")
    text = f"{poem}\n\n{credit}"
    card = Button("Picture card", command="card", text=poem, replace=False, anyone=True)
    return ChainReply(
        text=text,
        marks=[Mark(start=len(text) - len(credit), end=len(text), kind="italic")],
        buttons=[[card, Button("New poem", text="", replace=False, anyone=True)]] if ctx.chat else [],
        lines=verse,
        finished=True,
    )


def _credit(lines: list[Contribution], nameless: str) -> str:
    *others, last = dict.fromkeys(line["by"] or nameless for line in lines)
    return f"By {', '.join(others)} and {last}" if others else f"By {last}"
