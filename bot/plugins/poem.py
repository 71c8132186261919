"""/poem and /card."""

import re
from dataclasses import replace
from typing import Annotated

from pydantic import BaseModel, JsonValue

from bot.plugin import Action, Button, Context, Field, InputError, Mark, Reply, command
from engine import MAX_INSTRUCTION, MAX_POEM_LINES, POEM_FORMS, Poem, PoemMethod

OFFERED_FORMS = ("quatrain", "free", "couplet", "sonnet", "limerick", "haiku")
LINE_BUTTONS_PER_ROW = 8
MAX_DRAFT = 8000
SETTLED: dict[str, JsonValue] = {"redo": None, "choices": False, "own": None, "pages": None, "seed": None}
"""For a button that leaves the step in hand."""


class Alternative(BaseModel):
    title: str
    lines: list[str]
    form: str


class PoemReply(Reply):
    title: str
    lines: list[str] = Field(description="The poem's lines, with an empty string between stanzas.")
    seed: int = Field(description="Gives this poem again, with the same topic and options.")
    form: str = Field(description="The form that was used.")
    alternatives: list[Alternative] = Field(default_factory=list, description="Other whole poems.")
    lead: int = Field(default=0, description="The poem to show first: 0, or an alternative's number from 1.")
    choices: list[str] = Field(default_factory=list, description="Other wordings of line `choices_for`.")
    choices_for: int = 0


@command(
    examples={
        "first snow": re.compile(r"\AFirst Snow\n(\n.+){4}\Z"),
        "a couplet for Maya, who is moving away": re.compile(r"\n.*Maya"),
    },
    deadline=300,
    help_options=["form", "lines", "first"],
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
    alternatives: Annotated[
        bool | None, Field(description="Also write two in free verse, if no form is named. A chat does.")
    ] = None,
    draft: Annotated[
        str, Field(description="An earlier poem, with its title, to change.", max_length=MAX_DRAFT)
    ] = "",
    instruction: Annotated[
        str, Field(description="What to change in `draft`, in your own words.", max_length=MAX_INSTRUCTION)
    ] = "",
    redo: Annotated[
        int | None, Field(description="Write this line of `draft` again, counting from 1.", ge=1)
    ] = None,
    choices: Annotated[bool, Field(description="With `redo`: only offer other lines.")] = False,
    own: Annotated[
        str | None, Field(description="With `redo`: the request, since the text is then your own line.")
    ] = None,
    pages: Annotated[
        list[list[str]] | None,
        Field(description="For a chat's buttons: each poem's form and text.", max_length=9),
    ] = None,
    page: Annotated[int, Field(description="Which of `pages` to show, from 0.", ge=0)] = 0,
) -> PoemReply:
    """Write a poem on any topic or for anyone, in the manner of Robert Frost.

    Then say what to change, such as "funnier" or "mention her cat".
    """
    if redo and not draft:
        raise InputError("`redo` and `draft` go together: a line's number, and the poem that it is in.")
    if pages:
        form, draft = (*pages[page % len(pages)], "", "")[:2]
    request = text if own is None else own
    earlier = Poem(*_title_and_verse(draft), seed=seed or 0, form=form or "quatrain")
    if redo:
        wording = "" if own is None else text
        made = ctx.engine.rewrite_line(
            earlier, redo, request, seed=seed, style=ctx.style(style), method=method, wording=wording
        )
        made = replace(made, lines=earlier.lines) if choices and not wording else made
    elif draft and instruction.strip() and not pages:
        made = ctx.engine.amend_poem(earlier, instruction, request, seed=seed, style=ctx.style(style))
    elif draft:
        made = earlier
    else:
        made = ctx.engine.poem(
            request,
            instruction=instruction,
            form=form,
            lines=lines,
            first=first,
            seed=seed,
            style=ctx.style(style),
            method=method,
            alternatives=ctx.chat and not form if alternatives is None else alternatives,
        )
    if not ctx.chat:
        return _reply(made)
    if made.alternatives:
        poems = [made, *made.alternatives]
        poems.insert(0, poems.pop(made.lead))
        pages, page = [[each.form, each.text] for each in poems], 0
        made = replace(poems[0], note=made.note, alternatives=[], lead=0)
    reply = _reply(made)
    reply.marks = [Mark(start=0, end=len(made.title), kind="bold")] if made.title else []
    if redo and (choices or own is not None) and (made.choices or own is None):
        return _choosing(reply, made, request)
    has_writer = ctx.engine.abilities().writer and method != "markov"
    reply.buttons = _buttons(made, request, has_writer)
    if pages:
        turn: dict[str, JsonValue] = {
            "pages": [list(each) for each in pages],
            "page": (page + 1) % len(pages),
        }
        label = f"Next poem ({page % len(pages) + 1} of {len(pages)})"
        reply.buttons.insert(0, [Button(label, options=turn | {"seed": made.seed}, anyone=True)])
    if has_writer:
        reply.amend = Action(text=request, options=_about(made), anyone=True)
    return reply


@command(
    examples={"Thaw\n\nThe eaves drip all night.": re.compile(r"poem\.png")},
    prompt="Send the poem: its title, an empty line, then the verse.",
    history=False,
    phrases=["make it into a picture", "turn this into an image", "a picture card that I can print"],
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


def _reply(made: Poem) -> PoemReply:
    return PoemReply(
        text=made.text,
        title=made.title,
        lines=made.lines,
        seed=made.seed,
        form=made.form,
        note=made.note,
        replay={"seed": made.seed},
        alternatives=[Alternative(title=a.title, lines=a.lines, form=a.form) for a in made.alternatives],
        lead=made.lead,
        choices=made.choices,
        choices_for=made.choices_for,
    )


def _about(made: Poem) -> dict[str, JsonValue]:
    """The options of a request that starts from this poem."""
    return SETTLED | {"draft": made.text, "form": made.form}


def _buttons(made: Poem, request: str, has_writer: bool) -> list[list[Button]]:
    """Each answer follows this poem, which so stays in the chat with its own buttons."""
    afresh = SETTLED | {"draft": ""}
    first = [
        Button("Another", text=request, options=afresh, replace=False),
        Button("Copy", kind="copy"),
        Button("Picture card", command="card", text=made.text, replace=False, anyone=True),
        Button("Send to a chat", kind="send"),
    ]
    redo = [
        Button(
            f"↻ {number}",
            text=request,
            options=_about(made) | {"redo": number, "choices": True},
            replace=False,
            more=True,
        )
        for number in range(1, len(list(filter(None, made.lines))) + 1)
    ]
    forms = [
        Button(
            "Free verse" if name == "free" else name.capitalize(),
            text=request or made.title,
            options=afresh | {"form": name, "lines": None},
            replace=False,
            more=True,
        )
        for name in OFFERED_FORMS
        if name != made.form.lower() and (has_writer or name != "free")
    ]
    rows = [redo[start : start + LINE_BUTTONS_PER_ROW] for start in range(0, len(redo), LINE_BUTTONS_PER_ROW)]
    return [first[:2], first[2:], *rows, forms[:3], forms[3:]]


def _choosing(reply: PoemReply, made: Poem, request: str) -> PoemReply:
    """The poem with other wordings of one line under it. A plain message is then the user's own."""
    number = made.choices_for
    at = [index for index, line in enumerate(made.lines) if line][number - 1]

    def taking(label: str, line: str) -> Button:
        lines = [*made.lines[:at], line, *made.lines[at + 1 :]]
        return Button(label, text=request, options=_about(replace(made, lines=lines)) | {"instruction": ""})

    numbered = dict(enumerate(made.choices, 1))
    offers = "".join(f"\n{label}. {line}" for label, line in numbered.items())
    reply.text += f"\n\nFor line {number}, {'choose one of these or ' * bool(offers)}send your own.{offers}"
    reply.buttons = [
        [*(taking(str(n), line) for n, line in numbered.items()), taking("Keep it", made.lines[at])]
    ]
    reply.follow_up = Action(text="", options=_about(made) | {"redo": number, "own": request})
    return reply
