"""What a style's text is made of."""

import re
from typing import Annotated

from bot.plugin import Context, Field, Mark, Reply, command
from engine import GramStats, Stats

NAMES = ("words", "bigrams", "trigrams")


class Figures(Reply):
    name: str
    bytes: int
    lines: int
    sentences: int
    grams: list[GramStats]


@command(
    examples={"news": re.compile(r"\.png$"), "pictures=false twitter": re.compile(r"Words +[\d,]+\n")},
    deadline=120,
    category="settings",
    history=False,
)
def stats(
    ctx: Context,
    text: str = "",
    pictures: Annotated[bool, Field(description="Plot the commonest words and the coverage.")] = True,
) -> Figures:
    """Show what a style's text is made of.

    Give the style's name, or none for your current one.
    """
    found = ctx.engine.stats(ctx.style(text.strip()), pictures)
    table = _table(found)
    commonest = ", ".join(word for word, _ in found.grams[0].commonest[:10])
    return Figures(
        text=f"{found.name}\n{table}\nCommonest: {commonest}",
        marks=[
            Mark(start=0, end=len(found.name), kind="bold"),
            Mark(start=len(found.name) + 1, end=len(found.name) + 1 + len(table), kind="pre"),
        ],
        files=found.pictures,
        note=found.note,
        name=found.name,
        bytes=found.bytes,
        lines=found.lines,
        sentences=found.sentences,
        grams=found.grams,
    )


def _table(found: Stats) -> str:
    """Two columns, narrow enough for a phone."""
    words, about = found.grams[0], "~" * found.estimated
    rows = [
        ("Bytes", f"{found.bytes:,}"),
        ("Lines", f"{found.lines:,}"),
        ("Sentences", f"{about}{found.sentences:,}"),
        ("Words", f"{words.total:,}"),
        *((f"Distinct {name}", f"{gram.distinct:,}") for name, gram in zip(NAMES, found.grams, strict=True)),
        ("Words / distinct", f"{words.total / max(words.distinct, 1):.1f}"),
        ("Words / sentence", f"{about}{words.total / max(found.sentences, 1):.1f}"),
        ("Words to cover 50%", f"{words.cover_half:,}"),
        ("Words to cover 90%", f"{words.cover_most:,}"),
    ]
    width = max(len(value) for _, value in rows)
    return "\n".join(f"{label:<19}{value:>{width}}" for label, value in rows)
