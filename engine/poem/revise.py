"""Metre and rhyme from a writer that cannot be searched: it drafts, is told what failed, and revises."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from string import ascii_lowercase
from typing import NamedTuple

from engine.errors import UnavailableError
from engine.models.writer.types import Request, Writer
from engine.poem.bank import Bank
from engine.poem.checks import Checker, describe
from engine.poem.commission import LABEL, Commission, Written, title_and_lines, title_of
from engine.poem.forms import UNRHYMED
from engine.poem.search.poet import prompt_for
from engine.problems import Problem
from engine.resources import Resources

MAX_ROUNDS = 4
"""Then the quick model writes the lines that still fail."""
_CANDIDATES = 3
_TOKENS_PER_LINE = 20
_TEMPERATURE = 0.8
_HELPED = "The writer could not make {} of the lines scan and rhyme, so a smaller model wrote those."


class _Draft(NamedTuple):
    title: str
    lines: list[str]
    passed: dict[int, str]
    problems: list[Problem]


def revise(
    resources: Resources,
    writer: Writer,
    job: Commission,
    fallback: Callable[[Commission], Iterator[Written]] | None,
) -> Iterator[Written]:
    """Each round goes on from the draft with most good lines."""
    checker = Checker(resources, job)
    prompt, nearest = prompt_for(job, resources.get(Bank))
    prompt = replace(prompt, examples=(*prompt.examples, *nearest), fixed=False)
    best = _checked(checker, job, job.title, [])
    for number in range(MAX_ROUNDS):
        request = Request(
            _asking(checker, job, best),
            LABEL,
            "",
            _TOKENS_PER_LINE * (job.length + 1),
            job.length + 1,
            "",
            _TEMPERATURE,
        )
        seeds = range(job.seed + number * _CANDIDATES, job.seed + (number + 1) * _CANDIDATES)
        written = writer.write(prompt, [replace(request, seed=seed) for seed in seeds])
        drafts = [_checked(checker, job, *title_and_lines(each.text)) for each in written]
        drafts.sort(key=lambda draft: (-len(draft.passed), checker.rules.debt(draft.lines)))
        best = max(drafts[0], best, key=lambda draft: len(draft.passed))
        title = title_of(job, best.title, checker.rules)
        if not best.problems:
            yield Written(
                title, best.lines, [Written(title, each.lines) for each in drafts[1:] if not each.problems]
            )
            return
        yield Written(title, best.lines[: min(set(range(job.length)) - best.passed.keys())])
    if not fallback:
        raise UnavailableError(
            f"The writer's poem does not scan and rhyme. {best.problems[0].message} Try again."
        )
    for each in fallback(replace(job, title=title, given=best.passed)):
        yield each._replace(note=_HELPED.format(job.length - len(best.passed)))


def _checked(checker: Checker, job: Commission, title: str, offered: Sequence[str]) -> _Draft:
    lines = [job.given.get(at) or "".join(offered[at : at + 1]) for at in range(job.length)]
    passed, problems = dict(job.given), []
    for at, text in enumerate(lines):
        if at not in passed:
            found = list(checker.problems(at, text, passed))
            passed |= {} if found else {at: text}
            problems += found
    return _Draft(title, lines, passed, problems)


def _asking(checker: Checker, job: Commission, draft: _Draft) -> str:
    lines = checker.lines[: job.length]
    rhymes = dict.fromkeys(line.rhyme for line in lines if line.rhyme)
    letters: Mapping[str, str] = dict(zip(rhymes, ascii_lowercase, strict=False))
    scheme = "".join(letters.get(line.rhyme, UNRHYMED) for line in lines)
    metres = ", then ".join(dict.fromkeys(describe(line.metre) for line in lines))
    initials = " ".join(line.initial for line in lines if line.initial)
    form = f"{len(lines)} lines of {metres}, rhymed {scheme}{initials and f', starting {initials}'}"
    asked = f"{job.brief.text} ({form})"
    if not any(draft.lines):
        return asked
    shown = "\n".join(line or "…" for line in draft.lines)
    faults = " ".join(problem.message for problem in draft.problems)
    return f"{asked}\n\nThe draft:\n{shown}\n\n{faults} Keep the other lines, and give the whole poem."
