"""What the bot keeps about a user: see it, take it away, or erase it."""

import textwrap
from dataclasses import asdict
from typing import Annotated, Any

from pydantic_core import to_json

from bot.plugin import Button, Context, Field, File, HistoryEntry, Reply, command

PAGE_SIZE = 5


class HistoryPage(Reply):
    entries: list[HistoryEntry]
    more: bool


@command(examples={"": "Your history is empty."}, private=True, history=False)
def history(
    ctx: Context, page: Annotated[int, Field(ge=1, le=10**9, description="1 is the newest.")] = 1
) -> HistoryPage:
    """Show your past requests, newest first."""
    found = ctx.account.history((page - 1) * PAGE_SIZE, PAGE_SIZE + 1)
    entries, more = found[:PAGE_SIZE], len(found) > PAGE_SIZE
    turns = [Button("‹ Newer", options={"page": page - 1})] * (page > 1)
    turns += [Button("Older ›", options={"page": page + 1})] * more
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
    return "".join(lines[:1]) + "…" * (len(lines) > 1)


@command(examples={"": None}, private=True, history=False)
def export(ctx: Context) -> Reply:
    """Get all that is stored about you, as a JSON file."""
    stored = ctx.account.export()
    private_styles = [style.name for style in ctx.engine.styles(ctx.user) if style.private]
    content = to_json(asdict(stored) | {"private_styles": private_styles}, indent=2)
    return Reply(
        f"Your settings and your history. Requests: {len(stored.history):,}.",
        files=[File(name="frostline-export.json", data=content)],
    )


@command(examples={"": None}, history=False, destructive=True)
def forget(ctx: Context) -> Reply:
    """Erase all that is stored about you, at once and for good."""
    ctx.account.forget()
    return Reply("Done. Your history, your settings, your private styles and all that I learned are erased.")


@command(examples={"": None}, history=False)
def privacy(ctx: Context) -> Reply:
    """Read what is stored about you, and for how long."""
    days = ctx.account.retention_days()
    return Reply(
        "Your text is processed on the operator's own machines. It goes to no model service.\n\n"
        "I keep, under your id:\n"
        f"• your requests and my answers, {f'for {days} days' if days else 'until you erase them'};\n"
        "• for up to 7 days, the request behind each chat answer, so that buttons and edits work;\n"
        "• your chosen style, any private style that you trained, and what plugins save for you;\n"
        "• phrases that you write, only after /learn on. They are suggested to nobody else.\n\n"
        "Other users cannot see it. The operator can, and may keep backups. Logs hold no message text.\n\n"
        "/export gives you a copy, and /forget erases it."
    )
