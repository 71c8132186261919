"""How each of the catalogue's corpora is laid out in its files."""

import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from engine import work
from engine.corpus import gutenberg
from engine.corpus.labelled import LabelledText
from engine.corpus.reading import blocks_of

_BROWN_TAG = re.compile(r"/[^/\s]*(?=\s|$)")
_BROWN_SPACING = [
    (re.compile(r"([;?!]) \1"), r"\1"),
    (re.compile(r"(``|[(\[]) "), r"\1"),
    (re.compile(r" (''|[.,;:?!)\]])(?=\s|$)"), r"\1"),
    (re.compile(r"``|''"), '"'),
]


def frost(files: list[Path]) -> Iterator[LabelledText]:
    """One book each."""
    for file in files:
        poems = gutenberg.poems(file.read_text(encoding="utf-8-sig"))
        if not poems:
            raise ValueError(f"{file.name} holds no verse")
        yield LabelledText("", "\n\n".join(poems) + "\n")


def bbc(files: list[Path]) -> Iterator[LabelledText]:
    """One article each, labelled by section. Reprints are left out."""
    seen = set()
    for found, file in _members(files[0], r"bbc/(\w+)/\d+\.txt"):
        article = "\n".join(filter(None, map(str.strip, file)))
        if article not in seen:
            seen.add(article)
            yield LabelledText(found[1], f"{article}\n")


def brown(files: list[Path]) -> Iterator[LabelledText]:
    """One sample each, labelled by genre, with a sentence on each line."""
    genres = {
        name: genre
        for _, file in _members(files[0], r"brown/cats\.txt")
        for name, genre in map(str.split, filter(str.strip, file))
    }
    for found, file in _members(files[0], r"brown/(c[a-r]\d\d)"):
        text = "\n".join(filter(None, map(str.strip, _BROWN_TAG.sub("", file.read()).splitlines())))
        for pattern, replacement in _BROWN_SPACING:
            text = pattern.sub(replacement, text)
        yield LabelledText(genres.get(found[1], ""), f"{text}\n")


def swiftkey(files: list[Path]) -> Iterator[LabelledText]:
    """Blocks of lines, labelled blogs, news or twitter."""
    labels = set()
    for found, file in _members(files[0], r"final/en_US/en_US\.(blogs|news|twitter)\.txt"):
        for block in blocks_of(file):
            labels.add(found[1])
            yield LabelledText(found[1], block)
    if len(labels) < 3:
        raise ValueError("it lacks the English blogs, news or twitter file")


def _members(path: Path, pattern: str) -> Iterator[tuple[re.Match[str], io.TextIOWrapper]]:
    """The files in a zip whose names match. The published corpora hold a few stray bytes."""
    with zipfile.ZipFile(path) as archive:
        matches = [found for name in sorted(archive.namelist()) if (found := re.fullmatch(pattern, name))]
        for done, found in enumerate(matches):
            work.report(f"Reading {path.name}", done, len(matches))
            with io.TextIOWrapper(archive.open(found[0]), encoding="utf-8-sig", errors="replace") as file:
                yield found, file


LAYOUTS = {"frost": frost, "bbc": bbc, "brown": brown, "swiftkey": swiftkey}
