"""Verse: poems on request, their next lines, rhymes for a word, and a poem as a picture.

brief         the request, read: its subject, names, occasion and form
forms         verse forms, and the plan of a poem's lines
metre         where a word may stand in a line
word_classes  the closed classes of words that verse treats with care
source        the text that a poem takes after, and must not copy
neural/       the default method; its examples, adapter and fitted weights are in data/
markov        the instant method
card          typesetting
"""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING, assert_never, get_args

from engine import work
from engine.english.words import lookup_form
from engine.errors import InputError
from engine.files import File
from engine.poem.forms import DEFAULT_FORM, FORMS, MAX_LINES, Stanza, nearest_form, plan
from engine.resources import Resources
from engine.settings import PoemMethod
from engine.styles import Style

if TYPE_CHECKING:
    from engine.poem.brief import Brief

__all__ = ["FORMS", "MAX_LINES", "Poem", "next_line", "poem", "poem_card", "rewrite_line", "rhymes"]

MAX_LINE_LENGTH = 200
_UNKNOWN_TOPIC = "I know none of those words in English, so the poem may stray from its title."
_NO_MODEL = "`models.language` is none, so the markov method wrote this."
_MARKOV_FORM = "The markov method keeps only a form's number of lines, not its metre or rhyme."
_NO_RHYME = "I know no rhyme for the last word of your line, so it goes unanswered."


@dataclass(frozen=True, slots=True)
class Poem:
    title: str
    lines: list[str]
    """An empty string stands between stanzas."""
    seed: int
    """Gives this poem again, with the same topic and options."""
    note: str = ""
    form: str = DEFAULT_FORM

    @property
    def text(self) -> str:
        return "\n".join([self.title, "", *self.lines])


def poem(
    resources: Resources,
    topic: str = "",
    *,
    form: str | None = None,
    lines: int | None = None,
    seed: int | None = None,
    style: Style | str | None = None,
    method: PoemMethod | None = None,
    first: str = "",
) -> Poem:
    """Write a poem, reporting the poem so far as a preview.

    `topic` is a subject or a whole request. With none, the seed picks one. `form` is a name from `FORMS` or a
    rhyme scheme such as "abba"; by default the request's own words decide, or else it is a quatrain.
    `first` is the opening line, kept word for word. The poem takes after Frost unless `style` says otherwise.
    """
    from engine.poem.brief import Brief

    seed = _seed(seed)
    given = {0: _line(first)} if first.strip() else {}
    brief = Brief.read(topic if topic.strip() else first, seed)
    form = form or brief.form or DEFAULT_FORM
    if lines is None and not (form in FORMS and FORMS[form].fixed):
        lines = brief.lines
    stanzas = plan(form, lines, brief.acrostic)
    if (
        given
        and stanzas[0][0].initial
        and not given[0].lower().lstrip("\"'“‘").startswith(stanzas[0][0].initial)
    ):
        raise InputError(f"This acrostic's first line must start with {stanzas[0][0].initial.capitalize()}.")
    made = _write(resources, brief, Poem("", [], seed, form=form), stanzas, style, method, given)
    if given and stanzas[0][0].rhyme and not _has_rhyme(resources, given[0]):
        return replace(made, note=f"{made.note} {_NO_RHYME}".strip())
    return made


def rewrite_line(
    resources: Resources,
    poem: Poem,
    number: int,
    topic: str = "",
    *,
    seed: int | None = None,
    style: Style | str | None = None,
    method: PoemMethod | None = None,
) -> Poem:
    """The poem with another line in place of line `number`, counted from 1 without the blank ones."""
    from engine.poem.brief import Brief

    given = dict(enumerate(_line(line) for line in poem.lines if line.strip()))
    if not 1 <= number <= len(given):
        raise InputError(f"This poem has {len(given)} lines, so there is no line {number} to write again.")
    seed = _seed(seed)
    brief = Brief.read(topic if topic.strip() else poem.title, seed)
    stanzas = plan(poem.form, len(given), brief.acrostic)
    old = given.pop(number - 1)
    blank = Poem(poem.title[:MAX_LINE_LENGTH], [], seed, form=poem.form)
    return _write(resources, brief, blank, stanzas, style, method, given, spurned=[old])


def next_line(
    resources: Resources,
    lines: list[str],
    topic: str = "",
    *,
    form: str = "couplet",
    seed: int | None = None,
    style: Style | str | None = None,
) -> str:
    """The line that follows these, in the form's metre, rhyming where its scheme says so.

    The given lines may be anybody's, and need not scan.
    """
    from engine.poem.brief import Brief

    given = dict(enumerate(_line(line) for line in lines if line.strip()))
    seed = _seed(seed)
    brief = Brief.read(topic if topic.strip() else given.get(0, ""), seed)
    whole = sum(map(len, plan(form, None, brief.acrostic)))
    stanzas = plan(
        form, min((len(given) // whole + 1) * whole, max(MAX_LINES, len(given) + 1)), brief.acrostic
    )
    blank = Poem(brief.title, [], seed, form=form)
    return _write(resources, brief, blank, stanzas, style, None, given, stop=len(given) + 1).lines[-1]


def _write(
    resources: Resources,
    brief: "Brief",
    blank: Poem,
    stanzas: Sequence[Stanza],
    style: Style | str | None,
    method: PoemMethod | None,
    given: Mapping[int, str],
    spurned: Sequence[str] = (),
    stop: int | None = None,
) -> Poem:
    """Fill in `blank`, which has the seed and form, and the title if that is settled."""
    from engine.poem.brief import title_case
    from engine.poem.commission import Written
    from engine.poem.source import VerseSource, open_source

    chosen, count = _method_name(resources, method), stop or sum(map(len, stanzas))
    work.report("Writing", 0, count)
    opened = open_source(resources, style)
    writing: Iterable[Written]
    match chosen:
        case "neural":
            from engine.poem.commission import Commission
            from engine.poem.writers import knows, write

            with work.loading():
                source = opened.derived(VerseSource.of)
            title = blank.title or (brief.title if brief.is_bare else "")
            if stanzas[0][0].initial:
                title = blank.title or title_case(brief.acrostic)
            examples = nearest_form(blank.form, stanzas)
            writing = write(
                resources,
                Commission(brief, examples, stanzas, source, blank.seed, title, given, spurned, stop),
            )
            notes = ["" if knows(resources, brief) else _UNKNOWN_TOPIC]
        case "markov":
            from engine.poem.markov import Chain

            with work.loading():
                chain = opened.derived(Chain)
            written = [line for stanza in chain.write(brief, stanzas, blank.seed) for line in stanza]
            writing = [
                Written(
                    blank.title or brief.title,
                    [given.get(at, line) for at, line in enumerate(written[:count])],
                )
            ]
            notes = [
                _NO_MODEL if method == "neural" else "",
                "" if blank.form == DEFAULT_FORM else _MARKOV_FORM,
            ]
        case _:
            assert_never(chosen)

    for title, lines, _, note in writing:
        made = replace(blank, title=title, lines=list(_in_stanzas(lines, stanzas)), note=note)
        work.report("Writing", len(lines), count, preview=made.text)
    return replace(made, note=" ".join(filter(None, [opened.note, made.note, *notes])))


def _method_name(resources: Resources, method: PoemMethod | None) -> PoemMethod:
    """The method to run: `markov` stands in for `neural` where there is no model."""
    if method not in (None, *get_args(PoemMethod)):
        raise InputError(f"There is no method `{method}`. Use one of: {', '.join(get_args(PoemMethod))}.")
    method, models = method or resources.settings.poem.method, resources.settings.models
    has_model = models.language or models.remote or models.writer not in (None, "auto")
    return "markov" if method == "neural" and not has_model else method


def _in_stanzas(lines: Sequence[str], stanzas: Sequence[Stanza]) -> Iterator[str]:
    rest = iter(lines)
    for number, stanza in enumerate(stanzas):
        if taken := list(islice(rest, len(stanza))):
            yield from ["", *taken] if number else taken


def _seed(seed: int | None) -> int:
    if seed is not None and seed < 0:
        raise InputError("`seed` cannot be negative.")
    return random.randrange(1_000_000) if seed is None else seed


def _line(text: str) -> str:
    """A user's line, which is kept but for its spacing."""
    if len(text) > MAX_LINE_LENGTH or len(text.strip().splitlines()) > 1:
        raise InputError(f"A line of verse is one line of up to {MAX_LINE_LENGTH} characters.")
    return " ".join(text.split())


def _has_rhyme(resources: Resources, line: str) -> bool:
    from engine.english.pronunciation import Pronunciations
    from engine.poem.source import words

    sounds = resources.get(Pronunciations)
    sound = sounds.get("".join(words(line)[-1:]))
    return bool(sound and sounds.rhymes(sound))


def poem_card(resources: Resources, title: str, lines: list[str]) -> File:
    """A poem typeset as a PNG picture. An empty line parts stanzas; the title may be empty."""
    from engine.poem.card import draw

    return File(name="poem.png", data=draw(title, lines))


def rhymes(resources: Resources, word: str, top: int = 20) -> list[str]:
    """Perfect rhymes for an English word, commonest first. Some words, such as "orange", have none."""
    from engine.english.obscenity import is_obscene
    from engine.english.pronunciation import Pronunciations
    from engine.english.text import words

    if len(found := words(word)) != 1:
        raise InputError("Give one word to rhyme with.")
    sounds = resources.get(Pronunciations)
    if not (sound := sounds.get(lookup_form(found[0].text))):
        raise InputError(
            "That word is not in the pronouncing dictionary. Check its spelling, or try another."
        )
    return [rhyme for rhyme in sounds.rhymes(sound) if not is_obscene(rhyme)][: max(top, 0)]
