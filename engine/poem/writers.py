"""Who writes a poem in metre: the poet, a writer that revises, or else the quick model."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache

from engine import work
from engine.abilities import why_no_writer
from engine.english.pronunciation import Pronunciations
from engine.models.writer.choice import choose_poet
from engine.models.writer.loading import get_poet, get_writer, quick_writer
from engine.models.writer.local import LocalWriter
from engine.models.writer.types import Writer
from engine.poem.brief import Brief
from engine.poem.commission import Commission, Written
from engine.poem.free import verse
from engine.poem.free.judge import Judge
from engine.poem.revise import revise
from engine.poem.search.poet import Poet
from engine.poem.source import words
from engine.resources import Resources

SECONDS_PER_LINE = 3.5
"""Of a search, on two cores."""
JUDGED_LINES = range(2, 7)
"""The lengths of poem whose endings the judge knows."""
NATS_PER_GRADE = 12.0


def writer_of(resources: Resources) -> Writer | None:
    return None if why_no_writer(resources) else get_writer(resources)


def write(resources: Resources, job: Commission) -> Iterator[Written]:
    """The poem so far, again and again until it is whole."""

    def search(job: Commission, writer: LocalWriter | None = None) -> Iterator[Written]:
        with work.reserve(SECONDS_PER_LINE * (job.length - len(job.given))):
            poet = resources.get(_poet)(writer or resources.get(quick_writer))
            yield from _judged(resources, job, poet.write)

    poet = get_poet(resources)
    if not poet and choose_poet(resources).name and (writer := get_writer(resources)):
        return revise(resources, writer, job, search if resources.settings.models.language else None)
    return search(job, poet)


def knows(resources: Resources, brief: Brief) -> bool:
    """Whether any word of the subject is in the pronouncing dictionary, or is a name."""
    return bool(brief.names) or any(map(resources.get(Pronunciations).get, words(brief.subject)))


def _judged(
    resources: Resources, job: Commission, search: Callable[[Commission], Iterator[Written]]
) -> Iterator[Written]:
    """The search, whose whole poems the writer then reads, if the judge was fitted to that writer.

    Where no ending is good, it goes back once, and writes all but the poem's start afresh.
    """
    for written in search(job):
        yield written
    judge, writer, last = resources.get(Judge), writer_of(resources), job.length - 1
    if not (writer and writer.identity == judge.weights.model and job.length in JUDGED_LINES):
        return
    if last in job.given or job.stop:
        return

    def graded(found: Written) -> list[tuple[float, Written]]:
        poems = [found._replace(others=()), *found.others]
        grades = map(judge.sense, verse.states(resources, writer, job.brief, poems))
        return list(zip(grades, poems, strict=True))

    def worth(pair: tuple[float, Written]) -> float:
        return pair[1].score + NATS_PER_GRADE * pair[0]

    poems = graded(written)
    grade, best = max(poems, key=worth)
    if grade < judge.weights.poor_ending and not job.given and last > 2:
        kept = dict(enumerate(best.lines[: last - 3 or 1]))
        *_, again = search(
            replace(job, title=best.title, given=kept, spurned=best.lines[1:], seed=job.seed + 1)
        )
        poems = max(poems, graded(again), key=lambda found: max(found, key=worth)[0])
    best, *others = (poem for _, poem in sorted(poems, key=worth, reverse=True))
    yield best._replace(others=others)


def _poet(resources: Resources) -> Callable[[LocalWriter], Poet]:
    return cache(lambda writer: Poet(resources, writer))
