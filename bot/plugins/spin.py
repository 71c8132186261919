"""/spin and /synonyms: other words for the same thing."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import PurePath
from typing import Annotated

from bot.plugin import Action, Button, Context, Field, File, InputError, Mark, Reply, command
from engine.documents import edits
from engine.settings import SpinMethod
from engine.spin import FORMATS, MOST_VARIANTS, Change, Spun, Synonym

PROMPT = "Send the text to reword, or a .txt, .md, .html or .docx file."
VERBATIM = ("code", "pre", "link", "quote")
RATE_STEP = 0.25
STARRED = re.compile(r"(\*{1,2})([^*\s](?:[^*]*[^*\s])?)\1")


class SpinReply(Reply):
    changes: list[Change] = Field(
        default_factory=list, description="Offsets count the text, a text file's source, or a .docx's words."
    )
    variants: list[str] = Field(
        default_factory=list, description="Every version, if there are several. `changes` makes the first."
    )


class SynonymsReply(Reply):
    words: list[Synonym] = Field(default_factory=list)


@command(
    examples={
        "The firm began a difficult search for a new boss and quickly found several candidates.": None,
        "rate=1 keep=firm The firm bought a large building in order to expand.": None,
        "spintax=true Perhaps we should buy a big house.": None,
    },
    prompt=PROMPT,
    files=FORMATS,
    long_text=True,
    deadline=600,
)
def spin(
    ctx: Context,
    text: str = "",
    file: File | None = None,
    rate: Annotated[
        float | None, Field(ge=0, le=1, description="From 0 (no change) to 1 (the most).")
    ] = None,
    seed: Annotated[int | None, Field(ge=0, description="The same seed gives the same result.")] = None,
    keep: Annotated[str | list[str], Field(description="Words to leave alone, with commas between.")] = "",
    variants: Annotated[int, Field(ge=1, le=MOST_VARIANTS, description="How many versions to make.")] = 1,
    diff: Annotated[bool, Field(description="Show each change as `old <new>`.")] = False,
    spintax: Annotated[bool, Field(description="Show the choices as `{big|large}`.")] = False,
    clean: Annotated[bool, Field(description="Leave the changed words unmarked.")] = False,
    method: Annotated[SpinMethod | None, Field(description="How new words are chosen.")] = None,
    style: Annotated[str | None, Field(description="The corpus for `trigram`, such as bbc/sport.")] = None,
) -> SpinReply:
    """Reword an article without changing what it says.

    Names, numbers, quotations, links and code stay as they are. A file comes back in its own format.
    """
    if not (file or text.strip()):
        if ctx.chat:
            return SpinReply(text=PROMPT, follow_up=Action(text=""))
        raise InputError("There is nothing to reword. Give some text or a file.")
    if spintax and (diff or variants > 1):
        raise InputError("`spintax` shows every choice at once, so leave out `diff` and `variants`.")
    kept = (keep if isinstance(keep, str) else ",".join(keep)).split(",")
    if file:
        run = partial(ctx.engine.spin_file, file)
    else:
        protect = [(mark.start, mark.end) for mark in ctx.marks if mark.kind in VERBATIM]
        seams = [at for mark in ctx.marks for at in (mark.start, mark.end)]
        run = partial(ctx.engine.spin, text, protect=protect, seams=seams)
    spun = run(rate=rate, seed=seed, method=method, style=ctx.style(style), keep=kept, variants=variants)

    reply = SpinReply(text=spun.spintax, changes=spun.changes, note=spun.note, replay={"seed": spun.seed})
    if not spintax:
        reply.text, reply.marks = _show(spun, [] if file else ctx.marks, diff, marked=not clean)
    if variants > 1:
        reply.variants = [version.text for version in spun.versions]
    if file:
        _attach(reply, spun, file, as_text=diff or spintax, chat=ctx.chat)
    if ctx.chat and not (clean or (spun.note and spun.rate == 1)):
        reply.buttons = _buttons(spun, offer_clean=bool(reply.marks and spun.changes))
    return reply


def _show(spun: Spun, formatting: Sequence[Mark], diff: bool, marked: bool) -> tuple[str, list[Mark]]:
    """The versions one after another, each with the original's formatting and its changes marked."""
    text, marks = "", []
    for number, version in enumerate(spun.versions, 1):
        if len(spun.versions) > 1:
            text += "\n\n" * (number > 1) + f"Version {number}\n"
        changes = edits.annotated(version.changes) if diff else version.changes
        for mark in formatting:
            start, end = (len(text) + edits.moved(at, changes) for at in (mark.start, mark.end))
            marks.append(mark.model_copy(update={"start": start, "end": end}))
        shift = len(text)
        for change in changes if marked and not diff else ():
            start = change.start + shift
            marks.append(Mark(start=start, end=start + len(change.new), kind="changed", value=change.old))
            shift += len(change.new) - len(change.old)
        text += edits.apply(spun.original, changes)
    return text, marks


def _attach(reply: SpinReply, spun: Spun, file: File, as_text: bool, chat: bool) -> None:
    name = PurePath(file.name)
    if as_text:
        reply.files = [File(name=f"{name.stem}-spun.txt", data=reply.text.encode())]
    for number, version in enumerate([] if as_text else spun.versions, 1):
        if version.file:
            ending = f"-{number}" * (len(spun.versions) > 1) + name.suffix
            reply.files.append(File(name=f"{name.stem}-spun{ending}", data=version.file.data))
    if chat:
        count = len(spun.changes)
        reply.text, reply.marks = f"{count:,} {'change' if count == 1 else 'changes'} in {file.name}.", []


def _buttons(spun: Spun, offer_clean: bool) -> list[list[Button]]:
    rates = {"Lighter": spun.rate - RATE_STEP, "Heavier": min(1.0, spun.rate + RATE_STEP)}
    weights = [
        Button(label, options={"rate": round(rate, 2), "seed": spun.seed})
        for label, rate in rates.items()
        if 0 < rate != spun.rate and (spun.changes or rate > spun.rate)
    ]
    versions = [Button("Another version", options={"seed": spun.seed + 1})] * bool(spun.changes)
    versions += [
        Button("Clean copy", options={"clean": True, "seed": spun.seed}, replace=False)
    ] * offer_clean
    return [row for row in (versions, weights) if row]


@command(
    examples={"a *bright* student": None, "The talks *began* on Monday.": None, "happy": None},
    prompt="Send a sentence with one word between stars, such as: a *bright* student",
)
def synonyms(
    ctx: Context,
    text: str,
    start: Annotated[int | None, Field(ge=0, description="Where the word starts, in code points.")] = None,
    end: Annotated[int | None, Field(ge=0, description="Where the word ends.")] = None,
    top: Annotated[int, Field(ge=1, le=30, description="The most alternatives to give.")] = 8,
) -> SynonymsReply:
    """Find other words for one word in its sentence.

    Put the word between stars, or in bold.
    """
    if start is None and end is None:
        text, start, end = _marked_word(text, ctx.marks)
    if start is None or end is None:
        raise InputError("Give both `start` and `end`, or neither.")
    words = ctx.engine.synonyms(text, start, end, top=top)
    listing = ", ".join(synonym.word for synonym in words)
    return SynonymsReply(text=listing or f"I know no other word for “{text[start:end]}” there.", words=words)


def _marked_word(text: str, marks: Sequence[Mark]) -> tuple[str, int, int]:
    """The sentence without its stars, and the span that was starred, formatted or given alone."""
    if found := STARRED.search(text):
        return (
            text[: found.start()] + found[2] + text[found.end() :],
            found.start(),
            found.start() + len(found[2]),
        )
    if marks:
        mark = min(marks, key=lambda mark: mark.kind != "bold")
        return text, mark.start, mark.end
    if 0 < len(text.split()) <= 2:
        return text, 0, len(text)
    raise InputError("Put the word between stars, like this: a *bright* student")
