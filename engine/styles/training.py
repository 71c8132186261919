"""Text to a style's file."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO

import numpy as np

from engine import work
from engine.corpus.reading import Reader
from engine.errors import TooLargeError
from engine.files import File
from engine.ngram import Model
from engine.ngram.archive import VERSION, Writer
from engine.ngram.model import WHOLE
from engine.ngram.train import write_model
from engine.resources import Resources
from engine.settings import Settings
from engine.styles import Trained, private
from engine.styles.cache import StyleCache
from engine.styles.names import trainable
from engine.styles.store import StyleStore
from engine.styles.stored import open_archive

KEPT_TEXT_BYTES = 16_000_000
"""About how much of its text a style keeps, for the methods that want more than counts."""
MAX_BYTES_PER_TEXT_BYTE, SPARE_BYTES = 6, 10_000_000
"""The bound on a private style's size. English stays under it at any length."""
TRAINING_SECONDS = 6.0
"""What the largest private style costs. A zip's size says nothing of its text's, so all count as that."""


def unpacked_limit(settings: Settings, sources: Sequence[File | Path], owner: str | None) -> int:
    """How many megabytes zips may hold. An owner's quota covers files as sent and as unpacked."""
    if owner is None:
        return settings.styles.max_unpacked_mb
    limit = settings.styles.max_upload_mb
    if sum(len(source.data) for source in sources if isinstance(source, File)) > limit * 1e6:
        raise TooLargeError(f"A private style can learn from up to {limit} MB. Send a smaller file.")
    return min(limit, settings.styles.max_unpacked_mb)


def train(
    resources: Resources, name: str, owner: str | None, reader: Reader, order: int, min_count: int
) -> Trained:
    name = trainable(name)
    store = StyleStore(resources.settings)
    path = store.path(name, owner)
    with work.reserve(TRAINING_SECONDS), store.writing(name, owner) as file:
        replaced = path.exists()
        if owner is None:
            write_style(file, path.parent, ((WHOLE, block) for block in reader), order, min_count)
        else:
            _write_within_quota(resources.settings, file, path, list(reader), order, min_count)
    resources.get(StyleCache).drop_stale()
    model = Model(open_archive(path))
    counts = model.counts.levels[0].counts[model.codebook.words.start :]
    return Trained(name, int(counts.sum()), int(np.count_nonzero(counts)), replaced, reader.skipped)


def _write_within_quota(
    settings: Settings, file: IO[bytes], path: Path, blocks: list[str], order: int, min_count: int
) -> None:
    """Text in which little repeats makes huge tables. Its rarest n-grams are pruned until they fit."""
    text_bytes = sum(len(block.encode(errors="replace")) for block in blocks)
    allowed = MAX_BYTES_PER_TEXT_BYTE * text_bytes + SPARE_BYTES
    private.require_room(settings, MAX_BYTES_PER_TEXT_BYTE * text_bytes, replacing=path)
    for factor in (1, 2, 4):
        file.seek(0)
        file.truncate()
        write_style(file, path.parent, ((WHOLE, block) for block in blocks), order, min_count * factor)
        if file.tell() <= allowed:
            return
    raise TooLargeError("This text would make a style many times its own size. Send a part of it.")


def write_style(
    file: IO[bytes], scratch: Path, texts: Iterable[tuple[str, str]], order: int = 4, min_count: int = 1
) -> None:
    """`texts` are as `write_model` takes them; `scratch` is a folder for temporary files."""
    digest = hashlib.sha256(f"{VERSION} {order} {min_count}".encode())
    sizes: Counter[str] = Counter()

    def recorded(writer: Writer) -> Iterator[tuple[str, str]]:
        for part, lines in texts:
            data = f"{lines}\n".encode(errors="replace")
            digest.update(data)
            if sizes[part] < KEPT_TEXT_BYTES:
                writer.append(f"{part}/text", data)
            sizes[part] += len(data)
            yield part, lines

    with Writer(file, scratch) as writer:
        facts = write_model(writer, recorded(writer), order, min_count)
        work.report("Saving")
        writer.finish(facts | {"identity": digest.hexdigest()[:16], "bytes": sizes})
