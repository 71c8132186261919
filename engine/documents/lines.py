"""Keeping a word on every line of a subtitle. An empty line would end its cue, and cut off what follows."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from operator import itemgetter

from engine.documents.edits import Change, apply_within, difference

MAX_REACH = 12
"""How many lines away a spare word is looked for."""
NOTHING = "…"
"""What a line shows if there is none."""

_WORD = re.compile(r"(?:\[[^\[\]]*+\]|\S)+")


def without_empty_lines(
    prose: str, lines: Sequence[tuple[int, int]], changes: Sequence[Change]
) -> list[Change]:
    """Changes that each lie within a line, with words passed along to any line that they would empty."""
    by_line = defaultdict(list)
    for change in changes:
        by_line[bisect_right(lines, change.start, key=itemgetter(0)) - 1].append(change)
    texts = {line: apply_within(prose, *lines[line], found) for line, found in by_line.items()}
    moved = {line: _WORD.findall(text) for line, text in texts.items() if text != text.strip()}

    def words(line: int) -> list[str]:
        return moved.get(line) or _WORD.findall(texts.get(line, prose[slice(*lines[line])]))

    for empty in [line for line in texts if prose[slice(*lines[line])].strip() and not words(line)]:
        spare = next((line for line in _neighbours(prose, lines, empty) if len(words(line)) > 1), None)
        if spare is None:
            moved[empty] = [NOTHING]
            continue
        reach = range(min(empty, spare), max(empty, spare) + 1)
        pool = [word for line in reach for word in words(line)]
        ends = accumulate(len(words(line)) + (line == empty) - (line == spare) for line in reach)
        edges = [0, *ends]
        moved |= {line: pool[edges[at] : edges[at + 1]] for at, line in enumerate(reach)}
    for line, new in moved.items():
        by_line[line] = difference(prose[slice(*lines[line])], " ".join(new), lines[line][0])
    return [change for line in sorted(by_line) for change in by_line[line]]


def _neighbours(prose: str, lines: Sequence[tuple[int, int]], line: int) -> list[int]:
    """The other lines of the same paragraph, nearest first."""
    found = []
    for step in (1, -1):
        for other in range(line + step, line + step * MAX_REACH, step):
            if not 0 <= other < len(lines) or prose[lines[min(other, other - step)][1]] != " ":
                break
            found.append(other)
    return sorted(found, key=lambda other: abs(other - line))
