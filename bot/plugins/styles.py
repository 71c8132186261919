"""Choosing a style, and making a private one from a file."""

import re
from typing import Annotated

from bot.plugin import Action, Button, Context, Field, File, InputError, Reply, command
from engine import TRAINING_FORMATS, StyleInfo, style_names

ASK_NAME = "Send a name for your new style, in one word."
ROW = 3
MAX_BUTTONS = 60
PLAIN = {"delete": None, "confirm": False}
"""A button keeps the options of the request before it, unless it resets them."""


class Styles(Reply):
    current: str
    styles: list[StyleInfo]


@command(
    examples={"": re.compile("Your style is default"), "news": re.compile("Your style is news")},
    help_options=["delete"],
    category="settings",
    history=False,
)
def style(
    ctx: Context,
    text: str = "",
    delete: Annotated[str | None, Field(description="Erase this private style of yours.")] = None,
    confirm: Annotated[bool, Field(description="Go ahead with `delete`.")] = False,
) -> Styles:
    """Choose the style to write in.

    Give its name, or none to see them all. `default` lets each command use its own.
    """
    if delete is not None:
        return _delete(ctx, style_names.normal(delete), confirm)
    if not style_names.normal(text):
        return _menu(ctx, ctx.chosen_style)
    chosen = style_names.chosen_among(text, (info.name for info in ctx.engine.styles(ctx.style().owner)))
    ctx.account.choose_style(chosen)
    return _menu(ctx, chosen)


def _menu(ctx: Context, chosen: str, news: str = "") -> Styles:
    styles = ctx.engine.styles(ctx.style().owner)
    names = [info.name for info in styles]
    current = chosen if chosen in names else style_names.DEFAULT
    usual = (
        f" ({ctx.engine.settings.styles.default}, and frost for poems)"
        if current == style_names.DEFAULT
        else ""
    )
    lines = [f"{news}Your style is {current}{usual}."]
    if not ctx.chat or len(names) > MAX_BUTTONS:
        lines += [f"{info.name} ({info.kind})" for info in styles]
    if not ctx.chat:
        return Styles(text="\n".join(lines), current=current, styles=styles)
    own = [info.name for info in styles if info.private]
    shown = [*[name for name in names if name not in own][:MAX_BUTTONS], *own, style_names.DEFAULT]
    choices = [Button(name, text=name, options=PLAIN, selected=name == current) for name in shown]
    rows = [choices[start : start + ROW] for start in range(0, len(choices), ROW)]
    rows += [[Button(f"Delete {name}", text="", options={"delete": name, "confirm": False})] for name in own]
    note = "To make your own, send a text file with /train NAME." if ctx.private and not own else ""
    return Styles(text="\n".join(lines), current=current, styles=styles, buttons=rows, note=note)


def _delete(ctx: Context, name: str, confirmed: bool) -> Styles:
    if not ctx.private:
        raise InputError("Private styles are deleted in a private chat.")
    styles = ctx.engine.styles(ctx.user)
    if StyleInfo(name, "private") not in styles:
        raise InputError("You have no private style of that name. /style lists yours.")
    if not (confirmed or ctx.chat):
        raise InputError(
            f"Erasing the style “{name}” cannot be undone. Set the option `confirm` to go ahead."
        )
    if not confirmed:
        buttons = [[Button("Erase it", options={"confirm": True}), Button("Keep it", text="", options=PLAIN)]]
        question = f"Erase the style “{name}” and the text it learnt from? That cannot be undone."
        return Styles(
            text=question, current=ctx.chosen_style or style_names.DEFAULT, styles=styles, buttons=buttons
        )
    ctx.engine.delete_styles(ctx.user, name)
    ctx.engine.forget_session(ctx.user)
    chosen = "" if ctx.chosen_style == name else ctx.chosen_style
    ctx.account.choose_style(chosen)
    return _menu(ctx, chosen, f"Erased the style “{name}”. ")


@command(
    examples={"letters": "Now send the file to learn from. The style will be called “letters”."},
    prompt=ASK_NAME,
    files=TRAINING_FORMATS,
    phrases=["learn my writing style"],
    help_options=["author", "column"],
    deadline=300,
    private=True,
    category="settings",
    history=False,
)
def train(
    ctx: Context,
    text: str,
    file: File | None = None,
    author: Annotated[str | None, Field(description="Use only this person's messages in an export.")] = None,
    label: Annotated[str | None, Field(description="Use only the CSV rows with this label.")] = None,
    column: Annotated[str | None, Field(description="The heading of a CSV file's text column.")] = None,
    everyone: Annotated[
        bool, Field(description="Use all of an export's authors, without being asked.")
    ] = False,
    offer_authors: Annotated[
        bool, Field(description="Answer an export of several authors with a button for each. A chat does.")
    ] = False,
) -> Reply:
    """Make a private style from your own text.

    Send a file with the caption `/train NAME`: a document, a CSV table, a Telegram or WhatsApp export, or
    a zip of those. Only you can use the style, and /style deletes it.
    """
    if file and ctx.chat and not text.strip():
        return Reply(ASK_NAME, follow_up=Action())
    if "=" in text:
        raise InputError("Put options before the name, as in `/train author=Ann letters`.")
    if not file and len(text.split()) > 1:
        raise InputError("Name the style in one word, and send its text as a file.")
    name = style_names.trainable(text)
    if file is None:
        if not ctx.chat:
            raise InputError("Attach the file to learn from.")
        return Reply(
            f"Now send the file to learn from. The style will be called “{name}”.",
            follow_up=Action(text=name),
        )
    if not (author or label or everyone) and len(authors := ctx.engine.chat_authors(file)) > 1:
        if ctx.chat or offer_authors:
            return _asking_whose(authors)
        raise InputError(
            f"This export has messages by {', '.join(f'“{who}”' for who in authors)}. "
            "Set the option `author` to one of them, or `everyone` to learn from them all."
        )
    if StyleInfo(name, "private") in ctx.engine.styles(ctx.user):
        ctx.account.confirm(
            f"You already have a style called “{name}”. Replace it, and the text it learnt from?"
        )
    trained = ctx.engine.train(name, [file], ctx.user, column=column, label=author or label)
    if trained.replaced:
        ctx.engine.forget_session(ctx.user)
    if not ctx.chat:
        return Reply(trained.summary(), note=trained.note())
    ctx.account.choose_style(trained.name)
    other = Button("Choose another style", command="style", replace=False)
    return Reply(
        f"“{trained.name}” is now your style. I learnt it from {trained.words:,} words.",
        note=trained.note(),
        buttons=[[other]],
    )


def _asking_whose(authors: dict[str, int]) -> Reply:
    rows = [
        [Button(f"{who} ({words:,} word{'s' * (words != 1)})", options={"author": who})]
        for who, words in authors.items()
    ]
    rows.append([Button("Everyone", options={"everyone": True})])
    return Reply("Whose messages shall I learn from?", buttons=rows)
