"""The modes: what each asks of the writer, what it may never do, and how much risk it takes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from engine.models.writer.types import Prompt, Request
from engine.problems import Problem
from engine.spin.guards import Locks
from engine.spin.rewrite import facts, prompts
from engine.spin.rewrite.alignment import exchanged, is_content, keys, words_changed
from engine.spin.rewrite.facts import Check, Rewrite
from engine.spin.rewrite.features import HEDGES, MODALS, PROBE, zipf

EASY = 5.0
"""The Zipf frequency past which a word is no plainer."""
_DOUBTS = ("probably", "unlikely", "possibly", "allegedly", "reportedly", "apparently", "seem")
"""Classes of `HEDGES`."""
SPARE_LINES = 12
MESSAGE = 200
"""Characters. Within a message, "lost it" means nothing without the sentence before it."""


@dataclass(frozen=True, slots=True)
class Aim:
    """One kind of rewriting."""

    name: str
    prompt: Prompt
    ask: str
    checks: Sequence[Check]
    locks: Locks = "figures"
    reach: int = 0
    """Sentences are rewritten together up to so many characters."""
    temperatures: Sequence[float] = (0.5, 0.8)
    """One for each candidate of a round."""
    max_risk: float | None = None
    """The most that the judge may allow. No request raises it. With none, there is no judge."""
    gain: Callable[[str, str], float] = lambda old, new: 0
    """How much of what is asked a rewrite does, from 0 to about 1."""
    copy_bonus: float = 0
    is_foreign: bool = False
    """Whether the text and its rewrite are in different languages."""
    restores_voice: bool = True
    """Whether the text's own dialect, typography and line breaks are put back."""
    across_lines: bool = False
    """Whether a piece may have several lines, and its rewrite others."""

    def request(self, text: str, temperature: float, seed: int, advice: str = "") -> Request:
        text = text if self.across_lines else " ".join(text.split())
        return Request(
            prompts.turn(text, f"{self.ask} {advice}".strip()),
            opening=prompts.OPENING,
            stop=prompts.CLOSING,
            max_tokens=len(text.encode(errors="replace")) // 2 + len(self.ask) // 2 + 16,
            lines=text.count("\n") + SPARE_LINES if self.across_lines else 1,
            temperature=temperature,
            seed=seed,
            draft="" if self.is_foreign else text,
            copy_bonus=self.copy_bonus,
            probe=PROBE if self.max_risk else None,
        )


def changed(old: str, new: str) -> float:
    """The share of its words that no longer stand in their order."""
    return words_changed(old, new) / max(len(keys(old)), 1)


def _toned(old: str, new: str) -> float:
    """Any change of tone that is safe beats none."""
    return 0.5 * (old != new)


def _saved(old: str, new: str) -> float:
    return 2 * (1 - len(keys(new)) / len(keys(old)))


def _eased(old: str, new: str) -> float:
    """Commoner words, and fewer to a sentence."""
    before, after = (
        sum(max(EASY - zipf(key), 0) for key in side if is_content(key)) for side in exchanged(old, new)
    )
    return (before - after + 2 * (new.count(". ") - old.count(". "))) / 8 + _saved(old, new) / 2


def _keeps_doubt(rewrite: Rewrite) -> Iterator[Problem]:
    """What its author doubts is not stated as a fact. Any hedge or modal verb may stand for another."""
    old, new = (
        [key for key in keys(text) if key in HEDGES or MODALS.get(key) in ("may", "can", "should")]
        for text in (rewrite.old, rewrite.new)
    )
    if len(new) < len(old) and (
        lost := [key for key in old if key not in new and HEDGES.get(key) in _DOUBTS]
    ):
        yield Problem("hedge", lost[0], f"Keep the doubt in “{lost[0]}”.")


_FACTS = (
    facts.keeps_its_size,
    facts.keeps_locked,
    facts.keeps_numerals,
    facts.keeps_currency,
    facts.keeps_quantities,
    facts.keeps_names,
    facts.adds_no_obscenity,
    _keeps_doubt,
)
_REWORDED = (*_FACTS, facts.uses_other_words, facts.keeps_negation, facts.keeps_symbols)
_TONED = (*_FACTS, facts.adds_no_markup)

STANDARD = Aim(
    "standard",
    prompts.STANDARD_PROMPT,
    prompts.REWORD,
    (*_REWORDED, facts.adds_no_negation, facts.keeps_terms),
    max_risk=0.065,
    gain=changed,
)
SIMPLE = Aim(
    "simple",
    prompts.SIMPLE_PROMPT,
    prompts.SIMPLIFY,
    _REWORDED,
    temperatures=(0.3, 0.7),
    max_risk=0.06,
    gain=_eased,
)
SHORTER = Aim(
    "shorter",
    prompts.SHORTER_PROMPT,
    prompts.SHORTEN,
    (*_REWORDED, facts.adds_no_negation, facts.keeps_terms, facts.is_shorter),
    temperatures=(0.3, 0.7),
    max_risk=0.06,
    gain=_saved,
)
FORMAL = Aim(
    "formal",
    prompts.FORMAL_PROMPT,
    prompts.FORMALISE,
    _TONED,
    "quotations",
    MESSAGE,
    (0.2, 0.7),
    0.12,
    _toned,
)
CASUAL = Aim(
    "casual", prompts.CASUAL_PROMPT, prompts.RELAX, _TONED, "quotations", MESSAGE, (0.2, 0.7), 0.1, _toned
)
JUDGED = {aim.name: aim for aim in (STANDARD, SIMPLE, SHORTER, FORMAL, CASUAL)}
