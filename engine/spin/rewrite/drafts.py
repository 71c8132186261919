"""Runs `rewrite` over a text: batch by batch, with progress, and remembering what was written."""

import hashlib
from collections.abc import Iterator, Sequence

from engine import work
from engine.documents.edits import Change, apply, difference
from engine.models.writer import get_writer
from engine.resources import Resources
from engine.spin.analysis import Analysis
from engine.spin.lexicon import Thesaurus, Words
from engine.spin.recent import RecentBatches
from engine.spin.results import DEFAULT_RATES, Draft, Mode, Order
from engine.spin.rewrite.alignment import Option
from engine.spin.rewrite.candidates.writing import write
from engine.spin.rewrite.choosing import Chooser
from engine.spin.rewrite.proposals import options
from engine.spin.rewrite.sources import Source, sources

FIRST_BATCH, BATCH = 350, 900
"""In characters. The first is small so that something shows soon, and the rest large for throughput."""
SECONDS_PER_CHARACTER = 0.01
"""For one round of candidates, on two cores."""
USUAL_RATE = DEFAULT_RATES["rewrite"]
MAX_ALTERNATIVES = 3
DRAWS = 6
"""How often a sentence is put together anew, in search of alternatives."""

Pool = list[Option]


def rewritten(resources: Resources, analysis: Analysis, order: Order) -> list[Draft]:
    found = sources(analysis, by_message=order.mode == "formal")
    batches, seeds = list(_batches(found)), _round_seeds(order)
    memory = resources.get(RecentBatches)
    unwritten = [
        batch for batch in batches for seed in seeds if not memory.get(_key(batch, order.mode, seed))
    ]
    drafts: list[Draft] = []
    changes: list[Change] = []
    with work.reserve(
        SECONDS_PER_CHARACTER * sum(len(each.text) for batch in unwritten for each in batch)
        + len(order.retry)
    ):
        work.report("Rewriting", 0, len(found))
        for batch in batches:
            rounds = [_pools(resources, batch, order.mode, seed) for seed in seeds]
            for source, *pools in zip(batch, *rounds, strict=True):
                pool = [option for each in pools for option in each]
                drafts.append(_draft(resources, source, pool, order, order.retry.count(len(drafts) + 1)))
                changes += drafts[-1].versions[0]
            work.report("Rewriting", len(drafts), len(found), apply(analysis.text[: drafts[-1].end], changes))
    return drafts


def _batches(found: Sequence[Source]) -> Iterator[list[Source]]:
    batch: list[Source] = []
    room = FIRST_BATCH
    for source in found:
        if batch and len(source.text) > room:
            yield batch
            batch, room = [], BATCH
        batch.append(source)
        room -= len(source.text)
    if batch:
        yield batch


def _round_seeds(order: Order) -> list[int]:
    """A higher rate writes more candidates to choose from. It never lowers the bar that they must pass."""
    rounds = 1 if order.mode == "correct" else 1 + (order.rate > USUAL_RATE) + (order.rate > 0.75)
    return [order.seed + (number << 32) for number in range(rounds)]


def _key(batch: Sequence[Source], mode: Mode, seed: int) -> bytes:
    described = [(each.text, each.locked, sorted(each.free), each.british) for each in batch]
    return hashlib.sha256(ascii((mode, seed, described)).encode()).digest()


def _pools(resources: Resources, batch: Sequence[Source], mode: Mode, seed: int) -> list[Pool]:
    """One round of writing, checking and judging. Its time grows with the text, so no deadline counts it."""
    memory, key = resources.get(RecentBatches), _key(batch, mode, seed)
    if (pools := memory.get(key)) is None:
        with work.loading():
            writer = get_writer(resources)
            assert writer
            written = zip(batch, write(writer, batch, mode, seed), strict=True)
            pools = [options(resources, source, each, mode, writer.model) for source, each in written]
    memory.put(key, pools)
    return pools


def _draft(resources: Resources, source: Source, pool: Pool, order: Order, retries: int) -> Draft:
    chooser = Chooser(
        source, order.mode, min(1, order.rate / USUAL_RATE), resources.get(Words), resources.get(Thesaurus)
    )
    drawn = [chooser.choose(pool, order.seed + step) for step in range(max(order.variants, DRAWS))]
    shown = {source.text}
    for attempt in range(1, retries + 1):
        shown.add(drawn[0])
        (fresh,) = _pools(resources, [source], order.mode, order.seed + (attempt << 40))
        pool = pool + fresh
        tried = [chooser.choose(each, order.seed + step) for step in range(DRAWS) for each in (fresh, pool)]
        drawn[0] = next((text for text in tried if text not in shown), drawn[0])

    end = source.start + len(source.text)
    rewrites = [text for text in dict.fromkeys(drawn) if text != source.text][: MAX_ALTERNATIVES + 1]
    choices = [Change(source.start, end, source.text, text) for text in rewrites]
    return Draft(
        source.start,
        end,
        [difference(source.text, text, source.start) for text in drawn[: order.variants]],
        [choices] if choices else [],
        [text for text in rewrites if text != drawn[0]][:MAX_ALTERNATIVES],
    )
