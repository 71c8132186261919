"""Runs `rewrite` over a text: batch by batch, with progress, and remembering what was written."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine import work
from engine.documents.edits import Change, apply, difference
from engine.errors import UnavailableError
from engine.models.writer.loading import get_writer
from engine.resources import Resources
from engine.spin.analysis import Analysis
from engine.spin.proofing import proofread
from engine.spin.recent import RecentBatches
from engine.spin.results import DEFAULT_RATES, Draft, Order
from engine.spin.rewrite import corrections, instructions, translation
from engine.spin.rewrite.attempts import UNFINISHED, Candidate, Outcome, attempt, requests
from engine.spin.rewrite.facts import names
from engine.spin.rewrite.modes import JUDGED, Aim
from engine.spin.rewrite.sentences import Source, sources

FIRST_BATCH, BATCH = 350, 2400
"""In characters. The first is small so that something shows soon, and the rest large for throughput."""
ONE_BATCH = 1200
"""A text no longer than this is done sooner whole than its second batch would be."""
USUAL_RATE = DEFAULT_RATES["rewrite"]
RISK_PRICE = 3.0
"""What a candidate must gain for each unit of risk."""
MAX_ALTERNATIVES = 3
RETRIED = 1.5
"""What second tries and judging add to the writer's cost."""


def aim_of(resources: Resources, order: Order, text: str, is_plain: bool) -> Aim:
    if order.to:
        return translation.aim(resources, text, order.to, order.instruction)
    if order.language:
        return translation.aim_in(order.language, order.mode)
    if order.instruction:
        return instructions.aim(order.instruction, order.mode, text, is_plain)
    return corrections.aim(resources) if order.mode == "correct" else JUDGED[order.mode]


def rewritten(resources: Resources, analysis: Analysis, order: Order, aim: Aim) -> list[Draft]:
    found = sources(analysis, aim.reach, aim.across_lines)
    rewriter, label = _Rewriter(resources, aim, order), "Translating" if order.to else "Rewriting"
    batches = list(_batches(found))
    drafts: list[Draft] = []
    changes: list[Change] = []
    with work.reserve(
        rewriter.cost(batches) + rewriter.cost([found[:1]] * len(order.retry), -1), batched=True
    ):
        work.report(label, 0, len(found))
        for batch in batches:
            for source, outcome in zip(batch, rewriter.outcomes(batch, order.seed), strict=True):
                drafts.append(rewriter.draft(source, outcome, order.retry.count(len(drafts) + 1)))
                changes += drafts[-1].versions[0]
            work.report(label, len(drafts), len(found), apply(analysis.text[: drafts[-1].end], changes))
    if drafts and all(set(draft.problems) == {UNFINISHED} for draft in drafts):
        raise UnavailableError("The writer broke off each time before it had finished. Try again later.")
    return drafts


def _batches(found: Sequence[Source]) -> Iterator[list[Source]]:
    batch: list[Source] = []
    room = FIRST_BATCH if sum(len(each.text) for each in found) > ONE_BATCH else BATCH
    for source in found:
        if batch and len(source.text) > room:
            yield batch
            batch, room = [], BATCH
        batch.append(source)
        room -= len(source.text)
    if batch:
        yield batch


def _unnamed(typed: Source, mended: Source) -> Source:
    """Without the capitals that would make names of slang such as "tbh", or of an opening "hiya"."""
    text = mended.text
    for name in names(text):
        if (name.isupper() or text.startswith(name)) and name not in typed.text and " " not in name:
            text = re.sub(rf"\b{re.escape(name)}\b", name.lower(), text)
    return replace(mended, text=text)


class _Rewriter:
    def __init__(self, resources: Resources, aim: Aim, order: Order) -> None:
        writer = get_writer(resources)
        if not writer:
            raise UnavailableError("The writer is no longer there. Try again later.")
        self._resources, self._writer, self._aim, self._order = resources, writer, aim, order
        self._memory = resources.get(RecentBatches)
        rounds = 1 + (order.rate > USUAL_RATE) + (order.rate > 0.75)
        self._count = max(len(aim.temperatures) * rounds, order.variants)
        """A higher rate writes more candidates to choose from. It never lowers their bar."""

    def cost(self, batches: Sequence[Sequence[Source]], seed: int | None = None) -> float:
        seed = self._order.seed if seed is None else seed
        unwritten = (batch for batch in batches if not self._memory.get(self._key(batch, seed)))
        asked = (
            [each for s in batch for each in requests(self._aim, s, 0, self._count)] for batch in unwritten
        )
        return RETRIED * sum(map(self._writer.cost, asked))

    def outcomes(self, batch: Sequence[Source], seed: int) -> list[Outcome]:
        key = self._key(batch, seed)
        outcomes = self._memory.get(key) or self._write(batch, seed)
        if not any(UNFINISHED in each.problems for each in outcomes):
            self._memory.put(key, outcomes)
        return outcomes

    def draft(self, source: Source, outcome: Outcome, retries: int) -> Draft:
        ranked = self._ranked(source, outcome.passed)
        shown, first, problems = {source.text}, ranked[0], outcome.problems
        for number in range(1, retries + 1):
            shown.add(first)
            (fresh,) = self.outcomes([source], self._order.seed + (number << 40))
            ranked += self._ranked(source, fresh.passed)
            first = next((text for text in ranked if text not in shown), first)
        texts = [first, *(ranked[at % len(ranked)] for at in range(1, self._order.variants))]
        rewrites = [text for text in dict.fromkeys([first, *ranked]) if text != source.text][
            : MAX_ALTERNATIVES + 1
        ]
        end = source.start + len(source.text)
        return Draft(
            source.start,
            end,
            [difference(source.text, text, source.start) for text in texts],
            [[Change(source.start, end, source.text, text) for text in rewrites]] if rewrites else [],
            [text for text in rewrites if text != first][:MAX_ALTERNATIVES],
            problems if first == ranked[0] else [],
        )

    def _write(self, batch: Sequence[Source], seed: int) -> list[Outcome]:
        """A change of tone starts from the corrected text, and falls back on it."""
        resources, aim = self._resources, self._aim
        if aim.name not in ("correct", "formal", "casual"):
            return attempt(resources, self._writer, aim, batch, seed, self._count)
        outcomes = corrections.corrected(resources, self._writer, batch, seed)
        mended = [
            replace(source, text=each.passed[0].text if each.passed else proofread(resources, source))
            for source, each in zip(batch, outcomes, strict=True)
        ]
        if aim.name != "correct":
            outcomes = attempt(
                resources, self._writer, aim, list(map(_unnamed, batch, mended)), seed, self._count
            )
        for source, outcome in zip(mended, outcomes, strict=True):
            outcome.passed = outcome.passed or [Candidate(source.text, 0)]
        return outcomes

    def _ranked(self, source: Source, passed: Sequence[Candidate]) -> list[str]:
        """Best first. Under the usual rate, the best is the nearest to it, which may be no change."""
        aim, rate = self._aim, self._order.rate
        is_light = rate < USUAL_RATE and aim.name == "standard"

        def worth(candidate: Candidate) -> float:
            gain = aim.gain(source.text, candidate.text)
            return (-abs(gain - rate) if is_light else min(gain, rate)) - RISK_PRICE * candidate.risk

        offered = [*passed, Candidate(source.text, 0)] if is_light or not passed else passed
        return list(dict.fromkeys(each.text for each in sorted(offered, key=worth, reverse=True)))

    def _key(self, batch: Sequence[Source], seed: int) -> bytes:
        described = self._writer.identity, self._aim.name, self._aim.ask, self._count, seed, batch
        return hashlib.sha256(ascii(described).encode()).digest()
