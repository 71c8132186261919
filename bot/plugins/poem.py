"""/poem and /card."""

import re
from typing import Annotated

from bot.plugin import Button, Context, Field, InputError, Mark, Reply, command
from engine import MAX_POEM_LINES, POEM_FORMS, Poem, PoemMethod

OFFERED_FORMS = ("quatrain", "couplet", "sonnet", "limerick", "haiku")
LINE_BUTTONS_PER_ROW = 8


class PoemReply(Reply):
    title: str
    lines: list[str] = Field(description="The poem's lines, with an empty string between stanzas.")
    seed: int = Field(description="Gives this poem again, with the same topic and options.")
    form: str = Field(description="The form that was used.")


@command(
    examples={
        "first snow": re.compile(r"\AFirst Snow\n(\n.+){4}\Z"),
        "a couplet for Maya, who is moving away": re.compile(r"\n.*Maya"),
    },
    deadline=300,
)
def poem(
    ctx: Context,
    text: Annotated[
        str, Field(description="A topic, or who the poem is for and why. Leave it out to have one picked.")
    ] = "",
    form: Annotated[
        str | None,
        Field(
            description=f"One of {', '.join(POEM_FORMS)}; or a rhyme scheme, such as abba. "
            "By default the one that the text names, or a quatrain.",
            max_length=80,
            examples=list(POEM_FORMS),
        ),
    ] = None,
    lines: Annotated[
        int | None,
        Field(description="How many lines, if not the form's usual number.", ge=1, le=MAX_POEM_LINES),
    ] = None,
    first: Annotated[str, Field(description="Your own opening line, kept word for word.")] = "",
    seed: Annotated[int | None, Field(description="The same seed gives the same poem.", ge=0)] = None,
    style: Annotated[str | None, Field(description="A style to take after, in place of Frost.")] = None,
    method: Annotated[
        PoemMethod | None, Field(description="neural scans and rhymes; markov is instant and does neither.")
    ] = None,
    redo: Annotated[
        int | None, Field(description="Write this line of `draft` again, counting from 1.", ge=1)
    ] = None,
    draft: Annotated[
        str, Field(description="For `redo`: an earlier poem, with its title.", max_length=8000)
    ] = "",
) -> PoemReply:
    """Write a poem on any topic or for anyone, in the manner of Robert Frost."""
    if bool(redo) != bool(draft):
        raise InputError("`redo` and `draft` go together: a line's number, and the poem that it is in.")
    if redo:
        earlier = Poem(*_title_and_verse(draft), seed=0, form=form or "quatrain")
        made = ctx.engine.rewrite_line(earlier, redo, text, seed=seed, style=ctx.style(style), method=method)
    else:
        made = ctx.engine.poem(
            text, form=form, lines=lines, first=first, seed=seed, style=ctx.style(style), method=method
        )
    return PoemReply(
        text=made.text,
        title=made.title,
        lines=made.lines,
        seed=made.seed,
        form=made.form,
        note=made.note,
        replay={"seed": made.seed},
        marks=[Mark(start=0, end=len(made.title), kind="bold")] if ctx.chat else [],
        buttons=_buttons(made, text) if ctx.chat else [],
    )


@command(
    examples={"Thaw\n\nThe eaves drip all night.": re.compile(r"poem\.png")},
    prompt="Send the poem: its title, an empty line, then the verse.",
    history=False,
)
def card(ctx: Context, text: str) -> Reply:
    """Typeset a poem as a picture.

    A first line with an empty line after it is the title.
    """
    title, verse = _title_and_verse(text)
    return Reply(title or "Your card", files=[ctx.engine.poem_card(title, verse)])


def _title_and_verse(text: str) -> tuple[str, list[str]]:
    lines = [" ".join(line.split()) for line in text.strip().splitlines()]
    return (lines[0], lines[2:]) if lines[1:2] == [""] else ("", lines)


def _buttons(made: Poem, topic: str) -> list[list[Button]]:
    """Each answer follows this poem, which so stays in the chat with its own buttons."""
    afresh = {"seed": None, "redo": None, "draft": ""}
    again = Button("Another", options=afresh, replace=False)
    picture = Button("Picture card", command="card", text=made.text, replace=False, anyone=True)
    redo = [
        Button(
            f"↻ {number}",
            options={"redo": number, "draft": made.text, "form": made.form, "seed": None},
            replace=False,
        )
        for number in range(1, len(list(filter(None, made.lines))) + 1)
    ]
    others = [
        Button(
            name.capitalize(),
            text=topic or made.title,
            options={"form": name, "lines": None, **afresh},
            replace=False,
        )
        for name in OFFERED_FORMS
        if name != made.form.lower()
    ]
    rows = [redo[start : start + LINE_BUTTONS_PER_ROW] for start in range(0, len(redo), LINE_BUTTONS_PER_ROW)]
    return [[again, picture, Button("Send to a chat", kind="send")], *rows, others]
