"""Changes to a text by offsets, and the ways to find and show them."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import partial

TOKEN = re.compile(r"(?P<word>\w+(?:['’]\w+)*)|[^\w\s]")
"""What a difference counts in: a word or a mark."""


@dataclass(frozen=True, slots=True)
class Change:
    """`old`, which is the original's code points from `start` to `end`, becomes `new`."""

    start: int
    end: int
    old: str
    new: str


def apply(text: str, changes: Iterable[Change], between: Callable[[str], str] = str) -> str:
    """The text after changes that are in order and apart. What lies `between` them may be converted."""
    parts, done = [], 0
    for change in changes:
        parts += [between(text[done : change.start]), change.new]
        done = change.end
    return "".join([*parts, between(text[done:])])


def apply_within(text: str, start: int, end: int, changes: Iterable[Change]) -> str:
    """A stretch of the text, after changes that lie inside it."""
    shifted = (replace(each, start=each.start - start, end=each.end - start) for each in changes)
    return apply(text[start:end], shifted)


def touches(start: int, end: int, spans: Sequence[tuple[int, int]]) -> bool:
    """Whether a stretch reaches into any of the spans, which are in order and apart."""
    index = bisect_right(spans, start, key=lambda span: span[1])
    return index < len(spans) and spans[index][0] < end


def difference(old: str, new: str, offset: int = 0) -> list[Change]:
    """The word-level diff of two sentences. `offset` is where `old` begins in its text."""
    before, after = list(TOKEN.finditer(old)), list(TOKEN.finditer(new))
    matcher = SequenceMatcher(None, [each[0] for each in before], [each[0] for each in after], autojunk=False)
    kept = [
        (before[first + step].span(), after[second + step].span())
        for first, second, size in matcher.get_matching_blocks()
        for step in range(size)
    ]
    changes, old_at, new_at = [], 0, 0
    for (old_start, old_end), (new_start, new_end) in [*kept, ((len(old), 0), (len(new), 0))]:
        if old[old_at:old_start] != new[new_at:new_start]:
            changes.append(
                _without_shared_space(offset + old_at, old[old_at:old_start], new[new_at:new_start])
            )
        old_at, new_at = old_end, new_end
    return changes


def _without_shared_space(start: int, old: str, new: str) -> Change:
    while old[:1].isspace() and old[:1] == new[:1]:
        start, old, new = start + 1, old[1:], new[1:]
    while old[-1:].isspace() and old[-1:] == new[-1:]:
        old, new = old[:-1], new[:-1]
    return Change(start, start + len(old), old, new)


def annotated(changes: Iterable[Change]) -> list[Change]:
    """Changes that show both wordings, as `old <new>`."""
    return [replace(change, new=f"{change.old} <{change.new}>") for change in changes]


def spintax(text: str, places: Iterable[Sequence[Change]]) -> str:
    """The text with each place's choices as `{old|new|…}`. Its own braces and bars get a backslash."""
    escaped = partial(re.compile(r"[{|}\\]").sub, r"\\\g<0>")

    def group(choices: Sequence[Change]) -> Change:
        texts = [choices[0].old, *(each.new for each in choices)]
        return replace(choices[0], new="{" + "|".join(map(escaped, texts)) + "}")

    return apply(text, map(group, places), escaped)
