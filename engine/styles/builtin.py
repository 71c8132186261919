"""The built-in styles: from a catalogue corpus once it is present, and until then from a starter text."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain, groupby
from pathlib import Path

from engine.corpus import catalogue, starter
from engine.corpus.labelled import LabelledText
from engine.resources import Resources


@dataclass(frozen=True, slots=True)
class CorpusPart:
    corpus: str
    label: str = ""
    """The part of the corpus to use; empty for all of it."""


STYLES = {
    **{label: CorpusPart("swiftkey", label) for label in ("chat", "blogs", "news", "twitter")},
    "frost": CorpusPart("frost"),
    "bbc": CorpusPart("bbc"),
    **{
        f"bbc/{label}": CorpusPart("bbc", label)
        for label in ("business", "entertainment", "politics", "sport", "tech")
    },
    "brown": CorpusPart("brown"),
}

STARTERS = {
    "swiftkey": {"chat": "chat", "blogs": "blogs", "news": "news", "twitter": "twitter"},
    "frost": {"": "verse"},
}
"""For each corpus that has them, the starter text that stands in for each label."""

CHAT = "chat"
"""No corpus has everyday messages, so its starter text stays, as one more part of `swiftkey`. Users may have
a trained style of this name already, so a trained one may take the name, and is found first."""


def available(resources: Resources) -> list[str]:
    usable = {name for name in catalogue.CATALOGUE if name in STARTERS or catalogue.present(resources, name)}
    return [name for name, source in STYLES.items() if source.corpus in usable]


def tables(resources: Resources, corpus: str, fetched: bool) -> Path:
    """The file of the corpus's styles or, unless `fetched`, of its starter's. It is built on first use."""
    from engine.ngram.archive import VERSION

    starters = _starter_identity(corpus)
    identity = f"{catalogue.identity(resources, corpus)}-{starters}" if fetched else f"starter-{starters}"

    def build(folder: Path) -> None:
        from engine.styles.writing import write_style

        documents = _starter(corpus)
        if fetched:
            chat = (document for document in documents if document.label == CHAT)
            documents = chain(catalogue.documents(resources, corpus), chat)
        with (folder / f"{corpus}.style").open("w+b") as file:
            write_style(file, folder, _parts(corpus, documents))

    return resources.built(f"styles/{corpus}-{VERSION}-{identity}", build) / f"{corpus}.style"


def _parts(corpus: str, documents: Iterator[LabelledText]) -> Iterator[tuple[str, str]]:
    from engine.corpus.reading import gather

    labelled = any(source.label for source in STYLES.values() if source.corpus == corpus)
    for label, group in groupby(documents, lambda document: document.label if labelled else ""):
        for block in gather(document.text for document in group):
            yield label, block


def _starter(corpus: str) -> Iterator[LabelledText]:
    names = STARTERS.get(corpus, {})
    return (LabelledText(label, starter.text(name).rstrip()) for label, name in names.items())


@cache
def _starter_identity(corpus: str) -> str:
    return f"{zlib.crc32(''.join(document.text for document in _starter(corpus)).encode()):x}"
