"""The text of a PDF: a line for each printed line, and a blank one between paragraphs.

PDFium gives the characters and their places. The thresholds here are set by hand.

words        a page's characters as rows of words, with accents and superscripts
ink          which of them a reader can see
columns      the order of a page's lines, and the numbers in its margins
furniture    page numbers, and running headers and footers
paragraphs   where paragraphs end, and where footnotes go
"""

from contextlib import closing

import pypdfium2 as pdfium

from engine.documents import sandbox
from engine.documents.formats.pdf import columns, furniture, paragraphs, words
from engine.documents.formats.pdf.words import Line
from engine.documents.layout import Layout
from engine.errors import InputError, TooLargeError
from engine.files import File

MAX_PAGES = 2000
PAGE_BYTES = 30_000
"""What a page counts as towards the time allowed, since a PDF's pages are compressed."""


def read(file: File, layout: Layout) -> None:
    try:
        with closing(pdfium.PdfDocument(file.data)) as document:
            if len(document) > MAX_PAGES:
                raise TooLargeError(f"{file.name} has over {MAX_PAGES:,} pages. Send it in parts.")
            sandbox.allow(file.name, len(file.data), PAGE_BYTES * len(document))
            pages = [_lines(document, number, layout) for number in range(len(document))]
    except pdfium.PdfiumError as error:
        if "password" in str(error).lower():
            raise InputError(f"{file.name} has a password. Save a copy without one.") from error
        raise InputError(f"{file.name} is damaged, or is not a PDF. Save or download it again.") from error
    if not any(pages):
        raise InputError(
            f"{file.name} has no text: its pages are pictures, as a scan's are. "
            "Run it through OCR (text recognition) first, and send the result."
        )
    if blank := sum(not page for page in pages):
        layout.remark(
            f"{blank} of {len(pages)} pages had no text. They may be blank, or scans that need OCR."
        )
    layout.extract(paragraphs.joined(furniture.removed(pages, layout)))


def _lines(document: pdfium.PdfDocument, number: int, layout: Layout) -> list[Line]:
    rows = columns.without_line_numbers(words.rows(document, number, layout), layout)
    return [Line.of(row) for row in columns.in_order(rows)]
