"""Text to learn from: users' files, the catalogue's corpora and the starter texts.

reading     users' files, folders and zips as blocks of prose; `tables` and `chats` read the labelled kinds
catalogue   the public corpora and their downloads; `layouts` and `gutenberg` read them
labelled    a text with its topic, genre or author
starter/    the short texts that ship with the package
coverage    how many n-grams cover a text; `plots` draws it
"""

from engine.documents import FORMATS
from engine.files import File
from engine.resources import Resources

TRAINING_FORMATS = (*FORMATS, ".json", ".zip")
_EXPORTS = (".txt", ".json", ".html", ".zip")


def chat_authors(resources: Resources, file: File) -> dict[str, int]:
    """Those who wrote most in a chat export, each with their number of words. Any other file has none."""
    from engine import work
    from engine.corpus.reading import Reader, Selection
    from engine.documents import sandbox

    limit = resources.settings.styles.max_upload_mb
    if file.suffix not in _EXPORTS or len(file.data) > limit * 1e6:
        return {}
    reader = Reader(Selection([file], limit))
    with work.reserve(sandbox.seconds(len(file.data))):
        for _ in reader:
            pass
    return reader.findings.authors
