"""/chain: a chat writes a poem together, a line each.

The chat's storage holds the order of the lines, by their keys. Each line is its writer's contribution, and so
leaves the poem when they send /forget.
"""

import re
import secrets
import unicodedata
from collections.abc import Callable
from itertools import accumulate
from typing import Annotated, Any, NamedTuple, cast

from bot.plugin import Action, Button, Context, Field, InputError, Mark, Reply, command

POEM = "poem"
MAX_LINES = 32
MAX_LINE_CHARACTERS = 120
MAX_PAST = 200
"""How many lines are remembered by their keys once they have left the poem, so that an edit revives none."""
BOT = "Frostline"

_LAST_WORD = re.compile(r"(\w[\w'’]*)\W*$")
_MOVE = re.compile(r"(next|undo|end|finish|done)(?: #(\S+))?")
"""A button adds the key of a line, and works only while that line stands where it did."""


class Line(NamedTuple):
    key: str
    """The cause of the request that gave it."""
    text: str
    by: str
    user: str
    hidden: bool = False
    """Whether it came with a spoiler."""


class ChainReply(Reply):
    lines: list[str]
    finished: bool


@command(
    examples={"The snow came down on Christmas Day": re.compile("rhyme with “Day”")},
    help_options=[],
    category="chat",
    deadline=300,
)
def chain(
    ctx: Context,
    text: Annotated[str, Field(description="Your line; or next, undo or end.")] = "",
    ask: Annotated[bool, Field(description="Ask before adding a text that may be a remark.")] = False,
) -> ChainReply:
    """Write a poem together, a line each.

    It goes in rhyming pairs. /chain next has me write a line that scans and rhymes, /chain undo takes
    back the last line, and /chain end finishes the poem.
    """
    text, lines = text.strip(), _read(ctx)
    if move := _MOVE.fullmatch(text.lower()):
        if move[2] and not any(
            line.key == move[2] for line in (lines[-1:] if move[1] == "undo" else lines[:1])
        ):
            raise InputError("The poem has moved on since then, so nothing was changed. /chain shows it.")
        if move[1] == "undo":
            _undo(ctx, lines)
        elif move[1] == "next":
            _add_mine(ctx, lines)
        else:
            return _finish(ctx)
    elif ask and text and lines and not _fits(ctx, text, lines):
        return _question(text, lines)
    elif text:
        _add_theirs(ctx, text)
    lines = _read(ctx)
    return _finish(ctx) if len(lines) >= MAX_LINES else _so_far(ctx, lines)


def _state(ctx: Context) -> dict[str, list[str]]:
    return cast(dict[str, list[str]], ctx.chat_storage.get(POEM, {"lines": [], "past": []}))


def _read(ctx: Context) -> list[Line]:
    return _lines_at(ctx, _state(ctx)["lines"])


def _lines_at(ctx: Context, keys: list[str]) -> list[Line]:
    found: dict[str, Any] = {key: ctx.contributions.get(key) for key in keys}
    return [Line(key, **line) for key, line in found.items() if line]


def _reorder(ctx: Context, change: Callable[[list[str]], list[str]]) -> tuple[list[str], list[Line]]:
    """Atomically change the poem's keys. Returns the new ones, and the lines that went, which are erased."""
    dropped: list[str] = []

    def apply(state: dict[str, list[str]]) -> dict[str, list[str]]:
        keys = change(state["lines"])
        dropped[:] = [key for key in state["lines"] if key not in keys]
        return {"lines": keys, "past": [*state["past"], *dropped][-MAX_PAST:]}

    keys = ctx.chat_storage.update(POEM, apply, {"lines": [], "past": []})["lines"]
    gone = _lines_at(ctx, dropped)
    for line in gone:
        ctx.contributions.update(line.key, lambda _: None)
    return keys, gone


def _new_key(ctx: Context) -> str:
    """An edited message has the key of the line that it gave, and so changes that line."""
    if ctx.cause in _state(ctx)["past"]:
        raise InputError("That line is no longer in a poem under way, so nothing was changed.")
    return ctx.cause or secrets.token_hex(8)


def _add_theirs(ctx: Context, text: str) -> None:
    if not _is_one_line(text):
        raise InputError(f"One line at a time, please, of at most {MAX_LINE_CHARACTERS} characters.")
    key = _new_key(ctx)
    hidden = any(mark.kind == "spoiler" for mark in ctx.marks)
    line = Line(key, " ".join(text.split()), ctx.name, ctx.user, hidden)._asdict()
    ctx.contributions.set(line.pop("key"), line)
    _reorder(ctx, lambda keys: keys if key in keys else [*keys, key])


def _add_mine(ctx: Context, lines: list[Line]) -> None:
    key, written = _new_key(ctx), {line.key for line in lines}
    if key in written or len(lines) >= MAX_LINES:
        return
    if not lines:
        raise InputError("Give me a first line to go on from, as in `/chain The snow came down all night`.")
    text = ctx.engine.next_line([line.text for line in lines], form="couplet", style=ctx.style())
    before = _state(ctx)["lines"]
    if _lines_at(ctx, before) == lines:
        ctx.contributions.set(key, {"text": text, "by": BOT, "user": ""})
        if key in _reorder(ctx, lambda keys: [*keys, key] if keys == before else keys)[0]:
            return
        ctx.contributions.update(key, lambda _: None)
    raise InputError("The poem changed while I was writing, so my line no longer fits. Ask me again.")


def _undo(ctx: Context, lines: list[Line]) -> None:
    if not lines:
        raise InputError("There is no line to take back.")
    last = lines[-1]
    if last.user not in (ctx.user, "") and not ctx.room.is_admin():
        raise InputError(f"Only {last.by or 'its writer'} or an admin can take that line back.")
    _reorder(ctx, lambda keys: [key for key in keys if key != last.key])


def _is_one_line(text: str) -> bool:
    return len(text.splitlines()) <= 1 and len(text) <= MAX_LINE_CHARACTERS


def _fits(ctx: Context, text: str, lines: list[Line]) -> bool:
    """Whether a plain message has the shape of the poem's lines, or else the rhyme that is due."""
    if not _is_one_line(text):
        return True  # To be told why it cannot be a line.
    words, lengths = len(text.split()), [len(line.text.split()) for line in lines]
    is_unlike = _dress(text) not in {_dress(line.text) for line in lines}
    if min(lengths) * (1 if is_unlike else 2 / 3) <= words <= 2 * max(lengths):
        return True
    due, last = _rhyme_due(lines), _LAST_WORD.search(text.lower())
    return bool(due and last and last[1] in ctx.engine.rhymes(due, 1000))


def _dress(text: str) -> tuple[bool, bool]:
    """Whether it opens in lower case, and whether it has an emoji."""
    return text[:1].islower(), any(unicodedata.category(character) == "So" for character in text)


def _rhyme_due(lines: list[Line]) -> str:
    found = _LAST_WORD.search(lines[-1].text) if len(lines) % 2 else None
    return found[1] if found else ""


def _question(text: str, lines: list[Line]) -> ChainReply:
    return ChainReply(
        text="I took that for a remark, and left the poem as it was.",
        buttons=[[Button("Add it as a line", text=text, options={"ask": False})]],
        follow_up=Action(text="", anyone=True),
        lines=[line.text for line in lines],
        finished=False,
    )


def _so_far(ctx: Context, lines: list[Line]) -> ChainReply:
    how = (
        "Send it as your next message."
        if ctx.private
        else "Reply to this message, or send /chain and your line."
    )
    verse, moves = [line.text for line in lines], {}
    text, task = "Let us write a poem together, a line each. What is the first line?", ""
    if lines:
        text, first, rhyme = "\n".join(verse), lines[0].key, _rhyme_due(lines)
        task = (
            f"The next line should rhyme with “{rhyme}”. " if rhyme else "The next line starts a new rhyme. "
        )
        if rhyme and lines[-1].hidden:
            task = "The next line should rhyme with the hidden one. "
        moves = {
            "Write one for me": f"next #{first}",
            "Undo": f"undo #{lines[-1].key}",
            "Finish": f"end #{first}",
        }
    buttons = [Button(label, text=move, replace=False, anyone=True) for label, move in moves.items()]
    return ChainReply(
        text=text,
        marks=_spoilers(lines),
        note=task + how if ctx.chat else task.strip(),
        buttons=[buttons] if verse and ctx.chat else [],
        follow_up=Action(text="", options={"ask": True}, anyone=True) if ctx.chat else None,
        lines=verse,
        finished=False,
    )


def _finish(ctx: Context) -> ChainReply:
    if not (lines := _reorder(ctx, lambda _: [])[1]):
        raise InputError("No poem is under way here. Start one with `/chain` and its first line.")
    verse = [line.text for line in lines]
    poem = "\n".join(verse)
    credit = _credit(lines, "you" if ctx.private else "a member")
    text = f"{poem}\n\n{credit}"
    card = Button("Picture card", command="card", text=poem, replace=False, anyone=True)
    return ChainReply(
        text=text,
        marks=[*_spoilers(lines), Mark(start=len(text) - len(credit), end=len(text), kind="italic")],
        buttons=[[card, Button("New poem", text="", replace=False, anyone=True)]] if ctx.chat else [],
        lines=verse,
        finished=True,
    )


def _spoilers(lines: list[Line]) -> list[Mark]:
    ends = accumulate(len(line.text) + 1 for line in lines)
    return [
        Mark(start=end - 1 - len(line.text), end=end - 1, kind="spoiler")
        for line, end in zip(lines, ends, strict=True)
        if line.hidden
    ]


def _credit(lines: list[Line], nameless: str) -> str:
    *others, last = dict.fromkeys(line.by or nameless for line in lines)
    return f"By {', '.join(others)} and {last}" if others else f"By {last}"
