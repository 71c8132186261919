"""Runs the hard checks on the good rewrites in data/pairs.jsonl, and rewrites the snapshot of their refusals.

A test compares the two, so that a change to a check shows as a difference in what it refuses.
"""

from collections import Counter
from collections.abc import Iterator

from bot.core.config import load_config
from engine import Engine
from engine.resources import Resources
from engine.spin.rewrite.facts import Rewrite, problems
from engine.spin.rewrite.modes import JUDGED
from evaluation.spin.candidates import DATA, rows, whole

SNAPSHOT = DATA / "pairs_refused.tsv"
MODES = ("standard", "simple", "shorter")
"""Those whose texts in the file are what the writer would be given. `formal` is given corrected text."""


def refusals(resources: Resources) -> Iterator[str]:
    for number, row in enumerate(rows("pairs"), 1):
        for aim in (JUDGED[mode] for mode in MODES if mode in row):
            source = whole(resources, row["text"], aim)
            for new in row[aim.name]:
                if found := problems(Rewrite(source, new), aim.checks):
                    yield f"{aim.name}\t{number}\t{found[0].rule}\t{found[0].message}"


def main() -> None:
    found = list(refusals(Engine(load_config()).resources))
    SNAPSHOT.write_text("".join(f"{line}\n" for line in found), "utf-8")
    refused = Counter(line.partition("\t")[0] for line in found)
    for mode in MODES:
        print(f"{mode}: {refused[mode]} of {sum(len(row.get(mode, ())) for row in rows('pairs'))} refused")


if __name__ == "__main__":
    main()
