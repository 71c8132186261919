"""Text to a model's tables."""

from collections.abc import Iterable
from io import BytesIO
from typing import Any

from engine.english.text import is_word
from engine.errors import InputError
from engine.ngram.archive import Archive, ArchiveWriter
from engine.ngram.counting import write_counts
from engine.ngram.encoding import TextEncoder
from engine.ngram.model import WHOLE, Model
from engine.ngram.vocabulary import Strings

ORDERS = range(3, 7)


def write_model(
    writer: ArchiveWriter, texts: Iterable[tuple[str, str]], order: int, min_count: int = 1
) -> dict[str, Any]:
    """Write the tables that `Model` reads, and return the facts that belong with them.

    `texts` gives a part's name with some of its lines; one part's texts must be adjacent. Each part gets
    tables of its own, and `WHOLE` gets those of all. N-grams rarer than `min_count` are left out.
    """
    if order not in ORDERS:
        raise InputError(f"`order` must be from {ORDERS[0]} to {ORDERS[-1]}.")
    encoder = TextEncoder()
    spans: dict[str, slice] = {}
    for part, lines in texts:
        start = spans[part].start if part in spans else len(encoder) - 1
        encoder.add(lines)
        spans[part] = slice(start, len(encoder))
    spans[WHOLE] = slice(None)
    encoded = encoder.finish()
    if not is_word(encoded.keys[-1]):
        raise InputError("There are no words to learn from. Give a file with some text in it.")
    Strings.write(writer, "keys", encoded.keys)
    Strings.write(writer, "cased", encoded.cased)
    codes, size = encoded.codes, len(encoded.keys)
    del encoded
    for part, span in spans.items():
        write_counts(writer, part, codes[span], size, order, min_count)
    return {"order": order, "min_count": min_count}


def from_lines(lines: Iterable[str], order: int = 3) -> Model:
    """A model of a small text, held in memory."""
    file = BytesIO()
    with ArchiveWriter(file) as writer:
        writer.finish(write_model(writer, [(WHOLE, "\n".join(lines))], order))
    return Model(Archive(file, file.getvalue()))
