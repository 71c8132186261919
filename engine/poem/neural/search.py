"""A poem, line after line, with each rhyme bound late.

A line that must rhyme with one fixed word is seldom natural. So the search keeps every good version of the
line that sets a rhyme, and lets the answering line end on the sound of any of them. Then it swaps the
matching version in, and has the writer read the poem again, to see that the lines between still follow.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from engine.english.pronunciation import NO_RHYME, Sound
from engine.errors import InputError
from engine.models.language import LanguageModel
from engine.poem.forms import EX, Stanza
from engine.poem.metre import line_strain
from engine.poem.neural.beam import Beam, Start, varied
from engine.poem.neural.judge import FULL_STOPS, Judge, Reading
from engine.poem.neural.reader import Floats, Node, read
from engine.poem.neural.rhyming import Rhyming
from engine.poem.neural.rules import Rules
from engine.poem.neural.vocabulary import Vocabulary
from engine.poem.source import RUN, words

BEAM, KEPT, REREAD = 11, 3, 6
"""Hypotheses at each syllable, drafts that go on to the next line, and swaps that are read again."""
_SHORT_POEM, _LONG_POEM_EFFORT = 6, 0.8
"""Past so many lines, the search narrows to this share, so that a sonnet is no longer than a wait."""
_MARKS = ("", ",", ";", *FULL_STOPS)
_SENTENCE_END = 0.8
"""What a full stop earns in nats for each line that its sentence has run over."""
_SWAP, _SWAP_UNLIKE = 1.0, 4.0
"""What a swap is expected to cost the lines after it, and more if the versions share no word."""
_REREAD_MARGIN = 8.0
_EASE = 0.8
_RECENT_RHYMES = 6
_GIVEN = 0.7
"""The weight of a given line's log-probability, which tells how well it follows what was written."""
_FIRST_WORD_NOISE = 1.2


class Verse(NamedTuple):
    text: str
    mark: str | None = None
    """The punctuation after `text`. None leaves it to the writer."""


_BLANK = Verse("", "")


@dataclass(frozen=True, slots=True, eq=False)
class Draft:
    """A poem so far, as a linked list of its lines."""

    node: Node
    """The writer after the last word."""
    parent: "Draft | None" = None
    verse: Verse = _BLANK
    lines: tuple[str, ...] = ()
    merit: float = 0.0
    """The last line's score."""
    total: float = 0.0

    def upto(self, count: int) -> "Draft":
        return self.parent.upto(count) if self.parent and len(self.lines) > count else self

    def since(self, count: int) -> list[Verse]:
        return [*self.parent.since(count), self.verse] if self.parent and len(self.lines) > count else []


class Swap(NamedTuple):
    """Another version of an earlier line, and what putting it in is expected to gain."""

    number: int
    text: str
    gain: float


@dataclass(frozen=True, slots=True)
class Kit:
    """What one poem is written with."""

    model: LanguageModel
    vocabulary: Vocabulary
    rhyming: Rhyming
    rules: Rules
    judge: Judge
    bias: Floats
    pronounce: Callable[[str], Sound | None]


class Search:
    """Writes the lines of `plan` that are not `given`, by their number from 0, and none of `spurned`."""

    def __init__(
        self, kit: Kit, plan: Sequence[Stanza], given: Mapping[int, str], spurned: Sequence[str], seed: int
    ) -> None:
        self._kit, self._given, self._spurned = kit, given, list(map(words, spurned))
        self._beam = Beam(kit.model, kit.vocabulary, kit.rules, kit.bias)
        self._lines = [line for stanza in plan for line in stanza]
        self._stanza_ends = set(accumulate(map(len, plan)))
        self._effort = 1 if len(self._lines) - len(given) <= _SHORT_POEM else _LONG_POEM_EFFORT
        self._random = np.random.default_rng(seed)
        self._versions: dict[int, list[Draft]] = {}
        self._marks = {mark: kit.model.encode(mark or "\n")[0] for mark in _MARKS}

    def write(self, root: Node, count: int) -> Iterator[list[str]]:
        """The best poem so far, after each of the first `count` lines. A finished stanza stays as it is."""
        drafts = [Draft(root)]
        for number in range(count):
            if number in self._given:
                drafts = self._append([(draft, [Verse(self._given[number], "")]) for draft in drafts])
            else:
                drafts = self._write_line(drafts, number)
            drafts.sort(key=self._promise, reverse=True)
            if number + 1 in self._stanza_ends:
                drafts, self._versions = drafts[:1], {}
            written = zip(self._lines, drafts[0].lines, strict=False)
            yield [
                f"eX{text[2:]}" if line.initial == EX and text[:2] == "Ex" else text for line, text in written
            ]

    def _write_line(self, drafts: list[Draft], number: int) -> list[Draft]:
        kit, line = self._kit, self._lines[number]
        origins: dict[Start, tuple[Draft, dict[int, Swap]]] = {}
        nodes = read(kit.model, ((draft.node, self._line_break(draft, draft.verse.mark)) for draft in drafts))
        for draft, node in zip(drafts, nodes, strict=True):
            endings, swaps = self._endings(draft, number)
            said, owed = tuple(words(" ".join(draft.lines))), kit.rules.owed(draft.lines, number)
            ahead = kit.rhyming.look_ahead(line.metre, endings)
            origins[Start(node, said, draft.total - sum(owed.values()), owed, endings, ahead)] = draft, swaps
        finished = self._beam.fill(list(origins), line, round(BEAM * self._effort), self._opening(number))
        finished = [each for each in finished if words(each.text) not in self._spurned]
        written = self._append([(origins[each.start][0], [Verse(each.text)]) for each in finished])
        settled, unsettled = [], []
        for each, draft in zip(finished, written, strict=True):
            if swap := origins[each.start][1].get(kit.vocabulary.index[each.said[-1]]):
                unsettled.append((self._promise(draft) + swap.gain, draft, swap))
            else:
                settled.append(draft)
        unsettled.sort(key=lambda each: -each[0])
        floor = (
            max([*map(self._promise, settled), *(each[0] for each in unsettled)], default=0) - _REREAD_MARGIN
        )
        hopeful = [each for each in unsettled if each[0] > floor]
        hopeful = varied(hopeful, lambda each: {each[2].text: 3}, round(REREAD * self._effort))
        settled += self._append([self._swapped(draft, swap) for _, draft, swap in hopeful])
        settled = sorted(
            (draft for draft in settled if draft.total > -np.inf), key=self._promise, reverse=True
        )
        if not settled:
            raise InputError("No line could be found that fits this form. Try fewer lines on each rhyme.")
        self._versions[number] = settled
        kept = 2 * KEPT if number + 1 in self._given else KEPT
        return varied(settled, lambda draft: {tuple(words(draft.lines[-1])[:4]): 1}, kept)

    def _opening(self, number: int) -> Floats:
        """What each word earns by opening the line. Left to itself, the writer starts all its poems alike."""
        spelt, initial = self._kit.vocabulary.words, self._lines[number].initial
        if initial:
            return np.array([0 if word.text.startswith(initial) else -np.inf for word in spelt], np.float32)
        noise = 0 if number and not self._spurned else _FIRST_WORD_NOISE
        return (noise * self._random.normal(size=len(spelt))).astype(np.float32)

    def _endings(self, draft: Draft, number: int) -> tuple[Floats, dict[int, Swap]]:
        """What each word earns by ending the line, and the swap that it needs, if any."""
        vocabulary, rhyming, rhyme = self._kit.vocabulary, self._kit.rhyming, self._lines[number].rhyme
        known = {
            at: self._last_word(text)
            for at, text in (dict(self._given) | dict(enumerate(draft.lines))).items()
        }
        rhymed = {at: last for at, last in sorted(known.items()) if last and self._lines[at].rhyme}
        partners = [at for at in rhymed if self._lines[at].rhyme == rhyme]
        taken = [rhymed[at][1] for at in rhymed if at not in partners and abs(number - at) <= _RECENT_RHYMES]
        to_come = self._to_come(number)
        prospects = _EASE * np.sqrt(to_come) * rhyming.ease
        free = np.where(vocabulary.can_end, 0, -np.inf).astype(np.float32)
        if not partners:
            endings = np.where(rhyming.openers(to_come, taken), prospects - rhyming.stock, -np.inf)
            return (endings.astype(np.float32) if to_come else free), {}
        endings = np.where(rhyming.answers([rhymed[at] for at in partners]), prospects, -np.inf)
        swaps = {}
        for swap in self._swaps(draft, partners[0]) if len(partners) == 1 else ():
            last = self._last_word(swap.text)
            if last and all(last[1].rhyme != sound.rhyme for sound in taken):
                better = rhyming.answers([last]) & (prospects + swap.gain > endings)
                endings[better] = prospects[better] + swap.gain
                swaps |= {vocabulary.index[vocabulary.words[at].text]: swap for at in np.flatnonzero(better)}
        # A user's line may end on a word that nothing rhymes with.
        return (endings.astype(np.float32) if endings.max() > -np.inf else free), swaps

    def _swaps(self, draft: Draft, number: int) -> Iterator[Swap]:
        present = draft.upto(number + 1)
        token, said = self._marks.get(present.verse.mark or "", 0), set(words(present.verse.text))
        for version in self._versions.get(number, ()):
            if version.verse.text != present.verse.text:
                lines = [*draft.lines[:number], version.lines[-1], *draft.lines[number + 1 :]]
                own = words(version.verse.text)
                unlike = (
                    sum(word not in said for word in own) / len(own)
                    + (version.lines[:-1] != present.lines[:-1]) / 2
                )
                gain = version.merit - present.merit - _SWAP - _SWAP_UNLIKE * unlike
                gain += float(
                    version.node.next[token] - version.node.next[self._marks[version.verse.mark or ""]]
                )
                yield Swap(
                    number,
                    version.verse.text,
                    gain + self._kit.rules.debt(draft.lines) - self._kit.rules.debt(lines),
                )

    def _swapped(self, draft: Draft, swap: Swap) -> tuple[Draft, list[Verse]]:
        old, *rest = draft.since(swap.number)
        return draft.upto(swap.number), [Verse(swap.text, old.mark), *rest]

    def _append(self, additions: Sequence[tuple[Draft, Sequence[Verse]]]) -> list[Draft]:
        """Each draft with some more lines, which the writer reads in one pass and the judge scores."""
        model, branches = self._kit.model, []
        for draft, verses in additions:
            marks = [draft.verse.mark, *(verse.mark for verse in verses)]
            tokens = self._line_break(draft, marks[0]) + model.encode(verses[0].text)
            for mark, verse in zip(marks[1:], verses[1:], strict=False):
                tokens += [*model.encode(mark or ""), self._marks[""], *model.encode(verse.text)]
            branches.append((draft.node, tokens))
        ends = read(model, branches)
        drafts = []
        for draft, verses in additions:
            for verse in verses:
                draft = self._then(draft, verse)
            drafts.append(draft)
        del ends  # They held the trie's new branches until the drafts did.
        return drafts

    def _then(self, draft: Draft, verse: Verse) -> Draft:
        kit, number = self._kit, len(draft.lines)
        tokens = kit.model.encode(verse.text)
        [node] = read(kit.model, [(draft.node, self._line_break(draft, draft.verse.mark) + tokens)])
        mark = self._mark(draft, node) if verse.mark is None else verse.mark
        text, nodes = verse.text + mark, node.path(len(tokens))
        before, said = words(" ".join(draft.lines[-2:])), words(text)
        if number in self._given:
            merit = _GIVEN * sum(each.log_prob for each in nodes)
        elif kit.rules.permits([*before[1 - RUN :], *said], len(said)):
            line = self._lines[number]
            sounds = [(word, sound.stress) for word in said if (sound := kit.pronounce(word))]
            strain = min(line_strain(sounds, line.metre), 10)
            answers = bool(line.rhyme) and line.rhyme in (each.rhyme for each in self._lines[:number])
            reading = Reading(draft.lines, text, nodes, float(node.next[self._marks[mark]]), strain, answers)
            merit = kit.judge.score(reading, kit.vocabulary)
            if line.rhyme and not answers:
                merit -= float(kit.rhyming.stock[kit.vocabulary.index[said[-1]]])
        else:
            merit = -np.inf
        return Draft(node, draft, Verse(verse.text, mark), (*draft.lines, text), merit, draft.total + merit)

    def _mark(self, draft: Draft, node: Node) -> str:
        """The likeliest way to end the line. A stanza ends with its sentence."""
        run = next(
            (n for n, line in enumerate(reversed(draft.lines)) if line.endswith(FULL_STOPS)), len(draft.lines)
        )
        marks = FULL_STOPS if len(draft.lines) + 1 in self._stanza_ends else _MARKS
        return max(
            marks, key=lambda mark: node.next[self._marks[mark]] + _SENTENCE_END * run * (mark in FULL_STOPS)
        )

    def _line_break(self, draft: Draft, mark: str | None) -> list[int]:
        return [*self._kit.model.encode(mark or ""), self._marks[""]] if draft.lines else []

    def _promise(self, draft: Draft) -> float:
        """The draft's score, less what it has left unsaid and what its last rhyme will be hard to answer."""
        number, last = len(draft.lines) - 1, self._last_word(draft.lines[-1])
        at = self._kit.vocabulary.index.get(last[0]) if last else None
        ease = 0 if at is None else _EASE * np.sqrt(self._to_come(number)) * self._kit.rhyming.ease[at]
        return float(draft.total - self._kit.rules.debt(draft.lines) + ease)

    def _to_come(self, number: int) -> int:
        """How many later lines have yet to be written on this line's rhyme."""
        rhyme = self._lines[number].rhyme
        later = range(number + 1, len(self._lines))
        return sum(self._lines[at].rhyme == rhyme and at not in self._given for at in later) if rhyme else 0

    def _last_word(self, line: str) -> tuple[str, Sound] | None:
        """The word that a line rhymes on, if its sound is known."""
        said = words(line)
        sound = self._kit.pronounce(said[-1]) if said else None
        return (said[-1], sound) if sound and sound.rhyme != NO_RHYME else None
