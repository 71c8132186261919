"""/segment: spaces, sentences and capitals for text that has lost them."""

from typing import Annotated

from bot.plugin import Button, Context, Field, InputError, Reply, command
from engine.settings import SegmentMethod

UNCHANGED = "I found no missing spaces. Code, e-mail addresses and links with www. or https:// stay whole."


class Segmented(Reply):
    sentences: bool = Field(description="Whether stops and capitals were restored.")
    alternatives: list[str] = Field(description="Other close readings of a short text, best first.")


@command(
    examples={
        "thequickbrownfox": "the quick brown fox",
        "#ThrowbackThursday": "#Throwback Thursday",
        "sentences=true wemissedthetrainannwaslate": None,
    },
    prompt="Send the text that needs spaces, or a .txt file.",
    long_text=True,
    deadline=180,
)
def segment(
    ctx: Context,
    text: str,
    sentences: Annotated[
        bool | None,
        Field(
            description="Also restore stops and capitals; false only adds spaces. Unset, the text decides."
        ),
    ] = None,
    method: Annotated[
        SegmentMethod | None,
        Field(description="best asks the language model where in doubt; search is far faster."),
    ] = None,
    style: Annotated[str | None, Field(description="A trained style whose words should be known.")] = None,
    reading: Annotated[int, Field(ge=1, description="Which of a short text's close readings to give.")] = 1,
) -> Segmented:
    """Put the spaces back into run-together text.

    It takes hashtags, domain names, identifiers, and text from PDFs or OCR. Prose with no capitals or stops
    gets those too, even if it has its spaces.
    """
    result = ctx.engine.segment(text, sentences=sentences, method=method, style=ctx.style(style))
    readings = [result.text, *result.alternatives]
    if reading > len(readings):
        raise InputError(f"This text has no reading {reading}. The last is {len(readings)}.")
    others = {number: other for number, other in enumerate(readings, 1) if number != reading}
    buttons = [[Button(other, options={"reading": number})] for number, other in others.items()]
    if result.sentences or len(result.text.split(maxsplit=3)) > 3:
        label = "Spaces only" if result.sentences else "Add stops and capitals"
        buttons.append([Button(label, options={"sentences": not result.sentences, "reading": 1})])
    return Segmented(
        text=readings[reading - 1],
        sentences=result.sentences,
        alternatives=list(others.values()),
        note=result.note or (UNCHANGED if readings == [text] else ""),
        buttons=buttons if ctx.chat else [],
    )
