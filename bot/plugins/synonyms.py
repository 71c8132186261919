"""/synonyms: other words for one word in its sentence."""

import re
from collections.abc import Sequence
from typing import Annotated

from bot.plugin import Context, Field, InputError, Mark, Reply, command
from engine import Synonym

STARRED = re.compile(r"(\*{1,2})([^*\s](?:[^*]*[^*\s])?)\1")


class SynonymsReply(Reply):
    words: list[Synonym] = Field(default_factory=list)


@command(
    examples={
        "a *bright* student": re.compile("smart|clever"),
        "The talks *began* on Monday.": re.compile("^started"),
        "happy": re.compile("pleased|glad"),
    },
    prompt="Send a sentence with one word between stars, such as: a *bright* student",
    phrases=["another word for", "give me synonyms for", "what else can I say instead of"],
)
def synonyms(
    ctx: Context,
    text: str,
    start: Annotated[int | None, Field(ge=0, description="Where the word starts, in code points.")] = None,
    end: Annotated[int | None, Field(ge=0, description="Where the word ends.")] = None,
    top: Annotated[int, Field(ge=1, le=30, description="The most alternatives to give.")] = 8,
) -> SynonymsReply:
    """Find other words for one word in its sentence.

    Put the word between stars, or in bold.
    """
    if start is None and end is None:
        text, start, end = _marked_word(text, ctx.marks)
    if start is None or end is None:
        raise InputError("Give both `start` and `end`, or neither.")
    words = ctx.engine.synonyms(text, start, end, top=top)
    listing = ", ".join(synonym.word for synonym in words)
    return SynonymsReply(text=listing or f"I know no other word for “{text[start:end]}” there.", words=words)


def _marked_word(text: str, marks: Sequence[Mark]) -> tuple[str, int, int]:
    """The sentence without its stars, and the span that was starred, formatted or given alone."""
    if found := STARRED.search(text):
        before, word, after = text[: found.start()], found[2], text[found.end() :]
        return before + word + after, len(before), len(before + word)
    if marks:
        mark = min(marks, key=lambda mark: mark.kind != "bold")
        return text, mark.start, mark.end
    if 0 < len(text.split()) <= 2:
        return text, 0, len(text)
    raise InputError("Put the word between stars, like this: a *bright* student")
