"""Step three, choose: puts a sentence together from the edits that gain most for their risk."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from zlib import crc32

from engine.spin.lexicon import Thesaurus, Words
from engine.spin.results import Mode
from engine.spin.rewrite.alignment import Edit, Option, exchanged, is_content, keys, words_changed
from engine.spin.rewrite.candidates.moves import moves
from engine.spin.rewrite.checks import rules
from engine.spin.rewrite.features import zipf
from engine.spin.rewrite.sources import Source

MAX_EDIT_RISK: dict[Mode, float] = {"standard": 0.05, "simple": 0.1, "shorter": 0.1}
MAX_RISK: dict[Mode, float] = {
    "standard": 0.1,
    "simple": 0.25,
    "shorter": 0.25,
    "formal": 1.0,
    "correct": 1.0,
}
"""The most that one edit may risk, and that those of one sentence may add up to. No request raises either."""
JITTER = 1.0
"""How far each edit's log-value swings from one version to another."""
GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
"""The step in that swing. An edit that one version prefers, the next does not, and no cycle repeats."""
EASY = 5.3
"""The Zipf frequency past which a word is no plainer."""
_TOGETHER = (*rules.MOVED, rules.repeats_nothing)


def gain(text: str, edit: Edit, mode: Mode) -> float:
    """How much an edit does of what the mode asks, in words."""
    old = text[edit.start : edit.end]
    if mode == "standard":
        return words_changed(old, edit.new)
    saved = len(keys(old)) - len(keys(edit.new))
    if mode == "shorter":
        return saved
    if mode == "simple":
        before, after = (
            sum(max(EASY - zipf(key), 0) for key in side if is_content(key))
            for side in exchanged(old, edit.new)
        )
        return before - after + 0.3 * saved + 3 * (edit.new.count(".") - old.count("."))
    return 1


@dataclass(frozen=True, slots=True)
class Chooser:
    """A greedy knapsack over one sentence's options."""

    source: Source
    mode: Mode
    share: float
    """The chance that an edit which is chosen is also made."""
    words: Words
    thesaurus: Thesaurus

    def choose(self, options: Sequence[Option], version: int) -> str:
        return self._assemble(self.select(options, version)) or self.source.text

    def select(self, options: Sequence[Option], version: int) -> list[Edit]:
        """The edits of one version. Versions with neighbouring numbers differ the most."""
        random = Random(ascii((version, self.source.start)))

        def value(option: Option) -> float:
            worth = gain(self.source.text, option.edit, self.mode) / max(option.risk, 1e-3)
            phase = crc32(ascii(option.edit.new).encode()) + version % 2**32 * GOLDEN_ANGLE
            return worth * math.exp(JITTER * math.cos(phase))

        chosen: list[Edit] = []
        room = MAX_RISK[self.mode]
        for edit, risk in sorted(options, key=value, reverse=True):
            fits = risk <= room and not any(self._clash(edit, other) for other in chosen)
            if fits and self._assemble([*chosen, edit]):
                room -= risk
                if random.random() < self.share or self.mode != "standard":
                    chosen.append(edit)
        return chosen

    def _clash(self, first: Edit, second: Edit) -> bool:
        """Edits were judged apart, so a word must part them. A move takes the others along."""
        if first.move or second.move:
            return bool(first.move and second.move)
        gap = self.source.text[min(first.end, second.end) : max(first.start, second.start)]
        overlaps = first.start == second.start or min(first.end, second.end) > max(first.start, second.start)
        return overlaps if self.mode == "correct" else not gap.strip()

    def _assemble(self, edits: Sequence[Edit]) -> str | None:
        """The sentence with all the edits made; None if together they break a rule."""
        source, text = self.source, self.source.text
        for edit in sorted(edits, key=lambda edit: -edit.start):
            text = text if edit.move else edit.applied(text)
        if rule := next((edit.move for edit in edits if edit.move), None):
            edited = replace(
                source, text=text, locked=(), free=source.free.union(exchanged(source.text, text)[1])
            )
            if not (move := next((each for each in moves(edited, self.words) if each.move == rule), None)):
                return None
            text = move.applied(text)
        rewrite = rules.Rewrite(source, source.text, text, self.words, self.thesaurus)
        together = _TOGETHER if self.mode == "standard" else rules.MOVED
        return None if len(edits) > 1 and self.mode != "correct" and rules.broken(rewrite, together) else text
