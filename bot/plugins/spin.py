"""/spin and /synonyms: other words for the same thing."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import PurePath
from typing import Annotated, get_args

from pydantic import JsonValue

from bot.plugin import Action, Button, Context, Field, File, InputError, Mark, Reply, command
from engine import (
    DEFAULT_RATES,
    FORMATS,
    MAX_RETRIES,
    MAX_VARIANTS,
    Change,
    Sentence,
    SpinMethod,
    SpinMode,
    Spun,
    Synonym,
    carry,
    edits,
)

PROMPT = "Send the text to reword, or a file such as a .docx, .md or .pdf."
VERBATIM = ("code", "pre", "link", "quote")
RATE_STEP = 0.25
STARRED = re.compile(r"(\*{1,2})([^*\s](?:[^*]*[^*\s])?)\1")
STRAY_OPTION = re.compile(r"\s*([A-Za-z][a-z_]{2,})=[\w.,\"“]")
AFRESH: dict[str, JsonValue] = {"undo": [], "retry": [], "wording": None, "sentence": None}
"""For a button that starts the text again."""


class SpinReply(Reply):
    changes: list[Change] = Field(
        default_factory=list, description="Offsets count the text, a text file's source, or a .docx's words."
    )
    variants: list[str] = Field(
        default_factory=list, description="Every version, if there are several. `changes` makes the first."
    )
    sentences: list[Sentence] = Field(default_factory=list, description="Each sentence that may change.")
    method: SpinMethod | None = Field(default=None, description="The one that was used.")
    can_rewrite: bool = Field(default=False, description="Whether there is a writer, which the modes need.")


class SynonymsReply(Reply):
    words: list[Synonym] = Field(default_factory=list)


@command(
    examples={
        "The firm began a difficult search for a new boss.": re.compile(r"^\w.* new \w+.*\.$"),
        "mode=formal hey cant make it tmrw": re.compile("^[A-Z].*(not|unable) .* tomorrow"),
        "method=neural keep=firm The firm bought a large building in order to expand.": re.compile(
            r"^The firm .* building to \w+\.$"
        ),
        "method=neural spintax=true Perhaps we should buy a big house.": re.compile(r"\{Perhaps\|Maybe"),
    },
    prompt=PROMPT,
    files=FORMATS,
    long_text=True,
    deadline=600,
    shortcuts={"Quick": {"method": "neural", "mode": "standard", "rate": None}},
)
def spin(
    ctx: Context,
    text: str = "",
    file: File | None = None,
    mode: Annotated[SpinMode, Field(description="What to aim for.")] = "standard",
    rate: Annotated[
        float | None, Field(ge=0, le=1, description="From 0 (no change) to 1 (the most).")
    ] = None,
    seed: Annotated[int | None, Field(ge=0, description="The same seed gives the same result.")] = None,
    keep: Annotated[str | list[str], Field(description="Words to leave alone, with commas between.")] = "",
    variants: Annotated[int, Field(ge=1, le=MAX_VARIANTS, description="How many versions to make.")] = 1,
    diff: Annotated[bool, Field(description="Show each change as `old <new>`.")] = False,
    spintax: Annotated[bool, Field(description="Show the choices as `{big|large}`.")] = False,
    clean: Annotated[bool, Field(description="Leave the changed words unmarked.")] = False,
    track: Annotated[bool, Field(description="Give a .docx back with tracked changes.")] = False,
    undo: Annotated[list[int] | None, Field(description="Sentences to put back, by number.")] = None,
    retry: Annotated[list[int] | None, Field(description="Sentences to write again, by number.")] = None,
    wording: Annotated[
        dict[int, str] | None, Field(description="Sentences in your own words, by number.")
    ] = None,
    sentence: Annotated[
        int | None, Field(ge=1, description="Show only this sentence, before and after.")
    ] = None,
    method: Annotated[SpinMethod | None, Field(description="`neural` is a quick swap of words.")] = None,
    style: Annotated[str | None, Field(description="The corpus for `trigram`, such as bbc/sport.")] = None,
) -> SpinReply:
    """Reword a text without changing what it says, or make it simpler, formal, shorter or correct.

    Names, numbers, quotations, links and code stay as they are. A file comes back in its own format.
    """
    if ctx.chat and (stray := STRAY_OPTION.match(text)):
        raise InputError(
            f"There is no option `{stray[1]}`. For a tone, use `mode=` with one of: "
            f"{', '.join(get_args(SpinMode))}. `/help spin` lists the rest."
        )
    if not (file or text.strip()):
        if ctx.chat:
            return SpinReply(text=PROMPT, follow_up=Action(text=""))
        raise InputError("There is nothing to reword. Give some text or a file.")
    if spintax and (diff or variants > 1):
        raise InputError("`spintax` shows every choice at once, so leave out `diff` and `variants`.")
    if file:
        run = partial(ctx.engine.spin_file, file, track=track)
    elif track:
        raise InputError("Tracked changes need a .docx file. For a text, ask for `diff`.")
    else:
        protect = [(mark.start, mark.end) for mark in ctx.marks if mark.kind in VERBATIM]
        seams = [at for mark in ctx.marks for at in (mark.start, mark.end)]
        run = partial(ctx.engine.spin, text, protect=protect, seams=seams)
    kept = (keep if isinstance(keep, str) else ",".join(keep)).split(",")
    undo, retry = undo or [], retry or []
    spun = run(
        mode=mode,
        rate=rate,
        seed=seed,
        method=method,
        style=ctx.style(style),
        keep=kept,
        variants=variants,
        undo=undo,
        retry=retry,
        wording=wording,
    )

    reply = SpinReply(
        text=spun.spintax,
        changes=spun.changes,
        sentences=spun.sentences,
        method=spun.method,
        can_rewrite=spun.can_rewrite,
        note=spun.note,
        replay={"seed": spun.seed},
    )
    if sentence:
        return _review(reply, spun, sentence, undo, retry, ctx.chat)
    if not spintax:
        reply.text, reply.marks = _show(spun, [] if file else ctx.marks, diff, marked=not clean)
    if variants > 1:
        reply.variants = [version.text for version in spun.versions]
    if file:
        _attach(reply, spun, file, as_text=diff or spintax, chat=ctx.chat)
    if ctx.chat and not clean and spun.sentences:
        reply.buttons = _buttons(spun, mode, undo, offer_clean=bool(reply.marks and spun.changes))
        if file and file.suffix == ".docx" and spun.changes and not (track or diff or spintax):
            reply.buttons.append([Button("Tracked changes", options={"track": True, "seed": spun.seed})])
    return reply


def _show(spun: Spun, formatting: Sequence[Mark], diff: bool, marked: bool) -> tuple[str, list[Mark]]:
    """The versions one after another, each with the original's formatting and its changes marked."""
    text, marks = "", []
    for number, version in enumerate(spun.versions, 1):
        if len(spun.versions) > 1:
            text += ("\n\n" if number > 1 else "") + f"Version {number}\n"
        changes = edits.annotated(version.changes) if diff else version.changes
        carried = carry(spun.original, changes, [(mark.start, mark.end) for mark in formatting])
        marks += [
            mark.model_copy(update={"start": len(text) + start, "end": len(text) + end})
            for mark, spans in zip(formatting, carried, strict=True)
            for start, end in spans
        ]
        if marked and not diff:
            marks += _changed(changes, len(text))
        text += edits.apply(spun.original, changes)
    return text, marks


def _changed(changes: Sequence[Change], shift: int) -> list[Mark]:
    """A mark on the new words of each change, in a text that begins at `shift`."""
    marks = []
    for change in changes:
        start = change.start + shift
        if change.new.strip():
            marks.append(Mark(start=start, end=start + len(change.new), kind="changed", value=change.old))
        shift += len(change.new) - len(change.old)
    return marks


def _attach(reply: SpinReply, spun: Spun, file: File, as_text: bool, chat: bool) -> None:
    stem = PurePath(file.name).stem
    if as_text:
        reply.files = [File(name=f"{stem}-spun.txt", data=reply.text.encode())]
    for number, version in enumerate([] if as_text else spun.versions, 1):
        if version.file:
            ending = (f"-{number}" if len(spun.versions) > 1 else "") + PurePath(version.file.name).suffix
            reply.files.append(File(name=f"{stem}-spun{ending}", data=version.file.data))
    if chat:
        count = len(spun.changes)
        reply.text, reply.marks = f"{count:,} {'change' if count == 1 else 'changes'} in {file.name}.", []


def _buttons(spun: Spun, mode: SpinMode, undo: list[int], offer_clean: bool) -> list[list[Button]]:
    def afresh(label: str, selected: bool = False, **options: JsonValue) -> Button:
        return Button(label, options={"seed": spun.seed} | AFRESH | options, selected=selected)

    is_rewrite = spun.method == "rewrite"
    versions, finishing, weights, modes = [], [], [], []
    if mode != "correct" and (spun.changes or is_rewrite):
        versions.append(afresh("Another version", seed=spun.seed + 1))
    if is_rewrite:
        versions.append(afresh("Quick", method="neural", mode="standard", rate=None))
    if mode == "standard":
        # Word swaps get looser past their usual rate, so no button takes them there.
        heaviest = 1.0 if is_rewrite else DEFAULT_RATES[spun.method]
        if spun.changes and spun.rate > RATE_STEP:
            weights.append(afresh("Lighter", rate=round(spun.rate - RATE_STEP, 2)))
        if spun.rate < heaviest:
            weights.append(afresh("Heavier", rate=round(min(heaviest, spun.rate + RATE_STEP), 2)))
    if spun.can_rewrite:
        modes = [
            afresh(name.capitalize(), is_rewrite and name == mode, method="rewrite", mode=name, rate=None)
            for name in get_args(SpinMode)
        ]
    if steps := _steps(spun, undo):
        finishing.append(Button("Review sentences", options={"sentence": steps[0], "seed": spun.seed}))
    if offer_clean:
        finishing.append(Button("Clean copy", options={"clean": True, "seed": spun.seed}, replace=False))
    return [row for row in (versions, weights, modes[:3], modes[3:], finishing) if row]


def _steps(spun: Spun, undo: list[int]) -> list[int]:
    """The sentences that a review steps through: those that changed, or would have."""
    return [each.number for each in spun.sentences if each.new != each.old or each.number in undo]


def _review(
    reply: SpinReply, spun: Spun, number: int, undo: list[int], retry: list[int], chat: bool
) -> SpinReply:
    """One sentence before and after, with buttons to put it back, try it again or step on."""
    if number > len(spun.sentences):
        raise InputError(
            f"There is no sentence {number}. This text has {len(spun.sentences):,} that may change."
        )
    shown, steps = spun.sentences[number - 1], _steps(spun, undo)
    heading = f"Sentence {number} of {len(spun.sentences)}"
    before = f"{heading}\n\nBefore: {shown.old}\n\nAfter: "
    reply.text, reply.note = before + shown.new, "Put back as it was." if number in undo else ""
    reply.marks = [
        Mark(start=0, end=len(heading), kind="bold"),
        *_changed(edits.difference(shown.old, shown.new), len(before)),
    ]
    if not chat:
        return reply

    def button(label: str, **options: JsonValue) -> Button:
        return Button(label, options={"seed": spun.seed} | options)

    others: list[JsonValue] = [each for each in undo if each != number]
    choices = [
        button("Use the rewrite", undo=others)
        if number in undo
        else button("Put back", undo=[*others, number])
    ]
    if len(retry) < MAX_RETRIES:
        choices.append(button("Try again", undo=others, retry=[*retry, number]))
    earlier, later = [each for each in steps if each < number], [each for each in steps if each > number]
    stepping = [button("Previous", sentence=each) for each in earlier[-1:]]
    stepping += [button("Next", sentence=each) for each in later[:1]]
    reply.buttons = [choices, [*stepping, button("Done", sentence=None)]]
    return reply


@command(
    examples={
        "a *bright* student": re.compile("smart|clever"),
        "The talks *began* on Monday.": re.compile("^started"),
        "happy": re.compile("pleased|glad"),
    },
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
