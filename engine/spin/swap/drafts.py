"""Runs a swapping method, and sorts what it draws by sentence."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from random import Random

from engine import work
from engine.resources import Resources
from engine.spin.analysis import Analysis
from engine.spin.results import Draft, Order
from engine.spin.swap.choices import Choice, Place, draw

SPINTAX_CHOICES = 4
SECONDS_PER_TOKEN = 0.002
"""With the masked model, on two cores."""


def swapped(resources: Resources, analysis: Analysis, order: Order) -> list[Draft]:
    with work.reserve(SECONDS_PER_TOKEN * len(analysis.tokens)):
        choices = list(_choices(resources, analysis, order))
    spans = [analysis.span(sentence) for sentence in analysis.sentences]
    starts = [start for start, _ in spans]

    def drawn(random: Random) -> list[list[Place]]:
        found: list[list[Place]] = [[] for _ in spans]
        for place in draw(analysis, choices, random):
            found[bisect_right(starts, place[0].start) - 1].append(place)
        return found

    random = Random(order.seed)
    variants = [drawn(random) for _ in range(order.variants)]
    for number, tries in Counter(order.retry).items():
        if 1 <= number <= len(spans):
            variants[0][number - 1] = drawn(Random(f"{order.seed} {tries}"))[number - 1]
    return [
        Draft(
            *span,
            [[place[0] for place in places] for places in own],
            [place[:SPINTAX_CHOICES] for place in own[0]],
        )
        for span, own in zip(spans, zip(*variants, strict=True), strict=True)
    ]


def _choices(resources: Resources, analysis: Analysis, order: Order) -> Iterator[Choice]:
    if order.method == "trigram":
        from engine.spin.swap import trigram
        from engine.styles.cache import open_style

        too_small = resources.settings.styles.default == "chat"  # Its own text is only a starter.
        style = open_style(resources, order.style, default="blogs" if too_small else None)
        return trigram.choices(style.model, analysis, order.rate)
    if resources.settings.models.masked:
        from engine.spin.swap import neural

        return neural.choices(resources, analysis, order.rate)
    from engine.spin.swap import listed

    return listed.choices(resources, analysis, order.rate)
