"""What is wrong with lines that were written freely. In a search, the same holds by construction."""

from collections.abc import Iterator, Mapping
from itertools import accumulate
from math import inf

from engine.english.pronunciation import HOMOGRAPHS, Pronunciations, Sound
from engine.english.words import CLOSERS, STOPS
from engine.poem.commission import Commission
from engine.poem.forms import BEAT, FREE
from engine.poem.metre import line_strain
from engine.poem.source import RUN, words
from engine.poem.word_classes import UNFINISHED
from engine.problems import Problem
from engine.resources import Resources


class Checker:
    def __init__(self, resources: Resources, job: Commission) -> None:
        self._job, self._sounds = job, resources.get(Pronunciations)
        self.rules = job.rules(resources)
        self.lines = [line for stanza in job.plan for line in stanza]
        self._stanza_ends = set(accumulate(map(len, job.plan)))
        self._asked = {spelling.lower(): spelling for spelling in self.rules.spellings}

    def problems(self, number: int, text: str, others: Mapping[int, str]) -> Iterator[Problem]:
        """Those of line `number`, counted from 0, beside the lines that are settled."""

        def problem(rule: str, message: str) -> Problem:
            return Problem(rule, text, f"Line {number + 1} {message}.")

        line, said = self.lines[number], words(text)
        if not said or not text.isprintable():
            yield problem("missing", "is missing")
            return
        before = words(others.get(number - 1, ""))[1 - RUN :]
        if said in map(words, self._job.spurned) or not self.rules.permits([*before, *said], len(said)):
            yield problem("barred", "is not original, or not fit for this poem, so say something else")
        if unknown := [word for word in said if not self._pronounce(word)] + list(filter(str.isdigit, text)):
            yield problem("word", f"must do without “{unknown[0]}”")
        spoken = [(word, sound.stress) for word in said if (sound := self._pronounce(word))]
        if not unknown and line_strain(spoken, line.metre) == inf:
            count = sum(len(stress) for _, stress in spoken)
            yield problem("metre", f"has {count} syllables and does not scan as {describe(line.metre)}")
        if not said[0].startswith(line.initial):
            yield problem("initial", f"must start with “{line.initial.capitalize()}”")
        if said[-1] in UNFINISHED or (
            number + 1 in self._stanza_ends and not text.rstrip(CLOSERS).endswith(STOPS)
        ):
            yield problem("ending", "must come to rest")
        ends = (words(others[at])[-1:] for at in sorted(others) if self.lines[at].rhyme == line.rhyme)
        partners = [word for end in ends for word in end if self._can_rhyme(word)]
        if line.rhyme and not self._rhymes(said[-1], partners):
            wanted = (
                f"another word that rhymes perfectly with “{partners[0]}”"
                if partners
                else "a word that has rhymes"
            )
            yield problem("rhyme", f"must end on {wanted}")

    def _rhymes(self, word: str, partners: list[str]) -> bool:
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


def describe(metre: str) -> str:
    if FREE in metre:
        return f"{len(metre)} syllables"
    feet = "iambs (da-DUM)" if len(metre) == 2 * metre.count(BEAT) else "anapests (da-da-DUM)"
    return f"{metre.count(BEAT)} {feet}"
