"""/poem and /card."""

from typing import Annotated

from bot.plugin import Button, Context, Field, Mark, Reply, command
from engine.poem import DEFAULT_FORM, FORMS, MAX_LINES, Poem
from engine.settings import PoemMethod

OFFERED_FORMS = ("quatrain", "couplet", "sonnet", "woods", "haiku")


class PoemReply(Reply):
    title: str
    lines: list[str] = Field(description="The poem's lines, with an empty string between stanzas.")
    seed: int = Field(description="Gives this poem again, with the same topic and options.")


@command(examples={"first snow": None, "form=haiku the pond": None}, deadline=300)
def poem(
    ctx: Context,
    text: Annotated[str, Field(description="The topic. Leave it out to have one picked.")] = "",
    form: Annotated[
        str,
        Field(
            description=f"One of {', '.join(FORMS)}; or a rhyme scheme, such as abba.",
            max_length=80,
            examples=list(FORMS),
        ),
    ] = DEFAULT_FORM,
    lines: Annotated[
        int | None, Field(description="How many lines, if not the form's usual number.", ge=1, le=MAX_LINES)
    ] = None,
    seed: Annotated[int | None, Field(description="The same seed gives the same poem.", ge=0)] = None,
    style: Annotated[str | None, Field(description="A style to take after, in place of Frost.")] = None,
    method: Annotated[
        PoemMethod | None, Field(description="neural scans and rhymes; markov is instant and does neither.")
    ] = None,
) -> PoemReply:
    """Write a poem on any topic, in the manner of Robert Frost."""
    made = ctx.engine.poem(text, form=form, lines=lines, seed=seed, style=ctx.style(style), method=method)
    return PoemReply(
        text=made.text,
        title=made.title,
        lines=made.lines,
        seed=made.seed,
        note=made.note,
        replay={"seed": made.seed},
        marks=[Mark(start=0, end=len(made.title), kind="bold")] if ctx.chat else [],
        buttons=_buttons(made, text, form) if ctx.chat else [],
    )


@command(
    examples={"Thaw\n\nThe eaves drip all night.": None},
    prompt="Send the poem: its title, an empty line, then the verse.",
    history=False,
)
def card(ctx: Context, text: str) -> Reply:
    """Typeset a poem as a picture.

    A first line with an empty line after it is the title.
    """
    lines = [" ".join(line.split()) for line in text.strip().splitlines()]
    title, verse = (lines[0], lines[2:]) if lines[1:2] == [""] else ("", lines)
    return Reply(title or "Your card", files=[ctx.engine.poem_card(title, verse)])


def _buttons(made: Poem, topic: str, form: str) -> list[list[Button]]:
    again = Button("Another", options={"seed": None}, replace=False)
    picture = Button("Picture card", command="card", text=made.text, replace=False)
    others = [
        Button(
            name.capitalize(),
            text=topic or made.title,
            options={"form": name, "lines": None, "seed": None},
            replace=False,
        )
        for name in OFFERED_FORMS
        if name != form.lower()
    ]
    return [[again, picture], others]
