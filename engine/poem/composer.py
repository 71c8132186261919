"""Carries out one request for verse, by whichever method and writer its form calls for."""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import get_args

from engine import work
from engine.abilities import why_no_writer
from engine.errors import InputError, UnavailableError
from engine.models.writer.types import Writer
from engine.poem import writers
from engine.poem.bank import Bank
from engine.poem.brief import Brief, title_case
from engine.poem.commission import Commission, Written
from engine.poem.forms import DEFAULT_FORM, FREE_VERSE, Stanza, nearest_form, plan
from engine.poem.free import verse
from engine.poem.markov import Chain
from engine.poem.reading import understood
from engine.poem.result import Poem
from engine.poem.source import VerseSource, open_source
from engine.resources import Resources
from engine.settings import PoemMethod
from engine.styles import Style

_UNKNOWN_TOPIC = "I know none of those words in English, so the poem may stray from its title."
_NO_MODEL = "`models.language` is none, so the markov method wrote this."
_MARKOV_FORM = "The markov method keeps only a form's number of lines, not its metre or rhyme."


class Composer:
    def __init__(
        self, resources: Resources, seed: int | None, style: Style | str | None, method: PoemMethod | None
    ) -> None:
        if seed is not None and seed < 0:
            raise InputError("`seed` cannot be negative.")
        if method not in (None, *get_args(PoemMethod)):
            raise InputError(f"There is no method `{method}`. Use one of: {', '.join(get_args(PoemMethod))}.")
        models = resources.settings.models
        has_model = bool(models.language or models.remote or models.writer not in (None, "auto"))
        self.resources, self._style = resources, style
        self.seed = random.randrange(1_000_000) if seed is None else seed
        self.is_neural = has_model and (method or resources.settings.poem.method) == "neural"
        self.has_writer = self.is_neural and not why_no_writer(resources)
        self._stands_in = method == "neural" and not has_model

    def writer(self, task: str) -> Writer:
        if self.has_writer and (writer := writers.writer_of(self.resources)):
            return writer
        if not self.is_neural:
            raise InputError(f"The markov method cannot {task}.")
        raise UnavailableError(
            f"I cannot {task} without a writer. There is none: {why_no_writer(self.resources)}."
        )

    def understand(self, brief: Brief, is_plain: bool = False) -> Brief:
        if not self.is_neural:
            return brief
        work.report("Reading the request")
        writer = None if is_plain else writers.writer_of(self.resources)
        return understood(brief, self.resources.get(Bank), writer)

    def commission(
        self,
        brief: Brief,
        form: str,
        lines: int | None,
        title: str = "",
        given: Mapping[int, str] | None = None,
    ) -> Commission:
        stanzas = plan(form, lines, brief.acrostic)
        with work.loading():
            source = open_source(self.resources, self._style).derived(VerseSource.of)
        if not title and (stanzas[0][0].initial or brief.is_bare):
            title = title_case(brief.acrostic) if stanzas[0][0].initial else brief.title
        return Commission(brief, nearest_form(form, stanzas), stanzas, source, self.seed, title, given or {})

    def free(self, job: Commission, lines: int | None) -> Poem:
        """Free verse, with its runners-up as `alternatives`."""
        if not self.is_neural:
            return self.measured(job, FREE_VERSE)
        work.report("Writing")
        written = verse.write(self.resources, self.writer("write free verse"), job, lines)
        return self.finished(job, FREE_VERSE, written)

    def measured(self, job: Commission, form: str, meanwhile: str = "") -> Poem:
        """A poem in metre, with its runners-up. The preview is `meanwhile`, or else the poem so far."""
        label = "Looking for a rhymed one too" if meanwhile else "Writing"
        work.report(label, 0, job.length, meanwhile)
        writing: Iterable[Written] = (
            writers.write(self.resources, job) if self.is_neural else self._markov(job, form)
        )
        for written in writing:
            made = self.finished(job, form, written)
            work.report(label, len(written.lines), job.length, meanwhile or made.text)
        return made

    def finished(self, job: Commission, form: str, written: Written) -> Poem:
        strays = self.is_neural and not writers.knows(self.resources, job.brief)
        notes = open_source(self.resources, self._style).note, written.note, _UNKNOWN_TOPIC * strays

        def poem(each: Written) -> Poem:
            lines = list(each.lines if form == FREE_VERSE else in_stanzas(each.lines, job.plan))
            return Poem(each.title, lines, self.seed, form=form)

        note = " ".join(filter(None, notes))
        return replace(poem(written), note=note, alternatives=list(map(poem, written.others)))

    def _markov(self, job: Commission, form: str) -> list[Written]:
        with work.loading():
            chain = open_source(self.resources, self._style).derived(Chain)
        written = [line for stanza in chain.write(job.brief, job.plan, self.seed) for line in stanza]
        lines = [job.given.get(at, line) for at, line in enumerate(written[: job.length])]
        notes = _NO_MODEL * self._stands_in, _MARKOV_FORM * (form != DEFAULT_FORM)
        return [Written(job.title or job.brief.title, lines, note=" ".join(filter(None, notes)))]


def in_stanzas(lines: Sequence[str], stanzas: Sequence[Stanza]) -> Iterator[str]:
    rest = iter(lines)
    for number, stanza in enumerate(stanzas):
        if taken := list(islice(rest, len(stanza))):
            yield from ["", *taken] if number else taken
