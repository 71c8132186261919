"""/segment: spaces, sentences and capitals for text that has lost them."""

import re
from functools import partial
from pathlib import PurePath
from typing import Annotated

from bot.plugin import Action, Button, Context, Field, File, InputError, Reply, command
from engine import FORMATS, Segmentation, SegmentMethod

PROMPT = "Send the text that needs spaces or stops, or a file: a PDF, subtitles, a document."
UNCHANGED = "I found no missing spaces. Code, e-mail addresses and links with www. or https:// stay whole."
UNDAMAGED = "I found nothing to mend."
REPAIRABLE = "This has broken lines or words, as text from a PDF does. The option `repair` mends them."
MAX_SHOWN = 3000
"""In a chat, a plain text file of no more characters is shown as well as sent."""
MAX_TAG_WORDS = 3
"""A text of no more words is offered no stops."""


class Segmented(Reply):
    sentences: bool = Field(default=False, description="Whether stops and capitals were restored.")
    repaired: bool = Field(default=False, description="Whether broken lines and words were looked for.")
    repairable: bool = Field(default=False, description="Whether `repair` would find some to mend.")
    alternatives: list[str] = Field(
        default_factory=list, description="Other close readings of a short text, best first."
    )


@command(
    examples={
        "thequickbrownfox": "the quick brown fox",
        "#ThrowbackThursday": "#Throwback Thursday",
        "hashtag=true #throwbackthursday": "#ThrowbackThursday",
        "sentences=true wemissedthetrainannwaslate": re.compile(r"^We missed the train\W+Ann was late\.$"),
        "repair=true The gov ernment wasslow.": "The government was slow.",
    },
    prompt=PROMPT,
    files=(*FORMATS, ""),
    long_text=True,
    deadline=1800,
)
def segment(
    ctx: Context,
    text: str = "",
    file: File | None = None,
    sentences: Annotated[
        bool | None,
        Field(
            description="Also restore stops and capitals; false only adds spaces. Unset, the text decides."
        ),
    ] = None,
    repair: Annotated[
        bool | None,
        Field(description="Also join broken lines and words, as from a PDF or OCR. On for a PDF file."),
    ] = None,
    hashtag: Annotated[bool, Field(description="Write hashtags as #ThrowbackThursday.")] = False,
    method: Annotated[
        SegmentMethod | None,
        Field(description="best asks the language model where in doubt; search is far faster."),
    ] = None,
    style: Annotated[str | None, Field(description="A trained style whose words should be known.")] = None,
    reading: Annotated[int, Field(ge=1, description="Which of a short text's close readings to give.")] = 1,
) -> Segmented:
    """Put the spaces back into run-together text.

    It takes hashtags, domain names, identifiers, and text from PDFs or OCR. A transcript or subtitles get
    stops and capitals too. A file comes back in its own format, and a PDF as text.
    """
    if not (file or text.strip()) and ctx.chat:
        return Segmented(text=PROMPT, follow_up=Action(text=""))
    run = partial(ctx.engine.segment_file, file) if file else partial(ctx.engine.segment, text)
    result = run(sentences=sentences, repair=repair, hashtag=hashtag, method=method, style=ctx.style(style))
    readings = [result.text, *result.alternatives]
    if reading > len(readings):
        raise InputError(f"This text has no reading {reading}. The last is {len(readings)}.")
    others = {number: other for number, other in enumerate(readings, 1) if number != reading}
    reply = Segmented(
        text=readings[reading - 1],
        sentences=result.sentences,
        repaired=result.repaired,
        repairable=result.repairable,
        alternatives=list(others.values()),
    )
    unchanged = readings == [text] or bool(file and result.file and result.file.data == file.data)
    if result.repairable and not ctx.chat and repair is None:
        reply.note = REPAIRABLE
    elif unchanged and not (hashtag or result.repairable):
        reply.note = UNDAMAGED if result.repaired else UNCHANGED
    reply.note = f"{reply.note} {result.note}".strip()
    if ctx.chat:
        reply.buttons = [[Button(other, options={"reading": number})] for number, other in others.items()]
        reply.buttons += _switches(result, hashtag, has_tag=bool(re.match(r"\s*#\w", text)))
    if file and result.file:
        name = f"{PurePath(file.name).stem}-mended{PurePath(result.file.name).suffix}"
        reply.files = [File(name=name, data=result.file.data)]
        if ctx.chat and not (name.lower().endswith(".txt") and len(reply.text) <= MAX_SHOWN):
            reply.text = f"Nothing changed in {file.name}." if unchanged else f"Mended {file.name}."
    return reply


def _switches(result: Segmentation, hashtag: bool, has_tag: bool) -> list[list[Button]]:
    """A button for each step that could be turned on or off."""
    if hashtag:
        return [[Button("As words", options={"hashtag": False})]]
    switches: list[tuple[str, str, bool]] = []
    if has_tag:
        switches.append(("As a hashtag", "hashtag", True))
    if result.sentences:
        switches.append(("Spaces only", "sentences", False))
    elif len(result.text.split(maxsplit=MAX_TAG_WORDS)) > MAX_TAG_WORDS:
        switches.append(("Add stops and capitals", "sentences", True))
    if result.repairable:
        switches.append(("Mend lines and words", "repair", True))
    elif result.repaired:
        switches.append(("Keep the lines", "repair", False))
    return [[Button(label, options={option: value, "reading": 1})] for label, option, value in switches]
