"""What the bot keeps about a user: see it, take it away, or erase it."""

import re
import textwrap
from dataclasses import asdict
from typing import Annotated, Any

from pydantic_core import to_json

from bot.plugin import Button, Context, Field, File, HistoryEntry, Reply, command
from engine import reserve

PAGE_SIZE = 5
BATCH_SIZE = 50
SECONDS_PER_BYTE = 1e-7
"""What exporting costs."""
PART_BYTES = 20 << 20
"""Small enough for any chat to carry, and for the server to hold in memory."""


class HistoryPage(Reply):
    entries: list[HistoryEntry]
    more: bool


@command(examples={"": "Your history is empty."}, private=True, category="about", history=False)
def history(
    ctx: Context,
    page: Annotated[int, Field(ge=1, le=10**9, description="1 is the newest.")] = 1,
    clear: Annotated[bool, Field(description="Erase the history, and keep all else.")] = False,
) -> HistoryPage:
    """Show your past requests, newest first."""
    if clear:
        ctx.account.confirm("Erase your whole history? That cannot be undone. /export saves a copy.")
        ctx.account.clear_history()
    found = ctx.account.history((page - 1) * PAGE_SIZE, PAGE_SIZE + 1)
    entries, more = found[:PAGE_SIZE], len(found) > PAGE_SIZE
    turns = [Button("‹ Newer", options={"page": page - 1})] if page > 1 else []
    if more:
        turns.append(Button("Older ›", options={"page": page + 1}))
    empty = "Your history is empty." if page == 1 else "There is nothing that far back."
    options = {spec.name: spec.options for spec in ctx.account.commands()}
    return HistoryPage(
        text="\n\n".join(_describe(entry, options.get(entry.command, {})) for entry in entries) or empty,
        entries=entries,
        more=more,
        buttons=[turns] if turns and ctx.chat else [],
    )


def _describe(entry: HistoryEntry, schemas: dict[str, dict[str, Any]]) -> str:
    """The request as it could be typed again, and the start of its answer."""
    options = [
        f"{name}={_typed(value)}"
        for name, value in entry.options.items()
        if value not in (None, schemas.get(name, {}).get("default"))
    ]
    request = " ".join([f"/{entry.command}", *options, _shorten(entry.text, 120)])
    return f"{entry.at:%Y-%m-%d %H:%M} UTC\n{request.rstrip()}\n→ {_shorten(entry.reply, 240)}"


def _typed(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    text = _shorten(",".join(map(str, value)) if isinstance(value, list) else str(value), 60)
    return f'"{text}"' if " " in text else text


def _shorten(text: str, width: int) -> str:
    lines = textwrap.wrap(" ".join(text[: 2 * width].split()), width)
    return "".join(lines[:1]) + ("…" if len(lines) > 1 else "")


class ExportPart(Reply):
    next_skip: int | None
    """The `skip` that gives the next part; None in the last."""


@command(
    examples={"": re.compile(r"frostline-export\.json")},
    private=True,
    category="about",
    history=False,
    deadline=120,
)
def export(
    ctx: Context,
    skip: Annotated[int, Field(ge=0, le=10**9, description="Newer requests to leave out.")] = 0,
    style: Annotated[str | None, Field(description="Give only this private style's text.")] = None,
) -> ExportPart:
    """Get all that is stored about you, as a JSON file.

    A very long history comes in parts, newest first.
    """
    with reserve(min(ctx.account.stored_bytes(), 2 * PART_BYTES) * SECONDS_PER_BYTE):
        if style is None:
            return _export_part(ctx, skip)
        file = File(name=f"frostline-style-{style}.txt", data=ctx.account.style_text(style).encode())
        return ExportPart(text=f"The text of {style}.", files=[file], next_skip=None)


def _export_part(ctx: Context, skip: int) -> ExportPart:
    content, left_out = ({}, []) if skip else _all_but_history(ctx)
    entries, more = _part_of_history(ctx, skip, PART_BYTES - len(to_json(content)))
    end = skip + len(entries)
    content |= {"history": entries, "next_skip": end if more else None}
    notes = [f"The text of {name} did not fit. Export again with style={name}." for name in left_out]
    buttons = [[Button(f"Text of {name}", options={"style": name}, replace=False)] for name in left_out]
    if more:
        notes.append(f"Older requests did not fit. Export again with skip={end} for the next part.")
        buttons.append([Button("Next part", options={"skip": end}, replace=False)])
    name = f"frostline-export-{skip}.json" if skip else "frostline-export.json"
    return ExportPart(
        text=f"{'More of' if skip else 'Your settings and'} your history. Requests: {len(entries):,}.",
        note=" ".join(notes),
        files=[File(name=name, data=to_json(content, indent=2))],
        buttons=buttons if ctx.chat else [],
        next_skip=content["next_skip"],
    )


def _all_but_history(ctx: Context) -> tuple[dict[str, Any], list[str]]:
    """Also returns the names of the private styles whose text does not fit beside the rest."""
    content = asdict(ctx.account.export())
    names = [style.name for style in ctx.engine.styles(ctx.user) if style.private]
    texts, room = {}, PART_BYTES - len(to_json(content))
    for name in names:
        text = ctx.account.style_text(name)
        if (size := len(to_json(text))) <= room:
            texts[name], room = text, room - size
    content |= {"private_styles": names, "style_texts": texts}
    return content, [name for name in names if name not in texts]


def _part_of_history(ctx: Context, skip: int, room: int) -> tuple[list[HistoryEntry], bool]:
    """Entries up to about `room` bytes, at least one, and whether more follow."""
    entries: list[HistoryEntry] = []
    size = 0
    while batch := ctx.account.history(skip + len(entries), BATCH_SIZE):
        for entry in batch:
            if entries and size > room:
                return entries, True
            entries.append(entry)
            size += len(to_json(entry, indent=2))
    return entries, False


@command(
    examples={"": re.compile("erase", re.IGNORECASE)},
    category="about",
    history=False,
    destructive=True,
    phrases=["delete everything you have on me", "erase my data", "forget me"],
)
def forget(ctx: Context) -> Reply:
    """Erase your history, your private styles and all else that is stored about you."""
    ctx.account.forget()
    return Reply("Done. Your history, your settings, your private styles and all that I learned are erased.")


@command(examples={"": re.compile("/forget erases it")}, category="about", history=False)
def privacy(ctx: Context) -> Reply:
    """Read what is stored about you, and for how long."""
    days = ctx.account.retention_days()
    listening = ", ".join(found.plugin for found in ctx.room.listeners() if found.on)
    listeners = (
        f"These plugins read this chat's plain messages: {listening}. /listen turns them off. "
        "A message that nothing answers is not stored, unless a plugin saves it."
        if listening
        else "No plugin reads this chat's plain messages."
    )
    where = "Your text is processed on the operator's own machines. It goes to no model service."
    if remote := ctx.engine.settings.models.remote:
        where = (
            "Text that I am to rewrite, translate or make a poem of is sent to a model server at "
            f"{remote.url.host}. That includes the lines of a /chain when I write the next, a /daily topic, "
            "and text for plugins that use the writer. All else is processed on the operator's own machines."
        )
    return Reply(
        f"{where}\n\n"
        "I keep, under your id:\n"
        f"• your requests and my answers, {f'for {days} days' if days else 'until you erase them'};\n"
        "• for up to 7 days, the request behind each chat answer, so that buttons and edits work;\n"
        "• your chosen style, any private style that you trained, and what plugins save for you;\n"
        "• what I am to send you later, which /jobs lists, and your time zone;\n"
        "• in Telegram, your name and how much you use me, for 30 days, which the bot's owner can see;\n"
        "• phrases that you write, only after /learn on. They are suggested to nobody else. You see them, "
        "and your private style, in private and in the inline list of any chat.\n\n"
        "Other users cannot see it. The operator can, and may keep backups. Logs hold no message text.\n\n"
        "/export gives you a copy, and /forget erases it, with your lines of a /chain and what others asked "
        "of me in reply to you. What a plugin saves for a whole group stays with that group."
        f"\n\n{listeners}"
    )
