"""From a user's file to a document."""

from collections.abc import Iterator

from engine import work
from engine.documents import FORMATS, formats, sandbox
from engine.documents.document import Document, FileDocument
from engine.documents.layout import Layout
from engine.errors import InputError, TooLargeError
from engine.files import MB, File

MAX_PROSE = 300_000
"""In characters."""
MAX_TEXT_BYTES = 5 * MB
"""For a format that holds no pictures."""

_WITH_PICTURES = (".docx", ".odt", ".epub", ".rtf", ".pdf")


def open_document(file: File, reflow: bool = True) -> Document:
    """Read a file of one of the `FORMATS`. With `reflow`, a PDF's lines are joined into paragraphs."""
    if file.suffix not in (*FORMATS, ""):
        raise InputError(f"I cannot read {file.suffix} files. Send one of: {', '.join(FORMATS)}.")
    if file.suffix not in _WITH_PICTURES and len(file.data) > MAX_TEXT_BYTES:
        raise TooLargeError(
            f"{file.name} has {len(file.data):,} bytes, and the limit is {MAX_TEXT_BYTES:,}. Split it."
        )
    with work.reserve(sandbox.seconds(len(file.data))):
        (layout,) = sandbox.stream(_parse, file, reflow)
        return FileDocument(file, layout)


def _parse(file: File, reflow: bool) -> Iterator[Layout]:
    sandbox.allow(file.name, len(file.data))
    yield formats.read(file, MAX_PROSE, reflow)
