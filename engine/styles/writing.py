"""Text to a style's file."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

from engine import work
from engine.ngram.archive import VERSION, ArchiveWriter
from engine.ngram.train import write_model

KEPT_TEXT_BYTES = 16_000_000
"""About how much of its text a style keeps, for the methods that want more than counts."""


def write_style(
    file: IO[bytes], scratch: Path, texts: Iterable[tuple[str, str]], order: int = 4, min_count: int = 1
) -> None:
    """`texts` are as `write_model` takes them; `scratch` is a folder for temporary files."""
    digest = hashlib.sha256(f"{VERSION} {order} {min_count}".encode())
    sizes: Counter[str] = Counter()

    def recorded(writer: ArchiveWriter) -> Iterator[tuple[str, str]]:
        for part, lines in texts:
            data = f"{lines}\n".encode(errors="replace")
            digest.update(data)
            if sizes[part] < KEPT_TEXT_BYTES:
                writer.append(f"{part}/text", data)
            sizes[part] += len(data)
            yield part, lines

    with ArchiveWriter(file, scratch) as writer:
        facts = write_model(writer, recorded(writer), order, min_count)
        work.report("Saving")
        writer.finish(facts | {"identity": digest.hexdigest()[:16], "bytes": sizes})
