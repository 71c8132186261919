"""Texts to time on, which nothing was tuned to: the BBC's articles."""

from collections.abc import Iterator

from engine import Engine
from engine.corpus import catalogue
from engine.english import text as english


def articles(engine: Engine) -> Iterator[str]:
    catalogue.get(engine.resources, "bbc")
    return (document.text for document in catalogue.documents(engine.resources, "bbc"))


def sentences(engine: Engine) -> Iterator[str]:
    """The first of each article, after its headline."""
    return (article[slice(*english.sentences(article)[1])] for article in articles(engine))


def passages(engine: Engine, words: int) -> Iterator[str]:
    """Whole paragraphs, up to the one that reaches so many words."""
    paragraphs: list[str] = []
    for article in articles(engine):
        for paragraph in filter(str.strip, article.split("\n")):
            paragraphs.append(paragraph)
            if len((text := "\n\n".join(paragraphs)).split()) >= words:
                yield text
                paragraphs = []
