"""Chooses who writes a poem: the local writer, a remote one, or the quick model where there is neither."""

from collections.abc import Iterator

from engine.english.pronunciation import Pronunciations
from engine.models.local import LocalWriter
from engine.models.writer import get_writer, quick_writer
from engine.poem.brief import Brief
from engine.poem.neural.poet import Commission, Poet
from engine.poem.source import words
from engine.resources import Resources


def write(resources: Resources, job: Commission) -> Iterator[tuple[str, list[str]]]:
    """The title and the lines so far, again and again until the poem is whole."""
    writer = get_writer(resources)
    if writer is None:
        yield from resources.get(quick_poet).write(job)
    elif writer.model:
        yield from resources.get(local_poet).write(job)
    else:
        from engine.poem.neural.remote import write_remotely

        fallback = (
            (lambda rest: resources.get(quick_poet).write(rest))
            if resources.settings.models.language
            else None
        )
        yield from write_remotely(resources, writer, job, fallback)


def knows(resources: Resources, brief: Brief) -> bool:
    """Whether any word of the subject is in the pronouncing dictionary, or is a name."""
    return bool(brief.names) or any(map(resources.get(Pronunciations).get, words(brief.subject)))


def local_poet(resources: Resources) -> Poet:
    writer = get_writer(resources)
    assert isinstance(writer, LocalWriter)
    return Poet(resources, writer)


def quick_poet(resources: Resources) -> Poet:
    return Poet(resources, resources.get(quick_writer))
