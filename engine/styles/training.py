"""A user's files to a trained style, within their quota."""

from collections.abc import Sequence
from pathlib import Path
from typing import IO

import numpy as np

from engine import work
from engine.corpus.reading import Reader
from engine.errors import TooLargeError
from engine.files import File
from engine.ngram import Model
from engine.ngram.model import WHOLE
from engine.resources import Resources
from engine.settings import Settings
from engine.styles import private
from engine.styles.cache import StyleCache
from engine.styles.names import trainable
from engine.styles.results import Trained
from engine.styles.store import StyleStore
from engine.styles.stored import open_archive
from engine.styles.writing import write_style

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
    return Trained(name, int(counts.sum()), int(np.count_nonzero(counts)), replaced, reader.findings.skipped)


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
