"""Changes to a text by offsets, and the ways to show them."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace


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


def moved(offset: int, changes: Iterable[Change]) -> int:
    """Where an offset that lies inside no change is once they are made."""
    return offset + sum(len(change.new) - len(change.old) for change in changes if change.end <= offset)


def annotated(changes: Iterable[Change]) -> list[Change]:
    """Changes that show both wordings, as `old <new>`."""
    return [replace(change, new=f"{change.old} <{change.new}>") for change in changes]


def spintax(text: str, places: Iterable[Sequence[Change]]) -> str:
    """The text with each place's choices as `{old|new|…}`. Its own braces and bars get a backslash."""
    groups = (
        replace(choices[0], new="{" + "|".join([choices[0].old, *(each.new for each in choices)]) + "}")
        for choices in places
    )
    return apply(text, groups, lambda plain: re.sub(r"[{|}\\]", r"\\\g<0>", plain))
