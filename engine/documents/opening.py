"""Choosing a file's reader by its name."""

from engine.documents import FORMATS
from engine.documents.docx import MB, WordFile
from engine.documents.html import Page
from engine.documents.layout import Document, TextFile
from engine.documents.markdown import open_markdown
from engine.errors import InputError, TooLargeError
from engine.files import File

MOST_SOURCE = 5 * MB
MOST_PROSE = 300_000


def open_document(file: File) -> Document:
    if file.suffix not in (*FORMATS, ""):
        raise InputError(f"I cannot reword {file.suffix} files. Send one of: {', '.join(FORMATS)}.")
    if file.suffix == ".docx":
        document: Document = WordFile(file)
    elif file.suffix in (".html", ".htm"):
        _check(file, len(file.data), MOST_SOURCE, "bytes")
        document = Page(file)
    else:
        _check(file, len(text := file.text()), MOST_PROSE, "characters")
        document = open_markdown(file) if file.suffix in (".md", ".markdown") else TextFile(file, text)
    _check(file, len(document.prose), MOST_PROSE, "characters")
    return document


def _check(file: File, size: int, most: int, unit: str) -> None:
    if size > most:
        raise TooLargeError(f"{file.name} has {size:,} {unit}, and the limit is {most:,}. Send it in parts.")
