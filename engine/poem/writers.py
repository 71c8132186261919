"""Chooses who writes a poem in metre: the poet, a writer that revises, or else the quick model."""

from collections.abc import Callable, Iterator
from functools import cache

from engine import work
from engine.english.pronunciation import Pronunciations
from engine.models.writer.choice import choose_poet
from engine.models.writer.loading import get_poet, get_writer, quick_writer
from engine.models.writer.local import LocalWriter
from engine.poem.brief import Brief
from engine.poem.commission import Commission, Written
from engine.poem.revise import revise
from engine.poem.search.poet import Poet
from engine.poem.source import words
from engine.resources import Resources

SECONDS_PER_LINE = 3.5
"""Of a search, on two cores."""


def write(resources: Resources, job: Commission) -> Iterator[Written]:
    """The poem so far, again and again until it is whole."""

    def search(job: Commission, writer: LocalWriter | None = None) -> Iterator[Written]:
        with work.reserve(SECONDS_PER_LINE * (job.length - len(job.given))):
            yield from resources.get(_poet)(writer or resources.get(quick_writer)).write(job)

    poet = get_poet(resources)
    if not poet and choose_poet(resources).name and (writer := get_writer(resources)):
        return revise(resources, writer, job, search if resources.settings.models.language else None)
    return search(job, poet)


def knows(resources: Resources, brief: Brief) -> bool:
    """Whether any word of the subject is in the pronouncing dictionary, or is a name."""
    return bool(brief.names) or any(map(resources.get(Pronunciations).get, words(brief.subject)))


def _poet(resources: Resources) -> Callable[[LocalWriter], Poet]:
    return cache(lambda writer: Poet(resources, writer))
