"""From a document and a method's drafts to finished versions."""

import secrets
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import assert_never, get_args

from engine import work
from engine.abilities import why_no_writer
from engine.documents import edits
from engine.documents.document import NO_TRACKING, Document, FileDocument
from engine.documents.edits import Change
from engine.errors import InputError, UnavailableError
from engine.models.writer.loading import get_writer
from engine.resources import Resources
from engine.settings import SpinMethod
from engine.spin import notes
from engine.spin.analysis import ENGLISH, ROUGH_ENGLISH, Analysis
from engine.spin.guards import Locks
from engine.spin.lexicon import Words
from engine.spin.results import (
    DEFAULT_RATES,
    MAX_INSTRUCTION,
    MAX_RETRIES,
    MAX_VARIANTS,
    Draft,
    Mode,
    Order,
    Sentence,
    Spun,
    Version,
)
from engine.styles import Style

ANALYSIS_SECONDS = 5e-6
"""For each character."""
MAX_LONGER = 500


def order(
    resources: Resources,
    method: SpinMethod | None,
    mode: Mode,
    rate: float | None,
    seed: int | None,
    variants: int,
    retry: Sequence[int],
    style: Style | str | None,
    keep: Sequence[str],
    instruction: str,
    to: str | None,
) -> Order:
    """Check the options. With no writer, `standard` swaps words and `correct` mends spelling."""
    if method and method not in DEFAULT_RATES:
        raise InputError(f"There is no method `{method}`. Use one of: {', '.join(DEFAULT_RATES)}.")
    if mode not in get_args(Mode):
        raise InputError(f"There is no mode `{mode}`. Use one of: {', '.join(get_args(Mode))}.")
    instruction = instruction.strip()
    wish = "`instruction`" if instruction else f"`mode={mode}`" if mode != "standard" else ""
    wish = wish if to is None else "Translation"
    if wish and method not in (None, "rewrite"):
        raise InputError(f"`method={method}` only swaps words, so it has no {wish}. Leave one out.")
    if not ((rate is None or 0 <= rate <= 1) and 1 <= variants <= MAX_VARIANTS):
        raise InputError(f"Give a `rate` from 0 to 1, and from 1 to {MAX_VARIANTS} `variants`.")
    if len(retry) > MAX_RETRIES:
        raise InputError(f"`retry` takes up to {MAX_RETRIES} tries. Ask for another version instead.")
    if len(instruction) > MAX_INSTRUCTION:
        raise InputError(f"An instruction may have up to {MAX_INSTRUCTION} characters.")
    if to is not None:
        from engine.spin.rewrite.translation import language_code

        to = language_code(to)

    insisted = wish or (f"`method={method}`" if method else "")
    method = method or ("rewrite" if insisted else resources.settings.spin.method)
    if method == "rewrite" and rate != 0 and (why_no_writer(resources) or not get_writer(resources)):
        if insisted not in ("", "`mode=correct`"):
            raise UnavailableError(
                f"{insisted} needs a writer model, and there is none. "
                f"That is because {why_no_writer(resources)}."
            )
        method = "neural"
    rate = DEFAULT_RATES[method] if rate is None else rate
    seed = secrets.randbelow(10**6) if seed is None else seed
    keep = [keep] if isinstance(keep, str) else keep
    return Order(method, mode, rate, seed, variants, retry, style, keep, instruction, to or "")


def make(
    resources: Resources,
    document: Document,
    order: Order,
    undo: Collection[int],
    wording: Mapping[int, str],
    track: bool = False,
) -> Spun:
    if track and not document.can_track:
        raise InputError(NO_TRACKING)
    order = _in_language(resources, _keeping(order, document.prose), document.prose)
    analysis, drafts = _drafts(resources, document, order)
    if missing := [number for number in (*undo, *wording, *order.retry) if not 1 <= number <= len(drafts)]:
        raise InputError(f"There is no sentence {missing[0]}. This text has {len(drafts):,} that may change.")
    note = notes.note(analysis, drafts, order)

    for number, words in wording.items():
        drafts[number - 1] = _reworded(document, drafts[number - 1], words)
    undone = set(undo)
    kept = [draft for number, draft in enumerate(drafts, 1) if number not in undone]
    versions = [
        _version(document, [change for draft in kept for change in draft.versions[variant]], track)
        for variant in range(order.variants)
    ]
    groups = (_located(document, group) for draft in kept for group in draft.spintax)
    return Spun(
        document.original,
        versions,
        edits.spintax(document.original, groups),
        order.rate,
        order.seed,
        f"{note} {document.note}".strip(),
        order.method,
        [_sentence(document, number, draft, number in undone) for number, draft in enumerate(drafts, 1)],
        can_rewrite=not why_no_writer(resources),
        kinds=_kinds(resources, versions[0].changes, order) if order.mode == "correct" else [],
    )


def _keeping(order: Order, text: str) -> Order:
    """ "Keep the word brutal", said of a text that has it, asks for the usual rewording around it."""
    if not order.instruction:
        return order
    from engine.spin.rewrite.instructions import word_to_keep

    if (word := word_to_keep(order.instruction)) and word.lower() in text.lower():
        return replace(order, keep=[*order.keep, word], instruction="")
    return order


def _in_language(resources: Resources, order: Order, text: str) -> Order:
    if order.method != "rewrite" or order.to or order.instruction or not order.rate:
        return order
    from engine.spin.rewrite.translation import own_language

    return replace(order, language=own_language(resources, text, order.mode))


def _drafts(resources: Resources, document: Document, order: Order) -> tuple[Analysis, list[Draft]]:
    def analysed(locks: Locks) -> Analysis:
        english = 0 if order.to or order.language else ENGLISH if locks == "figures" else ROUGH_ENGLISH
        protect = (
            [*document.code, *document.links]
            if locks == "code" and isinstance(document, FileDocument)
            else document.protect
        )
        with work.reserve(ANALYSIS_SECONDS * len(document.prose)):
            return Analysis(
                document.prose, resources.get(Words), order.keep, protect, document.seams, english, locks
            )

    if not order.rate:
        return analysed("code"), []
    match order.method:
        case "rewrite":
            from engine.spin.rewrite.rewriter import aim_of, rewritten

            aim = aim_of(resources, order, document.prose, document.is_plain)
            return (analysis := analysed(aim.locks)), rewritten(resources, analysis, order, aim)
        case _ if order.mode == "correct":
            from engine.spin.proofing import proofread_drafts

            return (analysis := analysed("code")), proofread_drafts(resources, analysis, order.variants)
        case "neural" | "trigram":
            from engine.spin.swap.drafts import swapped

            analysis = analysed("figures")
            return analysis, [] if analysis.foreign else swapped(resources, analysis, order)
        case _:
            assert_never(order.method)


def _kinds(resources: Resources, changes: Sequence[Change], order: Order) -> list[str]:
    from engine.spin.rewrite.corrections import kind

    return ["correction" if order.language else kind(change, resources.get(Words)) for change in changes]


def _reworded(document: Document, draft: Draft, words: str) -> Draft:
    old = document.prose[draft.start : draft.end]
    if len(words) > 2 * len(old) + MAX_LONGER:
        raise InputError(f"A `wording` may be twice its sentence's length and {MAX_LONGER} characters more.")
    changes = document.reworded(
        draft.start, draft.end, words if document.is_plain else " ".join(words.split())
    )
    return replace(draft, versions=[changes] * len(draft.versions), spintax=[[change] for change in changes])


def _version(document: Document, changes: list[Change], track: bool) -> Version:
    located = document.locate_all(changes)
    return Version(edits.apply(document.original, located), located, document.save(changes, track))


def _located(document: Document, group: Sequence[Change]) -> list[Change]:
    """One place's choices as changes to one span of the original, wide enough for them all."""
    located = [document.locate(change) for change in group]
    start, end = min(each.start for each in located), max(each.end for each in located)
    text = document.original
    return [
        Change(start, end, text[start:end], text[start : each.start] + each.new + text[each.end : end])
        for each in located
    ]


def _sentence(document: Document, number: int, draft: Draft, undone: bool) -> Sentence:
    old = document.prose[draft.start : draft.end]
    new = old if undone else edits.apply_within(document.prose, draft.start, draft.end, draft.versions[0])
    first, last = (
        document.locate(Change(at, at + 1, document.prose[at], "x")) for at in (draft.start, draft.end - 1)
    )
    links = [document.prose[start:end] for start, end in document.links_in(draft.start, draft.end)]
    return Sentence(number, first.start, last.end, old, new, draft.alternatives, links)
