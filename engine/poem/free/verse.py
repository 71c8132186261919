"""Free verse: the writer samples several poems at once, and those that pass the checks are ranked."""

import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from engine import work
from engine.english.text import words as tokens
from engine.english.words import CLOSERS, NUMBERS, STOPS
from engine.errors import UnavailableError
from engine.models.writer.types import Completion, Example, Prompt, Request, Writer
from engine.poem.bank import Bank
from engine.poem.brief import Brief
from engine.poem.commission import LABEL, REQUEST, TITLE, Commission, Written, title_and_lines, title_of
from engine.poem.forms import FREE_VERSE
from engine.poem.free.judge import PROBE, Floats, Judge
from engine.poem.rules import Rules
from engine.poem.source import words
from engine.problems import Problem
from engine.resources import Resources

SAMPLES, TEMPERATURE = 10, 0.4
USUAL_LINES = range(4, 9)
MAX_LINE_WORDS, TOKENS_PER_LINE = 16, 14
MAX_ALIKE = 0.35
"""The share of their words that two poems may have in common, and still be a choice."""
INSTRUCTION = (
    "You write unrhymed poems of four short lines on request, in the manner of Robert Frost: plain speech, "
    "one concrete scene, and a last line that turns it. Write as the person who asks, to the person it is "
    "for. Use the names and facts given, and invent none about anyone. No rhyme, no flowery words."
)
_YEARS = re.compile(rf"\b(\d+|{'|'.join(sorted(NUMBERS))}) years?\b", re.IGNORECASE)
_MARKUP = re.compile(r"[^\w\s,.;:!?'’\"“”()£$€%&–—-]|_")


class Sample(NamedTuple):
    written: Written
    states: Floats | None
    problems: list[Problem]


def prompt(brief: Brief, bank: Bank) -> Prompt:
    """The examples of the occasion. Each such prompt is read once, and kept."""
    shown = [poem for poem in bank.poems if (poem.form, poem.kind) == (FREE_VERSE, brief.occasion)]
    examples = (Example(poem.request, shown_as(poem.title, poem.lines), LABEL) for poem in shown)
    return Prompt(INSTRUCTION, tuple(examples), REQUEST, fixed=True)


def shown_as(title: str, lines: Sequence[str]) -> str:
    return "\n".join([f"{TITLE} {title}", *lines])


def write(resources: Resources, writer: Writer, job: Commission, length: int | None) -> Written:
    """The best poem, with the runners-up that differ from it and from each other.

    It starts with the `given` lines. If no sample passes, the writer is asked once more, with the reason.
    """
    advice = ""
    for _ in range(2):
        drawn = samples(resources, writer, job, length, advice)
        if sound := [each for each in drawn if not each.problems]:
            poems, read = [each.written for each in sound], [each.states for each in sound]
            best, *others = _distinct(ranked(resources, writer, job, poems, read))
            return best._replace(others=others)
        advice = min(drawn, key=lambda each: len(each.problems)).problems[0].message
    raise UnavailableError("The writer found no free verse that would do. Try again, or choose another form.")


def samples(
    resources: Resources, writer: Writer, job: Commission, length: int | None, advice: str = ""
) -> list[Sample]:
    brief, rules, given = job.brief, job.rules(resources), list(job.given.values())
    title = job.title or (title_of(job, "", rules) if given else "")
    passages = job.source.nearest(brief.said, 1) if job.source.imitated else []
    told = [
        brief.text,
        f"Write {length} lines." if length else "",
        *(f"Begin with the line: {line}" for line in given),
        *(f"Take after these lines: {' / '.join(each.splitlines())}" for each in passages),
        advice,
    ]
    most = (length or USUAL_LINES[-1]) + (not title) - len(given)
    request = Request(
        "\n".join(filter(None, told)),
        LABEL,
        f"{shown_as(title, given)}\n" if title else "",
        TOKENS_PER_LINE * (most + 1),
        most + (not length),
        f"\n{REQUEST}:",
        TEMPERATURE,
        probe=PROBE,
    )
    written = asked(writer, prompt(brief, resources.get(Bank)), seeded(request, job, SAMPLES))
    found = []
    for each in written:
        own, lines = title_and_lines(each.text)
        lines = [*given, *(line for line in lines if line not in given)][: length or None]
        faults = list(problems(lines, job, rules, [length] if length else USUAL_LINES))
        if not each.finished:
            faults.append(Problem("length", "", "Keep it short."))
        found.append(Sample(Written(title or title_of(job, own, rules), lines), each.states, faults))
    return found


def states(resources: Resources, writer: Writer, brief: Brief, poems: Sequence[Written]) -> list[Floats]:
    """The judge's input for poems from elsewhere: the writer reads each as if it were its own."""
    requests = [
        Request(brief.text, LABEL, probe=PROBE, answer=shown_as(each.title, each.lines)) for each in poems
    ]
    read = writer.write(prompt(brief, resources.get(Bank)), requests)
    return [each.states for each in read if each.states is not None]


def asked(writer: Writer, prompt: Prompt, requests: Sequence[Request]) -> list[Completion]:
    with work.reserve(writer.cost(requests), batched=True):
        return writer.write(prompt, requests)


def seeded(request: Request, job: Commission, count: int) -> list[Request]:
    return [
        replace(request, seed=zlib.crc32(ascii((job.seed, request.text, n)).encode())) for n in range(count)
    ]


def problems(
    lines: Sequence[str], job: Commission, rules: Rules, lengths: Sequence[int]
) -> Iterator[Problem]:
    """What is certainly wrong with a poem. A line that was `given` is its author's own affair."""
    if len(lines) not in lengths:
        yield Problem("length", "", f"Write {lengths[0]} lines.")
    known = set(words(" ".join([job.brief.text, *job.given.values()]))) | set(job.brief.said)
    said: list[str] = []
    for text in lines:
        own = words(text)
        is_repeated = " ".join(own) in " ".join(said) and len(own) > 2
        said += own
        if text in job.given.values():
            continue
        if not 0 < len(own) <= MAX_LINE_WORDS or _MARKUP.search(text) or is_repeated:
            yield Problem("line", text, "Write short lines of plain words.")
        elif not rules.permits(said, len(own)) or own in map(words, job.spurned):
            yield Problem("barred", text, f"Do not write: {text}")
        if job.brief.is_personal:
            facts = [word for word in _capitalised(text) if not rules.may_capitalise(word)]
            facts += [] if re.search(r"\d", job.brief.text) else _YEARS.findall(text)
            yield from (
                Problem("fact", x, f"Do not bring in “{x}”.") for x in facts if x.lower() not in known
            )
    if lines and not (lines[-1].rstrip(CLOSERS).endswith(STOPS) or lines[-1] in job.given.values()):
        yield Problem("ending", "", "End with a full stop.")


def ranked(
    resources: Resources,
    writer: Writer,
    job: Commission,
    poems: Sequence[Written],
    read: Sequence[Floats | None] = (),
) -> list[Written]:
    """Best first. A poem that leaves out a name or a `wanted` word comes after any that has it."""
    judge, rules = resources.get(Judge), job.rules(resources)
    if writer.identity != judge.weights.model or len(poems) == 1:
        read = [None] * len(poems)
    ranks = [
        (len(rules.unnamed(poem.lines)), -judge.free(poem.lines, rules, own))
        for poem, own in zip(poems, read or states(resources, writer, job.brief, poems), strict=True)
    ]
    return [poems[at] for at in sorted(range(len(poems)), key=ranks.__getitem__)]


def _capitalised(line: str) -> list[str]:
    """The words with a capital that no sentence's start explains."""
    return [
        word.text.replace("’", "'").partition("'")[0]
        for word in tokens(line)
        if word.text[0].isupper() and re.search(r"[\w,;] $", line[: word.start])
    ]


def _distinct(poems: Sequence[Written]) -> list[Written]:
    """Those that are like none before them, and then the rest."""
    kept: list[Written] = []
    for poem in poems:
        own = set(words(" ".join(poem.lines)))
        others = (set(words(" ".join(each.lines))) for each in kept)
        if all(len(own & other) <= MAX_ALIKE * len(own | other) for other in others):
            kept.append(poem)
    return kept + [poem for poem in poems if all(poem.lines != each.lines for each in kept)]
