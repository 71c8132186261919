"""/spin and /translate: the same thing in other words."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import PurePath
from typing import Annotated, get_args

from pydantic import JsonValue

from bot.plugin import Action, Button, Context, Field, File, InputError, Mark, Reply, command
from engine import (
    DEFAULT_RATES,
    FORMATS,
    MAX_INSTRUCTION,
    MAX_RETRIES,
    MAX_VARIANTS,
    Change,
    Sentence,
    SpinMethod,
    SpinMode,
    Spun,
    carry,
    edits,
)

PROMPT = "Send the text to reword, or a file such as a .docx, .md or .pdf."
VERBATIM = ("code", "pre", "link")
DEADLINE = 3 * 3600
"""The longest text that is allowed takes a slow machine about an hour."""
MAX_EXPLAINED = 60
LANGUAGES = ("English", "French", "Spanish", "German", "Italian", "Portuguese")
SHOWN_MODES = {"standard": "formal", "correct": "formal", "formal": "shorter"}
"""After each mode, the one that is offered outside More."""
MENDING = ("correct", "formal", "casual")
RATE_STEP = 0.25
STRAY_OPTION = re.compile(r"\s*([A-Za-z][a-z_]{2,})=[\w.,\"“]")
AFRESH: dict[str, JsonValue] = {"undo": [], "retry": [], "wording": None, "sentence": None, "explain": False}
"""For a button that starts the text again."""


class SpinReply(Reply):
    changes: list[Change] = Field(
        default_factory=list, description="Offsets count the text, a text file's source, or a .docx's words."
    )
    variants: list[str] = Field(
        default_factory=list, description="Every version, if there are several. `changes` makes the first."
    )
    kinds: list[str] = Field(
        default_factory=list, description="For `correct`: each change's kind of mistake."
    )
    sentences: list[Sentence] = Field(default_factory=list, description="Each sentence that may change.")
    method: SpinMethod | None = Field(default=None, description="The one that was used.")
    can_rewrite: bool = Field(default=False, description="Whether there is a writer, which the modes need.")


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
    deadline=DEADLINE,
    help_options=["mode", "instruction", "keep", "variants"],
    shortcuts={"Quick": {"method": "neural", "mode": "standard", "rate": None, "instruction": ""}},
)
def spin(
    ctx: Context,
    text: str = "",
    file: File | None = None,
    mode: Annotated[SpinMode, Field(description="What to aim for.")] = "standard",
    instruction: Annotated[
        str, Field(description="What to change, in your own words.", max_length=MAX_INSTRUCTION)
    ] = "",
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
    explain: Annotated[bool, Field(description="List the corrections, each with its kind.")] = False,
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
    """Reword a text without changing what it says, or make it simpler, formal, casual, shorter or correct.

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
    if explain and mode != "correct":
        raise InputError("`explain` lists corrections, so it needs `mode=correct`.")
    undo, retry = undo or [], retry or []
    spun = _runner(ctx, text, file, track, keep, keeps_quotes=mode != "correct" and not instruction)(
        mode=mode,
        instruction=instruction,
        rate=rate,
        seed=seed,
        method=method,
        style=ctx.style(style),
        variants=variants,
        undo=undo,
        retry=retry,
        wording=wording,
    )

    reply = _reply(spun)
    if sentence:
        return _review(reply, spun, sentence, undo, retry, ctx.chat)
    if explain:
        reply.text = _explained(spun)
        return reply
    if ctx.chat and spun.can_rewrite and not file:
        plain = {
            "instruction": "",
            "seed": None,
            "mode": "standard",
            "method": None,
            "rate": None,
            "variants": 1,
        }
        reply.amend = Action(text=spun.text, options=AFRESH | plain | {"diff": False, "spintax": False})
    if not spintax:
        reply.text, reply.marks = _show(spun, [] if file else ctx.marks, diff, marked=not clean)
    if variants > 1:
        reply.variants = [version.text for version in spun.versions]
    if file:
        _attach(reply, spun, file, "spun", as_text=diff or spintax, chat=ctx.chat)
    if ctx.chat and not clean and spun.sentences:
        shown = None if file or ctx.marks or len(spun.versions) > 1 else spun.text
        is_mended = bool(instruction) or mode in MENDING
        reply.buttons = _buttons(spun, mode, undo, bool(reply.marks and spun.changes), shown, is_mended)
        if file and file.suffix == ".docx" and spun.changes and not (track or diff or spintax):
            reply.buttons.append([Button("Tracked changes", options={"track": True, "seed": spun.seed})])
    return reply


@command(
    examples={
        "Wir treffen uns morgen am Bahnhof.": re.compile("tomorrow"),
        "to=French Thank you for the flowers.": re.compile("fleurs"),
    },
    prompt="Send the text to translate into English, or a file. For another language, start with to=German.",
    files=FORMATS,
    long_text=True,
    deadline=DEADLINE,
    needs="writer",
    help_options=["to", "keep"],
)
def translate(
    ctx: Context,
    text: str = "",
    file: File | None = None,
    to: Annotated[
        str, Field(description="A language's English name or code.", max_length=60, examples=list(LANGUAGES))
    ] = "English",
    instruction: Annotated[
        str, Field(description="Anything else to heed, in your own words.", max_length=MAX_INSTRUCTION)
    ] = "",
    keep: Annotated[str | list[str], Field(description="Words to leave alone, with commas between.")] = "",
    seed: Annotated[int | None, Field(ge=0, description="The same seed gives the same result.")] = None,
    track: Annotated[bool, Field(description="Give a .docx back with tracked changes.")] = False,
) -> SpinReply:
    """Translate a text, into English unless you name another language.

    Names, numbers, links and code stay as they are. A file comes back in its own format.
    """
    if not (file or text.strip()):
        if ctx.chat:
            return SpinReply(
                text=f"Send the text to translate into {to}, or a file.", follow_up=Action(text="")
            )
        raise InputError("There is nothing to translate. Give some text or a file.")
    spun = _runner(ctx, text, file, track, keep, keeps_quotes=False)(
        to=to, instruction=instruction, seed=seed
    )
    reply = _reply(spun)
    reply.text, reply.marks = _show(spun, [] if file else ctx.marks, diff=False, marked=False)
    if file:
        _attach(reply, spun, file, "translated", as_text=False, chat=ctx.chat)
    if ctx.chat:
        reply.amend = Action(options={"seed": None})
        others = [Button(name, options={"to": name}, more=True) for name in LANGUAGES if name != to.title()]
        reply.buttons = [others[:3], others[3:]]
    return reply


def _runner(
    ctx: Context, text: str, file: File | None, track: bool, keep: str | list[str], keeps_quotes: bool
) -> Callable[..., Spun]:
    """The engine's operation for the file, or for the text with its formatting."""
    kept = (keep if isinstance(keep, str) else ",".join(keep)).split(",")
    if file:
        return partial(ctx.engine.spin_file, file, track=track, keep=kept)
    if track:
        raise InputError("Tracked changes need a .docx file. For a text, ask for `diff`.")
    verbatim = (*VERBATIM, "quote") if keeps_quotes else VERBATIM
    protect = [(mark.start, mark.end) for mark in ctx.marks if mark.kind in verbatim]
    seams = [at for mark in ctx.marks for at in (mark.start, mark.end)]
    return partial(ctx.engine.spin, text, protect=protect, seams=seams, keep=kept)


def _reply(spun: Spun) -> SpinReply:
    return SpinReply(
        text=spun.spintax,
        changes=spun.changes,
        kinds=spun.kinds,
        sentences=spun.sentences,
        method=spun.method,
        can_rewrite=spun.can_rewrite,
        note=spun.note,
        replay={"seed": spun.seed},
    )


def _explained(spun: Spun) -> str:
    lines = []
    for change, kind in zip(spun.changes[:MAX_EXPLAINED], spun.kinds, strict=False):
        shown = _with_neighbour(spun.original, change)
        lines.append(f"{' '.join(shown.old.split())} → {' '.join(shown.new.split())}: {kind}")
    if (rest := len(spun.changes) - len(lines)) > 0:
        lines.append(f"And {rest:,} more.")
    return "\n".join(lines) or "Nothing changed."


def _with_neighbour(text: str, change: Change) -> Change:
    """A change with no word on one side means nothing without the word next to it."""
    if all(any(map(str.isalnum, side)) for side in (change.old, change.new)):
        return change
    before = re.search(r"\S*\s*\Z", text[max(change.start - 30, 0) : change.start])
    after = re.match(r"\s*\S*", text[change.end : change.end + 30])
    assert before
    assert after
    old, new = (before[0] + side + after[0] for side in (change.old, change.new))
    return Change(change.start - len(before[0]), change.end + len(after[0]), old, new)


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
        shift, text = len(text), text + edits.apply(spun.original, changes)
        if marked and not diff:
            marks += _changed(changes, text, shift)
    return text, marks


def _changed(changes: Sequence[Change], text: str, shift: int) -> list[Mark]:
    """A mark on the new words of each change, which `text` has from `shift` on.

    A deletion or a space has none, so it marks the word before it, or else the word after.
    """
    marks: list[Mark] = []
    for change in changes:
        start = change.start + shift
        end, shift = start + len(change.new), shift + len(change.new) - len(change.old)
        first, last = start, end
        if not change.new.strip():
            if before := re.search(r"\S+ ?\Z", text[max(start - 30, 0) : start]):
                first -= len(before[0])
            elif after := re.match(r" ?\S+", text[end : end + 30]):
                last += len(after[0])
        if text[first:last].strip() and first >= (marks[-1].end if marks else 0):
            old = text[first:start] + change.old + text[end:last]
            marks.append(Mark(start=first, end=last, kind="changed", value=old))
    return marks


def _attach(reply: SpinReply, spun: Spun, file: File, suffix: str, as_text: bool, chat: bool) -> None:
    stem = PurePath(file.name).stem
    if as_text:
        reply.files = [File(name=f"{stem}-{suffix}.txt", data=reply.text.encode())]
    for number, version in enumerate([] if as_text else spun.versions, 1):
        if version.file:
            ending = (f"-{number}" if len(spun.versions) > 1 else "") + PurePath(version.file.name).suffix
            reply.files.append(File(name=f"{stem}-{suffix}{ending}", data=version.file.data))
    if chat:
        count = len(spun.changes)
        reply.text, reply.marks = f"{count:,} {'change' if count == 1 else 'changes'} in {file.name}.", []


def _buttons(
    spun: Spun, mode: SpinMode, undo: list[int], offer_clean: bool, shown: str | None, is_mended: bool
) -> list[list[Button]]:
    """Where `shown` is the whole result, a copy is made of that, and no rewording undoes its mending."""

    def afresh(
        label: str, more: bool = True, selected: bool = False, text: str | None = None, **options: JsonValue
    ) -> Button:
        options = {"seed": spun.seed} | AFRESH | options
        return Button(label, text=text, options=options, selected=selected, more=more)

    def switch(name: SpinMode) -> Button:
        more, selected = name != SHOWN_MODES.get(mode, "standard"), is_rewrite and name == mode
        text = shown if is_mended and name not in MENDING else None
        return afresh(
            name.capitalize(), more, selected, text, method="rewrite", mode=name, rate=None, instruction=""
        )

    is_rewrite = spun.method == "rewrite"
    first, weights, finishing = [], [], []
    if mode == "correct" and spun.changes:
        first.append(Button("Explain", options={"explain": True, "seed": spun.seed}, replace=False))
    elif mode != "correct" and (spun.changes or is_rewrite):
        first.append(afresh("Another version", more=False, seed=spun.seed + 1))
    if offer_clean:
        as_it_is = {} if shown is None else AFRESH | {"rate": 0}
        options = as_it_is | {"clean": True, "seed": spun.seed}
        first.append(Button("Clean copy", text=shown, options=options, replace=False))
    if mode == "standard":
        # Word swaps get looser past their usual rate, so no button takes them there.
        heaviest = 1.0 if is_rewrite else DEFAULT_RATES[spun.method]
        if spun.changes and spun.rate > RATE_STEP:
            weights.append(afresh("Lighter", rate=round(spun.rate - RATE_STEP, 2)))
        if spun.rate < heaviest:
            weights.append(afresh("Heavier", rate=round(min(heaviest, spun.rate + RATE_STEP), 2)))
    if is_rewrite:
        weights.append(afresh("Quick", method="neural", mode="standard", rate=None, instruction=""))
    modes = list(map(switch, get_args(SpinMode))) if spun.can_rewrite else []
    if steps := _steps(spun, undo):
        finishing.append(
            Button("Review sentences", options={"sentence": steps[0], "seed": spun.seed}, more=True)
        )
    return [row for row in (first, modes[:3], modes[3:], weights, finishing) if row]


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
        *_changed(edits.difference(shown.old, shown.new), reply.text, len(before)),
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
