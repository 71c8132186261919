"""Changing a poem as the user's words say. The writer edits it, and so shows which lines they concern."""

import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from engine.english.words import NUMBERS, word_set
from engine.models.writer.types import Example, Prompt, Request, Writer
from engine.poem.brief import Brief, asked_form, asked_lines
from engine.poem.commission import LABEL, REQUEST, Commission, Written, title_and_lines
from engine.poem.forms import FREE_VERSE, MAX_LINES
from engine.poem.free import verse
from engine.poem.source import spellings, words
from engine.poem.word_classes import FRAMING, FUNCTION, RELATIVES, stem

SAMPLES, TEMPERATURE, LINE_TEMPERATURE = 5, 0.6, 1.0
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_CARDINALS = ("one", "two", "three", "four", "five", "six", "seven", "eight")
_RHYMING, _AGAINST = word_set("rhyme rhymes rhyming rhymed"), word_set("no not don't dont without stop")
_SHAPING = word_set(
    """shorter shorten longer lengthen lines long verse stanza poem version add another make made write try
    want like prefer please pls bit little lot much just can could should would i'd"""
)
"""The words of a plain request for another shape."""
_LINE = re.compile(rf"\bline (\d\d?|{'|'.join(_CARDINALS)})\b|\b(\d\w\w|last|{'|'.join(_ORDINALS)}) line\b")


def _example(request: str, old: str, change: str, new: str) -> Example:
    return Example(_asking(request, old, change), new, LABEL)


def _asking(request: str, poem: str, change: str) -> str:
    return f"{request}\n\n{poem}\n\nChange: {change}"


_OARS = """Title: The Oars
You taught me on the pond, Dad, with your hands
Closed over mine, until the boat went straight.
{}
Happy birthday. I still face backward
To see where I have come from, and it's you."""
_GATE = """Title: The Gate
Thank you, Ida, for minding the house.
{}
The post lay sorted on the kitchen table.
{}"""
_SHUT, _WAITED = "We came home late and found the gate was shut,", "It felt as if the place had waited up."
PROMPT = Prompt(
    "You revise the user's poem as the change after it asks, in the same plain voice. Make that change in "
    "full, copy the lines that it does not concern, and reply with the whole poem.",
    (
        _example(
            "birthday poem for my dad",
            _OARS.format("I thought that I was rowing by myself."),
            "mention his terrible whistling",
            _OARS.format("You whistled, out of tune, to keep the stroke."),
        ),
        _example(
            "thanks to my neighbour Ida",
            _GATE.format(_SHUT, _WAITED),
            "funnier",
            _GATE.format(
                "The ferns have never looked so well, the traitors.",
                "The cat would like to know when we next leave.",
            ),
        ),
        _example(
            "birthday poem for my dad",
            _OARS.format("I thought that I was rowing by myself."),
            "he's my grandpa, and it was a river",
            _OARS.format("I thought that I was rowing by myself.").replace("pond, Dad", "river, Grandpa"),
        ),
        _example(
            "thanks to my neighbour Ida",
            _GATE.format("…", _WAITED),
            "write the missing line 2",
            _GATE.format("We came back after dark to a lit porch,", _WAITED),
        ),
    ),
    REQUEST,
    fixed=True,
)


def named_line(change: str, count: int) -> int | None:
    """The line that the words point to, counted from 0."""
    if not (found := _LINE.search(change.lower())):
        return None
    name = found[1] or found[2]
    if name[0].isdigit():
        return int(name.rstrip("stndrh")) - 1
    return count - 1 if name == "last" else (_CARDINALS if found[1] else _ORDINALS).index(name)


def new_shape(change: str, form: str, count: int) -> tuple[str, int | None] | None:
    """The form and length that the words ask for. "Make the title shorter" asks for something else."""
    if other := asked_form(change):
        return None if other == form else (other, asked_lines(change))
    for clause in re.split(r"[,;.]| and | but ", change):
        said = set(words(clause))
        if said - FUNCTION - _SHAPING - NUMBERS - _RHYMING - _AGAINST:
            continue
        if said & _RHYMING and bool(said & _AGAINST) != (form == FREE_VERSE):
            return FREE_VERSE if said & _AGAINST else "quatrain", None
        if lines := asked_lines(clause.strip()):
            return form, min(lines + count * ("add" in said), MAX_LINES)
        if said & {"shorter", "shorten"}:
            return form, max(count - 2, 2) if count <= 8 else count // 8 * 4
        adds_a_stanza = said & {"verse", "stanza"} and said & {"add", "another", "more"}
        if adds_a_stanza or said & {"longer", "lengthen"}:
            return form, min(count + (3 if form == FREE_VERSE else min(count, 4)), MAX_LINES)
    return None


def edits(writer: Writer, job: Commission, poem: Written, change: str) -> list[Written]:
    """The writer's versions that differ from the poem, the most careful first."""
    shown = verse.shown_as(poem.title, poem.lines)
    most = len(poem.lines) + 5
    request = Request(
        _asking(job.brief.text, shown, change),
        LABEL,
        max_tokens=verse.TOKENS_PER_LINE * most + len(shown) // 4,
        lines=most,
        stop=f"\n{REQUEST}:",
        temperature=TEMPERATURE,
        draft=shown,
    )
    _, *others = verse.seeded(request, job, SAMPLES)
    written = verse.asked(writer, PROMPT, [replace(request, temperature=0), *others])
    found = (title_and_lines(each.text) for each in written if each.finished)
    is_about_title = not {"title", "call", "called"}.isdisjoint(words(change))
    versions = (Written(title if is_about_title and title else poem.title, lines) for title, lines in found)
    return [each for each in versions if each.lines and each[:2] != (poem.title, list(poem.lines))]


def other_lines(writer: Writer, job: Commission, poem: Written, number: int) -> list[Written]:
    """The poem with other words for one line, counted from 0."""
    before, after = list(poem.lines[:number]), list(poem.lines[number + 1 :])
    gapped = verse.shown_as(poem.title, [*before, "…", *after])
    request = Request(
        _asking(job.brief.text, gapped, f"write the missing line {number + 1}"),
        LABEL,
        f"{verse.shown_as(poem.title, before)}\n",
        2 * verse.TOKENS_PER_LINE,
        temperature=LINE_TEMPERATURE,
    )
    written = verse.asked(writer, PROMPT, verse.seeded(request, job, verse.SAMPLES))
    lines = dict.fromkeys(each.text for each in written if each.finished and each.text not in poem.lines)
    return [Written(poem.title, [*before, line, *after]) for line in lines]


def heeding(brief: Brief, change: str, poem: Written, versions: Sequence[Written]) -> Brief:
    """With the user's words that the writer brought in, and those that it took out."""
    had = set(map(stem, words(" ".join(poem.lines))))
    stems = [set(map(stem, words(" ".join(each.lines)))) for each in versions]
    meant = [word for word in spellings(change) if word.lower() not in FUNCTION | FRAMING]
    wanted = [
        word
        for word in meant
        if stem(word.lower()) not in had and 2 * sum(stem(word.lower()) in own for own in stems) > len(stems)
    ]
    suspects = {*map(str.lower, meant), *(RELATIVES if RELATIVES & set(words(change)) else ())}
    unwanted = [
        word
        for word in words(" ".join(poem.lines))
        if word in suspects and 2 * sum(stem(word) in own for own in stems) < len(stems)
    ]
    return replace(brief, wanted=tuple(wanted), unwanted=tuple(unwanted))


def untouched(poem: Written, version: Written) -> dict[int, str]:
    """The poem's lines that the version kept, by number. A line that it added displaces the one before."""
    old, new = ([tuple(words(line)) for line in each.lines] for each in (poem, version))
    kept = dict(enumerate(poem.lines))
    for kind, start, end, _, _ in SequenceMatcher(None, old, new).get_opcodes():
        for at in () if kind == "equal" else range(start, end) or [max(start - 1, 0)]:
            kept.pop(at, None)
    return kept
