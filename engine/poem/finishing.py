"""Changing a poem that has been written: one line of it, or whatever an instruction concerns."""

from collections.abc import Sequence
from dataclasses import replace

from engine import work
from engine.errors import InputError
from engine.poem.brief import Brief, cleaned
from engine.poem.checks import Checker
from engine.poem.commission import Commission, Written
from engine.poem.composer import Composer
from engine.poem.forms import FORMS, FREE_VERSE, MAX_LINES, plan
from engine.poem.free import amending, verse
from engine.poem.result import Poem

CHOICES = 3
_NO_CHANGE = "I could not see how to do that, so the poem is as it was. Try saying it another way."
_NO_LINE = "I found no other line that would do, so the poem is as it was."


def with_other_line(composer: Composer, poem: Written, form: str, number: int, brief: Brief) -> Poem:
    """`number` counts from 0. The new line is the first of the `choices`."""
    kept = {at: line for at, line in enumerate(poem.lines) if at != number}
    job = composer.commission(brief, form, len(poem.lines), poem.title, kept)
    job = replace(job, spurned=[poem.lines[number]])
    if form == FREE_VERSE and composer.is_neural:
        versions = amending.other_lines(composer.writer("write free verse"), job, poem, number)
        made = _best_free(composer, job, poem, versions, _NO_LINE)
    else:
        made = composer.measured(job, form)
    lines = ([*filter(None, each.lines)][number] for each in (made, *made.alternatives))
    choices = [line for line in dict.fromkeys(lines) if line != poem.lines[number]][:CHOICES]
    return replace(made, title=poem.title, alternatives=[], choices=choices, choices_for=number + 1)


def rhyming_partner(form: str, count: int, number: int) -> int | None:
    """The nearest other line on the same rhyme, the later one first."""
    if form in FORMS and FORMS[form].acrostic:
        return None
    rhymes = [line.rhyme for stanza in plan(form, count, "") for line in stanza]
    partners = [at for at, rhyme in enumerate(rhymes) if rhyme and rhyme == rhymes[number] and at != number]
    return min(partners, key=lambda at: (abs(at - number), -at), default=None)


def amended(composer: Composer, poem: Written, form: str, instruction: str, request: str) -> Poem:
    """The instruction's last line is the change to make. Those before it have been made, and still hold."""
    changes = [cleaned(line) for line in instruction.splitlines() if line.strip()]
    if not (changes and (change := changes[-1])):
        raise InputError("Say what to change.")
    writer, count = composer.writer("change a poem as it is told"), len(poem.lines)
    asked = Brief.read(request or poem.title, composer.seed)
    brief = composer.understand(asked.amended(changes))
    shape, number = amending.new_shape(change, form, count), amending.named_line(change, count)
    if shape and not (shape[0] == form == FREE_VERSE):
        return _reshaped(composer, poem, form, brief, *shape)
    if number is not None and not 0 <= number < count:
        raise InputError(f"This poem has {count} lines, so there is no line {number + 1} to change.")
    job = composer.commission(brief, form, count, poem.title)
    work.report("Writing")
    told = f"{change} (write {shape[1]} lines)" if shape else change
    versions = amending.edits(writer, replace(job, brief=asked), poem, told)
    if number is not None:
        lines = (each.lines[number] for each in versions if len(each.lines) == count)
        others = (line for line in dict.fromkeys(lines) if line not in poem.lines)
        versions = [
            Written(poem.title, [*poem.lines[:number], line, *poem.lines[number + 1 :]]) for line in others
        ]
    elif shape:
        versions = [each for each in versions if (len(each.lines) - count) * ((shape[1] or 0) - count) > 0]
    else:
        versions = [each for each in versions if 2 * len(each.lines) > count]
    job = replace(job, brief=amending.heeding(brief, change, poem, versions))
    if number is not None and not versions:
        return replace(with_other_line(composer, poem, form, number, job.brief), choices=[], choices_for=0)
    if form == FREE_VERSE or not versions:
        return replace(_best_free(composer, job, poem, versions, _NO_CHANGE, form), alternatives=[])
    return replace(_in_metre(composer, job, poem, form, versions, number is None), alternatives=[])


def _reshaped(
    composer: Composer, poem: Written, was: str, brief: Brief, form: str, lines: int | None
) -> Poem:
    """A longer poem goes on from its lines. Any other is written afresh."""
    if form in FORMS and FORMS[form].fixed and lines:
        form = "quatrain"
    if form == "quatrain" and lines == 2:
        form = "couplet"
    goes_on = form == was and (lines or 0) > len(poem.lines)
    job = composer.commission(
        brief, form, lines, poem.title, dict(enumerate(poem.lines)) if goes_on else None
    )
    made = composer.free(job, lines) if form == FREE_VERSE else composer.measured(job, form)
    return replace(made, alternatives=[])


def _best_free(
    composer: Composer,
    job: Commission,
    poem: Written,
    versions: Sequence[Written],
    failure: str,
    form: str = FREE_VERSE,
) -> Poem:
    """The soundest version, which has what was asked for. With none, the poem as it was and a note."""
    job = replace(job, given=dict(enumerate(poem.lines)))
    rules, lengths = job.rules(composer.resources), range(1, MAX_LINES + 1)
    sound = [each for each in versions if not any(verse.problems(each.lines, job, rules, lengths))]
    if not sound:
        return composer.finished(job, form, poem._replace(note=failure))
    writer = composer.writer("write free verse")
    best, *others = verse.ranked(composer.resources, writer, job, sound)
    return composer.finished(job, form, best._replace(others=others))


def _in_metre(
    composer: Composer, job: Commission, poem: Written, form: str, versions: Sequence[Written], is_open: bool
) -> Poem:
    """A version that scans and rhymes, or else a search for the lines that the writer saw need to change."""
    checker = Checker(composer.resources, job)
    for version in versions:
        kept = amending.untouched(poem, version)
        lines = dict(enumerate(version.lines))
        if len(lines) == job.length and not checker.rules.unnamed(version.lines):
            others = {at: {n: line for n, line in lines.items() if n != at} for at in lines if at not in kept}
            if not any(any(checker.problems(at, lines[at], rest)) for at, rest in others.items()):
                return composer.finished(job, form, version)
    kept = amending.untouched(poem, min(versions, key=lambda each: checker.rules.debt(each.lines)))
    if is_open:  # A line that must bring something in seldom can on a fixed rhyme as well.
        partners = {rhyming_partner(form, job.length, at) for at in range(job.length) if at not in kept}
        kept = {at: line for at, line in kept.items() if at not in partners}
    spurned = [line for at, line in enumerate(poem.lines) if at not in kept]
    return composer.measured(replace(job, given=kept, spurned=spurned), form)
