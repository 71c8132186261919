"""Verse: poems on request, changes to them, rhymes for a word, and a poem as a picture.

composer      carries out a request; `finishing` changes its result
brief         the request: its subject and form, and by the writer's `reading` its occasion and people
commission    all that is settled before writing; `rules` are what the poem must say and must not
forms         verse forms; `metre` scans a line, and `checks` say what is wrong with one
free/         free verse, edits, and the judge of whole poems
writers       who writes in metre: the poet's search/, or a remote writer that can only `revise`
markov        the instant method
bank          example poems, in data/ with the adapter and the fitted weights
source        the text that a poem takes after, and must not copy
word_classes  the closed classes of words that verse treats with care
card          typesetting
"""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from engine.english.words import lookup_form
from engine.errors import InputError, UnavailableError
from engine.files import File
from engine.poem.forms import DEFAULT_FORM, FORMS, FREE_VERSE, MAX_LINES, plan
from engine.poem.result import Poem
from engine.resources import Resources
from engine.settings import PoemMethod
from engine.styles import Style

if TYPE_CHECKING:
    from engine.poem.brief import Brief
    from engine.poem.commission import Written
    from engine.poem.composer import Composer

__all__ = ["FORMS", "MAX_LINES", "Poem"]

MAX_LINE_LENGTH = 200
ALTERNATIVES = 2
_ONLY_FREE = "I found no rhymed poem that would do, so this is in free verse."
_NO_RHYME = "I know no rhyme for the last word of your line, so it goes unanswered."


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
    alternatives: bool = False,
    instruction: str = "",
) -> Poem:
    """Write a poem, reporting the poem so far as a preview.

    `topic` is a subject or a whole request. With none, the seed picks one. `form` is a name from `FORMS` or a
    rhyme scheme such as "abba"; by default the request's own words decide, or else it is a quatrain.
    `first` is the opening line, kept word for word. The poem takes after Frost unless `style` says otherwise.
    With `alternatives` and a writer, a request that names no form also gets two poems in free verse.
    `instruction` is more to heed, one wish to a line.
    """
    composer = _composer(resources, seed, style, method)
    given = {0: _line(first)} if first.strip() else {}
    brief = _brief(topic if topic.strip() else first, composer).amended(instruction.splitlines())
    is_open = not (form or brief.form)
    form = _form(form or brief.form or DEFAULT_FORM)
    if lines is None and not (form in FORMS and FORMS[form].fixed):
        lines = brief.lines
    opening = plan(form, lines, brief.acrostic)[0][0]
    if given and not given[0].lower().lstrip("\"'“‘").startswith(opening.initial):
        raise InputError(f"This acrostic's first line must start with {opening.initial.capitalize()}.")
    brief = composer.understand(brief)
    job = composer.commission(brief, form, lines, given=given)
    if form == FREE_VERSE:
        made = composer.free(job, lines)
        return replace(made, alternatives=made.alternatives[: ALTERNATIVES * alternatives])
    others: list[Poem] = []
    if alternatives and is_open and composer.has_writer:
        with suppress(UnavailableError):
            best = composer.free(composer.commission(brief, FREE_VERSE, lines, given=given), lines)
            others = [replace(best, alternatives=[], note=""), *best.alternatives][:ALTERNATIVES]
    try:
        made = composer.measured(job, form, others[0].text if others else "")
    except UnavailableError:
        if not others:
            raise
        return replace(others[0], alternatives=others[1:], note=_ONLY_FREE)
    made = replace(made, alternatives=others, lead=int(bool(others) and brief.is_grief))
    return _noting_rhyme(resources, made, given[0]) if given and opening.rhyme else made


def rewrite_line(
    resources: Resources,
    poem: Poem,
    number: int,
    topic: str = "",
    *,
    seed: int | None = None,
    style: Style | str | None = None,
    method: PoemMethod | None = None,
    wording: str = "",
) -> Poem:
    """The poem with another line in place of line `number`, counted from 1 without the blank ones.

    The result's `choices` are that line and up to two more. With `wording`, that is the new line, and the
    `choices` are for the line that should rhyme with it.
    """
    from engine.poem.composer import in_stanzas
    from engine.poem.finishing import rhyming_partner, with_other_line

    composer, old, form = _composer(resources, seed, style, method), _written(poem), _form(poem.form)
    if not 1 <= number <= (count := len(old.lines)):
        raise InputError(f"This poem has {count} lines, so there is no line {number} to write again.")
    brief = _brief(topic if topic.strip() else poem.title, composer)
    if not wording.strip():
        return with_other_line(composer, old, form, number - 1, composer.understand(brief))
    lines = [*old.lines[: number - 1], _line(wording), *old.lines[number:]]
    made = Poem(
        old.title, list(in_stanzas(lines, plan(form, count, brief.acrostic))), composer.seed, form=form
    )
    if (partner := rhyming_partner(form, count, number - 1)) is None:
        return made
    if (noted := _noting_rhyme(resources, made, wording)).note:
        return noted
    other = with_other_line(composer, old._replace(lines=lines), form, partner, composer.understand(brief))
    return replace(made, choices=other.choices, choices_for=other.choices_for)


def amend_poem(
    resources: Resources,
    poem: Poem,
    instruction: str,
    topic: str = "",
    *,
    seed: int | None = None,
    style: Style | str | None = None,
) -> Poem:
    """The poem, changed as the instruction's last line says. Lines that it does not concern are kept."""
    from engine.poem.finishing import amended

    composer = _composer(resources, seed, style, "neural")
    return amended(composer, _written(poem), _form(poem.form), instruction, topic.strip())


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
    composer = _composer(resources, seed, style, None)
    given = dict(enumerate(_line(line) for line in lines if line.strip()))
    brief = _brief(topic if topic.strip() else given.get(0, ""), composer)
    brief = composer.understand(brief, is_plain=not topic.strip())
    whole = sum(map(len, plan(form, None, brief.acrostic)))
    count = min((len(given) // whole + 1) * whole, max(MAX_LINES, len(given) + 1))
    job = composer.commission(brief, form, count, brief.title, given)
    return composer.measured(replace(job, stop=len(given) + 1), form).lines[-1]


def _composer(
    resources: Resources, seed: int | None, style: Style | str | None, method: PoemMethod | None
) -> "Composer":
    from engine.poem.composer import Composer

    return Composer(resources, seed, style, method)


def _brief(typed: str, composer: "Composer") -> "Brief":
    from engine.poem.brief import Brief

    return Brief.read(typed, composer.seed)


def _form(name: str) -> str:
    return name.strip().lower() if name.strip().lower() in FORMS else name


def _written(poem: Poem) -> "Written":
    from engine.poem.commission import Written

    return Written(poem.title[:MAX_LINE_LENGTH], [_line(line) for line in poem.lines if line.strip()])


def _line(text: str) -> str:
    """A user's line, which is kept but for its spacing."""
    if len(text) > MAX_LINE_LENGTH or len(text.strip().splitlines()) > 1:
        raise InputError(f"A line of verse is one line of up to {MAX_LINE_LENGTH} characters.")
    return " ".join(text.split())


def _noting_rhyme(resources: Resources, made: Poem, line: str) -> Poem:
    from engine.english.pronunciation import Pronunciations
    from engine.poem.source import words

    sounds = resources.get(Pronunciations)
    sound = sounds.get("".join(words(line)[-1:]))
    return made if sound and sounds.rhymes(sound) else replace(made, note=f"{made.note} {_NO_RHYME}".strip())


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
