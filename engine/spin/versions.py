"""From a document and a method's drafts to finished versions."""

import secrets
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import assert_never, get_args

from engine import work
from engine.documents import edits
from engine.documents.document import NO_TRACKING, Document
from engine.documents.edits import Change
from engine.errors import InputError, UnavailableError
from engine.models.writer import choose_writer, get_writer
from engine.resources import Resources
from engine.settings import SpinMethod
from engine.spin.analysis import ENGLISH, ROUGH_ENGLISH, Analysis
from engine.spin.lexicon import Words
from engine.spin.results import (
    DEFAULT_RATES,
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
NOT_ENGLISH = "This does not look like English, the only language I can reword, so it is unchanged."
NOTHING_SAFE = "I found nothing that I could safely change. Names, numbers, quotations and code always stay."
NO_MISTAKES = "I found no mistakes."
SMALL_STYLE = "Nothing changed. Try a style with more text."
LOW_RATE = "Nothing changed this time. Try a higher rate."
_WANTED: dict[Mode, str] = {
    "standard": "rewrite",
    "simple": "way to make {} simpler",
    "formal": "way to make {} more formal",
    "shorter": "way to shorten {}",
}


def order(
    resources: Resources,
    method: SpinMethod | None,
    mode: Mode,
    rate: float | None,
    seed: int | None,
    variants: int,
    retry: Sequence[int],
    style: Style | str | None,
) -> Order:
    """Check the options. Only a plain request makes do with word swaps when there is no writer."""
    if method and method not in DEFAULT_RATES:
        raise InputError(f"There is no method `{method}`. Use one of: {', '.join(DEFAULT_RATES)}.")
    if mode not in get_args(Mode):
        raise InputError(f"There is no mode `{mode}`. Use one of: {', '.join(get_args(Mode))}.")
    if mode != "standard" and method not in (None, "rewrite"):
        raise InputError(f"`method={method}` only swaps words, so it has no `mode={mode}`. Leave one out.")
    if not ((rate is None or 0 <= rate <= 1) and 1 <= variants <= MAX_VARIANTS):
        raise InputError(f"Give a `rate` from 0 to 1, and from 1 to {MAX_VARIANTS} `variants`.")
    if len(retry) > MAX_RETRIES:
        raise InputError(f"`retry` takes up to {MAX_RETRIES} tries. Ask for another version instead.")

    insisted = f"`mode={mode}`" if mode != "standard" else f"`method={method}`" if method else ""
    method = method or ("rewrite" if insisted else resources.settings.spin.method)
    if method == "rewrite" and rate != 0 and (_obstacle(resources) or not get_writer(resources)):
        if insisted:
            raise UnavailableError(
                f"{insisted} needs a writer model, and there is none: {_obstacle(resources)}. "
                "Word swaps (`method=neural`) work without one."
            )
        method = "neural"
    rate = DEFAULT_RATES[method] if rate is None else rate
    return Order(
        method, mode, rate, secrets.randbelow(10**6) if seed is None else seed, variants, retry, style
    )


def make(
    resources: Resources,
    document: Document,
    order: Order,
    keep: Sequence[str],
    undo: Collection[int],
    wording: Mapping[int, str],
    track: bool = False,
) -> Spun:
    if track and not document.can_track:
        raise InputError(NO_TRACKING)
    with work.reserve(ANALYSIS_SECONDS * len(document.prose)):
        analysis = Analysis(
            document.prose,
            resources.get(Words),
            [keep] if isinstance(keep, str) else keep,
            document.protect,
            document.seams,
            ROUGH_ENGLISH if order.mode in ("formal", "correct") else ENGLISH,
        )
    drafts = _drafts(resources, analysis, order) if order.rate and not analysis.foreign else []
    if missing := [number for number in (*undo, *wording, *order.retry) if not 1 <= number <= len(drafts)]:
        raise InputError(f"There is no sentence {missing[0]}. This text has {len(drafts):,} that may change.")
    note = NOT_ENGLISH if analysis.foreign else _note(drafts, order)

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
        can_rewrite=not _obstacle(resources),
    )


def _obstacle(resources: Resources) -> str:
    """Why sentences cannot be rewritten here, if they cannot."""
    if not resources.settings.models.judge:
        return "`models.judge` is none, so nothing could check its work"
    choice = choose_writer(resources)
    return "" if choice.name else choice.reason


def _drafts(resources: Resources, analysis: Analysis, order: Order) -> list[Draft]:
    match order.method:
        case "rewrite":
            from engine.spin.rewrite.drafts import rewritten

            return rewritten(resources, analysis, order)
        case "neural" | "trigram":
            from engine.spin.swap.drafts import swapped

            return swapped(resources, analysis, order)
        case _:
            assert_never(order.method)


def _note(drafts: Sequence[Draft], order: Order) -> str:
    stayed = sum(not draft.versions[0] for draft in drafts)
    is_light = order.rate < DEFAULT_RATES[order.method] and order.mode == "standard"
    if not order.rate:
        return ""
    if stayed == len(drafts):
        if order.mode == "correct":
            return NO_MISTAKES
        return LOW_RATE if is_light else SMALL_STYLE if order.method == "trigram" else NOTHING_SAFE
    if not stayed or order.method != "rewrite" or order.mode == "correct":
        return ""
    count = f"{stayed:,} of {len(drafts):,} sentences stayed as {'it was' if stayed == 1 else 'they were'}"
    reason = _WANTED[order.mode].format("it" if stayed == 1 else "them")
    return f"{count}." if is_light else f"{count}: I found no safe {reason}."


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
    changes = [
        Change(each.start - draft.start, each.end - draft.start, each.old, each.new)
        for each in draft.versions[0]
    ]
    new = old if undone else edits.apply(old, changes)
    first, last = (
        document.locate(Change(at, at + 1, document.prose[at], "x")) for at in (draft.start, draft.end - 1)
    )
    links = [document.prose[start:end] for start, end in document.links_in(draft.start, draft.end)]
    return Sentence(number, first.start, last.end, old, new, draft.alternatives, links)
