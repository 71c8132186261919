"""A remote writer cannot be constrained, so its lines are checked, and one that fails is written again."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, count
from math import inf
from string import ascii_lowercase

from engine.english.pronunciation import HOMOGRAPHS, Pronunciations, Sound
from engine.errors import UnavailableError
from engine.models.prompts import Task
from engine.models.writer import Writer
from engine.poem.forms import BEAT, FREE, UNRHYMED
from engine.poem.metre import line_strain
from engine.poem.neural.bank import Bank
from engine.poem.neural.judge import FULL_STOPS
from engine.poem.neural.poet import LABEL, TITLE, Commission, is_fit_title, plain_title
from engine.poem.source import RUN, words
from engine.poem.word_classes import UNFINISHED
from engine.resources import Resources

MAX_ROUNDS = 3
"""How often the server is asked for one line, before the quick model writes it."""
_CANDIDATES = 4
_TOKENS_PER_LINE = 20
_TEMPERATURE = 0.8

Writing = Iterator[tuple[str, list[str]]]


class Checker:
    """What holds by construction for a local writer."""

    def __init__(self, resources: Resources, job: Commission) -> None:
        self._job, self._sounds = job, resources.get(Pronunciations)
        self.rules = job.rules(resources)
        self._lines = [line for stanza in job.plan for line in stanza]
        self._stanza_ends = set(accumulate(map(len, job.plan)))
        self._asked = {spelling.lower(): spelling for spelling in self.rules.spellings}

    def extend(self, lines: Sequence[str], offered: Sequence[str]) -> list[str]:
        """`lines`, and then as many of the poem's further lines as are given, or offered and pass."""
        lines = list(lines)
        for number in range(len(lines), self._job.length):
            if number in self._job.given:
                lines.append(self._job.given[number])
            elif number < len(offered) and self._passes(offered[number], lines):
                lines.append(offered[number])
            else:
                break
        return lines

    def partners(self, lines: Sequence[str]) -> list[str]:
        """The words that the next line must rhyme with."""
        rhyme = self._lines[len(lines)].rhyme
        known: Mapping[int, str] = {**self._job.given, **dict(enumerate(lines))}
        ends = (words(known[at])[-1:] for at in sorted(known) if rhyme and self._lines[at].rhyme == rhyme)
        return [word for end in ends for word in end if self._can_rhyme(word)]

    def describe(self) -> str:
        letters = dict(
            zip(
                dict.fromkeys(filter(None, (line.rhyme for line in self._lines))),
                ascii_lowercase,
                strict=False,
            )
        )
        scheme = "".join(letters.get(line.rhyme, UNRHYMED) for line in self._lines)
        metres = ", then ".join(dict.fromkeys(_describe(line.metre) for line in self._lines))
        initials = " ".join(line.initial for line in self._lines if line.initial)
        return f"{len(self._lines)} lines of {metres}, rhymed {scheme}" + (
            f", starting {initials}" if initials else ""
        )

    def _passes(self, text: str, before: Sequence[str]) -> bool:
        line, said = self._lines[len(before)], words(text)
        spoken = [(word, sound.stress) for word in said if (sound := self._pronounce(word))]
        return (
            0 < len(spoken) == len(said)
            and text.isprintable()
            and not any(map(str.isdigit, text))
            and line_strain(spoken, line.metre) < inf
            and said[0].startswith(line.initial)
            and said[-1] not in UNFINISHED
            and (len(before) + 1 not in self._stanza_ends or text.rstrip("\"'”’").endswith(FULL_STOPS))
            and said not in map(words, self._job.spurned)
            and self.rules.permits([*words(" ".join(before))[1 - RUN :], *said], len(said))
            and (not line.rhyme or self._rhymes(said[-1], self.partners(before)))
        )

    def _rhymes(self, word: str, partners: Sequence[str]) -> bool:
        if not (sound := self._sounds.get(word)) or word in HOMOGRAPHS or word in partners:
            return False
        rhymes = self._sounds.rhymes(sound)
        others = filter(None, map(self._sounds.get, [*partners[:1], *partners[-1:]]))
        return bool(rhymes) and all(o.rhyme == sound.rhyme and o.onset != sound.onset for o in others)

    def _can_rhyme(self, word: str) -> bool:
        return bool((sound := self._sounds.get(word)) and self._sounds.rhymes(sound))

    def _pronounce(self, word: str) -> Sound | None:
        for form in (word, word.removesuffix("'s")):
            if (
                sound := self._sounds.guess(self._asked[form])
                if form in self._asked
                else self._sounds.get(form)
            ):
                return sound
        return None


def write_remotely(
    resources: Resources, writer: Writer, job: Commission, fallback: Callable[[Commission], Writing] | None
) -> Writing:
    """Each round keeps the answer that gets furthest. `fallback` writes a line that the server cannot."""
    checker, title, failures = Checker(resources, job), job.title, 0
    prompt, nearest = job.prompt(resources.get(Bank))
    prompt = replace(prompt, examples=(*prompt.examples, *nearest), stored=False)
    lines = checker.extend([], [])
    seeds = count(job.seed, _CANDIDATES)
    while len(lines) < job.length:
        wanted = f"{job.brief.text} ({checker.describe()})"
        if partners := checker.partners(lines):
            wanted += f" Line {len(lines) + 1} must rhyme with “{partners[0]}”."
        if lines and not title:
            title = plain_title(job.brief, checker.rules)
        start = "\n".join([f"{TITLE} {title}", *lines, ""]) if title else ""
        task = Task(wanted, LABEL, start, _TOKENS_PER_LINE * (job.length + 1), job.length + 1, _TEMPERATURE)
        answers = [_parse(answer.text) for answer in writer.write(prompt, [task] * _CANDIDATES, next(seeds))]
        heading, longer = max(
            ((heading, checker.extend(lines, offered)) for heading, offered in answers),
            key=lambda each: (len(each[1]), -checker.rules.debt(each[1]) if each[1] else 0),
        )
        title = title or (
            heading if is_fit_title(heading, checker.rules) else plain_title(job.brief, checker.rules)
        )
        failures = 0 if len(longer) > len(lines) else failures + 1
        if failures == MAX_ROUNDS:
            if not fallback:
                raise UnavailableError(
                    f"The remote model wrote no line {len(lines) + 1} that scans and rhymes. Try again, or "
                    "name a model in `models.language`, which then writes such lines."
                )
            given = {**job.given, **dict(enumerate(lines))}
            *_, (_, longer) = fallback(replace(job, title=title, given=given, stop=len(lines) + 1))
            failures = 0
        lines = checker.extend(longer, [])
        yield title, lines


def _parse(answer: str) -> tuple[str, list[str]]:
    """An answer's title, if it has one, and its lines."""
    lines = [line.strip() for line in answer.splitlines() if line.strip()]
    if lines and lines[0].startswith(TITLE):
        return lines[0].removeprefix(TITLE).strip(), lines[1:]
    return "", lines


def _describe(metre: str) -> str:
    if FREE in metre:
        return f"{len(metre)} syllables"
    return f"{metre.count(BEAT)} {'iambs' if len(metre) == 2 * metre.count(BEAT) else 'anapests'}"
