"""What the poem adapter learns from: each poem of the bank, and some of its lines again after a cue.

A cue names a line's last word beforehand, and so teaches the adapter to forecast the words that a poem will
rhyme on. Cues are side branches, which the rest of the poem never sees.
"""

from collections.abc import Iterator
from random import Random

from engine.poem.bank import Specimen, specimens
from engine.poem.forms import FREE_VERSE, plan
from engine.poem.search.poet import ADAPTER, CUE, label, opening
from engine.poem.source import spellings
from evaluation.adapters.packing import Lesson

__all__ = ["ADAPTER", "lessons"]

CUED = 0.85
"""The share of answering lines that are also learnt after their cue."""


def lessons() -> Iterator[Lesson]:
    random = Random(0)
    return (list(_examples(poem, random)) for poem in specimens() if poem.form != FREE_VERSE)


def _examples(poem: Specimen, random: Random) -> Iterator[tuple[str, str]]:
    count = len(poem.lines)
    context = opening(poem.request, label(poem.form, count))
    yield context, f" {poem.title}\n"
    context += f" {poem.title}\n"
    rhymes = [line.rhyme for stanza in plan(poem.form, count, "a" * count) for line in stanza]
    for number, line in enumerate(poem.lines):
        yield context, f"{line}\n"
        if rhymes[number] and rhymes[number] in rhymes[:number]:
            cue = f" {list(spellings(line))[-1]}\n"
            yield context + CUE, cue + line if random.random() < CUED else cue.rstrip()
        context += f"{line}\n"
