"""From a sentence's candidates to its options: the distinct edits that pass the rules, each with its risk."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from engine.models.language import LanguageModel
from engine.models.prompts import Completion
from engine.resources import Resources
from engine.spin import agreement
from engine.spin.analysis import Analysis
from engine.spin.lexicon import Thesaurus, Words
from engine.spin.results import Mode
from engine.spin.rewrite.alignment import Edit, Option, keys, split
from engine.spin.rewrite.candidates.moves import moves, splits
from engine.spin.rewrite.candidates.padding import trims
from engine.spin.rewrite.checks import formality, rules
from engine.spin.rewrite.checks.corrections import CORRECT, respellings
from engine.spin.rewrite.choosing import MAX_EDIT_RISK, gain
from engine.spin.rewrite.judge import Judge
from engine.spin.rewrite.sources import Source
from engine.spin.swap import neural
from engine.spin.swap.candidates import Tier

CROWDED = 10
"""Characters between two edits."""
RULES: dict[Mode, Sequence[rules.Rule]] = {
    "standard": rules.STANDARD,
    "simple": rules.RESHAPED,
    "shorter": rules.RESHAPED,
    "correct": CORRECT,
}
_TRIMMED = (*rules.MOVED, rules.removes_only_free_words)
"""Stock phrases are right by construction, so they are only kept off what is protected, and not judged."""


def options(
    resources: Resources,
    source: Source,
    candidates: Sequence[Completion],
    mode: Mode,
    model: LanguageModel | None,
) -> list[Option]:
    if mode == "formal":
        return formality.options(
            resources, source, [each.text for each in candidates if each.finished and each.text]
        )
    edits = checked(resources, source, candidates, mode, model)
    if mode == "correct":
        return [Option(edit, 0.0) for edit in edits]
    offered = [Option(edit, 0.0) for edit in edits]
    if resources.settings.models.masked:
        swaps = _swaps(resources, source, mode, known={(edit.start, edit.end, edit.new) for edit in edits})
        offered += [swap for swap in swaps if swap.risk <= MAX_EDIT_RISK[mode]]
    risks = resources.get(Judge).risks(source.text, [each.edit for each in offered], mode)
    found = [Option(edit, max(own, risk)) for (edit, own), risk in zip(offered, risks, strict=True)]
    if mode != "standard":
        found += [
            Option(edit, 0.0) for edit in trims(source) if _passes(resources, source, edit, mode, _TRIMMED)
        ]
    return [option for option in found if option.risk <= MAX_EDIT_RISK[mode]]


def _swaps(
    resources: Resources, source: Source, mode: Mode, known: set[tuple[int, int, str]]
) -> Iterator[Option]:
    """What the word lists offer besides, at the risk that their own ranking gives. The judge may raise it."""
    analysis = Analysis(source.text, resources.get(Words), protect=source.locked)
    analysis.british = source.british
    for sentence in analysis.sentences:
        for places, risks in neural.weighed(resources, analysis, sentence, Tier.PARTIAL):
            for phrase, risk in risks.items():
                made = agreement.change(analysis, places, phrase) if risk <= neural.USUAL_RISK else None
                if (
                    made
                    and (key := (made.start, made.end, made.new)) not in known
                    and _passes(resources, source, Edit(*key), mode)
                ):
                    yield Option(Edit(*key), risk)


def checked(
    resources: Resources,
    source: Source,
    candidates: Sequence[Completion],
    mode: Mode,
    model: LanguageModel | None,
) -> list[Edit]:
    """The edits that serve the mode and break no rule."""
    edits = proposed(source, candidates, model, joined=mode != "correct")
    if mode == "standard":
        edits += moves(source, resources.get(Words))
    elif mode == "simple":
        edits += splits(source)
    passed = [edit for edit in edits if _passes(resources, source, edit, mode)]
    if mode == "correct":
        parts = (part for edit in edits if edit not in passed for part in respellings(source, edit))
        passed += [part for part in parts if _passes(resources, source, part, mode)]
    return passed


def _passes(
    resources: Resources, source: Source, edit: Edit, mode: Mode, only: Sequence[rules.Rule] = ()
) -> bool:
    new = edit.applied(source.text)
    if not keys(new) or gain(source.text, edit, mode) <= 0:
        return False
    rewrite = rules.Rewrite(source, source.text, new, resources.get(Words), resources.get(Thesaurus))
    return not rules.broken(rewrite, only or (rules.MOVED if edit.move else RULES[mode]))


def proposed(
    source: Source, candidates: Sequence[Completion], model: LanguageModel | None, joined: bool = True
) -> list[Edit]:
    """Each edit once, with its votes."""
    found: dict[tuple[int, int, str], Edit] = {}
    for candidate in candidates:
        for edit in _edits(source, candidate, model, joined) if candidate.finished and candidate.text else ():
            if earlier := found.get(key := (edit.start, edit.end, edit.new)):
                edit = replace(earlier, votes=earlier.votes + 1, crowded=earlier.crowded and edit.crowded)
            found[key] = edit
    return list(found.values())


def _edits(
    source: Source, candidate: Completion, model: LanguageModel | None, joined: bool
) -> Iterator[Edit]:
    found = list(split(source, candidate.text, joined))
    for at, (edit, span) in enumerate(found):
        gaps = (
            later.start - earlier.end for (earlier, _), (later, _) in pairwise(found[max(at - 1, 0) : at + 2])
        )
        edit = replace(edit, crowded=any(gap <= CROWDED for gap in gaps))
        if model:
            first, last = (
                len(model.encode(f" {candidate.text[:at]}".rstrip())) for at in (span.start, span.stop)
            )
            edit = replace(edit, log_probs=candidate.log_probs[first : last + 1], adapted=candidate.adapted)
        yield edit
