"""From a document and a method's choices to finished versions."""

import secrets
from collections.abc import Iterator, Sequence
from random import Random

from engine.documents import edits
from engine.documents.edits import Change
from engine.documents.document import Document
from engine.errors import InputError
from engine.resources import Resources
from engine.settings import SpinMethod
from engine.spin import DEFAULT_RATES, MOST_VARIANTS, Spun, Version
from engine.spin.analysis import Analysis
from engine.spin.lexicon import Words
from engine.spin.swap.choices import Choice, draw
from engine.styles import Style

SPINTAX_CHOICES = 4
NOT_ENGLISH = "This does not look like English, the only language I can reword, so it is unchanged."
NO_CHOICE = {
    "neural": "I found nothing that I could safely change. Names, numbers, quotations and code always stay.",
    "trigram": "Nothing changed. Try a style with more text.",
}
NONE_DRAWN = "Nothing changed this time. Try a higher rate."


def rewrite(
    resources: Resources,
    document: Document,
    rate: float | None,
    seed: int | None,
    method: SpinMethod | None,
    style: Style | str | None,
    keep: Sequence[str],
    variants: int,
) -> Spun:
    method = method or resources.settings.spin.method
    if method not in DEFAULT_RATES:
        raise InputError(f"There is no method `{method}`. Use one of: {', '.join(DEFAULT_RATES)}.")
    rate = DEFAULT_RATES[method] if rate is None else rate
    if not (0 <= rate <= 1 and 1 <= variants <= MOST_VARIANTS):
        raise InputError(f"Give a `rate` from 0 to 1, and from 1 to {MOST_VARIANTS} `variants`.")
    seed = secrets.randbelow(10**6) if seed is None else seed
    keep = [keep] if isinstance(keep, str) else keep

    analysis = Analysis(document.prose, resources.get(Words), keep, document.protect, document.seams)
    choices = (
        list(_choices(resources, analysis, rate, method, style)) if rate and not analysis.foreign else []
    )
    random = Random(seed)
    draws = [list(draw(analysis, choices, random)) for _ in range(variants)]
    versions = [_version(document, [place[0] for place in places]) for places in draws]
    groups = (_aligned(analysis.text, place[:SPINTAX_CHOICES]) for place in draws[0])
    spintax = edits.spintax(document.original, ([*map(document.locate, group)] for group in groups))
    why_unchanged = NONE_DRAWN if choices and rate < 1 else NO_CHOICE[method]
    note = NOT_ENGLISH if analysis.foreign else why_unchanged if rate and not draws[0] else ""
    return Spun(document.original, versions, spintax, rate, seed, note)


def _choices(
    resources: Resources, analysis: Analysis, rate: float, method: SpinMethod, style: Style | str | None
) -> Iterator[Choice]:
    if method == "trigram":
        from engine.spin.swap import trigram
        from engine.styles.cache import open_style

        return trigram.choices(open_style(resources, style).model, analysis, rate)
    if resources.settings.models.masked:
        from engine.spin.swap import neural

        return neural.choices(resources, analysis, rate)
    from engine.spin.swap import listed

    return listed.choices(resources, analysis, rate)


def _version(document: Document, changes: list[Change]) -> Version:
    located = document.locate_all(changes)
    return Version(edits.apply(document.original, located), located, document.save(changes))


def _aligned(text: str, changes: list[Change]) -> list[Change]:
    """One place's changes over one span, since some may take in the article before it."""
    start = min(change.start for change in changes)
    return [
        Change(start, change.end, text[start : change.end], text[start : change.start] + change.new)
        for change in changes
    ]
