"""Verse: poems on a topic, rhymes for a word, and a poem as a picture."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from engine import work
from engine.errors import InputError
from engine.files import File
from engine.poem.forms import DEFAULT_FORM, FORMS, MAX_LINES, plan
from engine.resources import Resources
from engine.settings import PoemMethod
from engine.styles import Style

__all__ = ["DEFAULT_FORM", "FORMS", "MAX_LINES", "Poem", "poem", "poem_card", "rhymes"]

_UNKNOWN_TOPIC = "I know none of those words in English, so the poem may stray from its title."
_NO_MODEL = "`models.language` is none, so the markov method wrote this."
_MARKOV_FORM = "The markov method keeps only a form's number of lines, not its metre or rhyme."


@dataclass(frozen=True, slots=True)
class Poem:
    title: str
    lines: list[str]
    """An empty string stands between stanzas."""
    seed: int
    """Gives this poem again, with the same topic and options."""
    note: str = ""

    @property
    def text(self) -> str:
        return "\n".join([self.title, "", *self.lines])


def poem(
    resources: Resources,
    topic: str = "",
    *,
    form: str = DEFAULT_FORM,
    lines: int | None = None,
    seed: int | None = None,
    style: Style | str | None = None,
    method: PoemMethod | None = None,
) -> Poem:
    """Write a poem, reporting each finished stanza as a preview.

    `form` is a name from `FORMS` or a rhyme scheme such as "abba". With no topic, the seed picks one.
    The poem takes after Frost unless `style` says otherwise.
    """
    from engine.poem.source import Source, open_source
    from engine.poem.topic import Topic

    if seed is None:
        seed = random.randrange(1_000_000)
    elif seed < 0:
        raise InputError("`seed` cannot be negative.")
    about = Topic.read(topic, seed)
    stanzas = plan(form, lines, about.title)
    opened = open_source(resources, style)
    notes = [opened.note]
    settings = resources.settings
    writing: Iterator[Sequence[str]]
    if settings.models.language and (method or settings.poem.method) == "neural":
        from engine.poem.neural import Poet

        poet = resources.get(Poet)
        with work.loading():
            source = opened.derived(Source.of)
        writing = poet.write(about, stanzas, source, seed)
        notes.append("" if poet.knows(about) else _UNKNOWN_TOPIC)
    else:
        from engine.poem.markov import Chain

        with work.loading():
            chain = opened.derived(Chain)
        writing = chain.write(about, stanzas, seed)
        notes.append(_NO_MODEL if method == "neural" else "")
        notes.append("" if form == DEFAULT_FORM else _MARKOV_FORM)

    written: list[str] = []
    work.report("Writing", 0, len(stanzas))
    for done, stanza in enumerate(writing, 1):
        written += ["", *stanza] if written else stanza
        work.report("Writing", done, len(stanzas), preview=Poem(about.title, written, seed).text)
    return Poem(about.title, written, seed, " ".join(filter(None, notes)))


def poem_card(resources: Resources, title: str, lines: list[str]) -> File:
    """A poem typeset as a PNG picture. An empty line parts stanzas; the title may be empty."""
    from engine.poem.card import draw

    return File(name="poem.png", data=draw(title, lines))


def rhymes(resources: Resources, word: str, top: int = 20) -> list[str]:
    """Perfect rhymes for an English word, commonest first. Some words, such as "orange", have none."""
    from engine.english.obscenity import is_obscene
    from engine.english.text import words
    from engine.poem.sounds import Sounds

    if len(found := words(word)) != 1:
        raise InputError("Give one word to rhyme with.")
    sounds = resources.get(Sounds)
    if not (sound := sounds.get(found[0].text.lower().replace("’", "'"))):
        raise InputError(
            "That word is not in the pronouncing dictionary. Check its spelling, or try another."
        )
    return [rhyme for rhyme in sounds.rhymes(sound) if not is_obscene(rhyme)][: max(top, 0)]
