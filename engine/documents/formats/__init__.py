"""One reader for each format. Each has `read(file, layout)`, and is meant to run in the sandbox.

table, markdown, html, subtitles         text files, written back byte for byte around the changes
docx, odt, epub                          zips of markup; `package` opens and repacks them, `xml` scans them
styles, revisions                        what a word processor's styles mean; Word's tracked changes
pdf/, rtf                                only their text is read
"""

from importlib import import_module

from engine.documents.layout import Layout
from engine.files import File

_READERS = {
    **dict.fromkeys([".csv", ".tsv"], "table"),
    **dict.fromkeys([".md", ".markdown"], "markdown"),
    **dict.fromkeys([".html", ".htm"], "html"),
    **dict.fromkeys([".srt", ".vtt"], "subtitles"),
    **{f".{name}": name for name in ("docx", "odt", "epub", "pdf", "rtf")},
}


def read(file: File, max_prose: int | None = None, reflow: bool = True) -> Layout:
    """A file's layout, by its name's ending. Any other ending is plain text."""
    layout = Layout(file.name, max_prose)
    if file.suffix in _READERS:
        import_module(f"{__name__}.{_READERS[file.suffix]}").read(file, layout)
    else:
        layout.add(0, len(layout.load(file, "plain")))
    if reflow and file.suffix == ".pdf":
        from engine.documents.reflow import reflowed

        text, layout = reflowed(layout.source), Layout(file.name, notes=layout.notes)
        layout.extract(text)
    return layout
