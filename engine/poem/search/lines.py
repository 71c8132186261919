"""A poem, line after line, with each rhyme bound late.

A line that must rhyme with one fixed word is seldom natural. So the search keeps every good version of the
line that sets a rhyme, and lets the answering line end on the sound of any of them. Then it swaps the
matching version in, and has the writer read the poem again, to see that the lines between still follow.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import inf
from statistics import fmean
from typing import NamedTuple

import numpy as np

from engine.english.pronunciation import NO_RHYME, Sound
from engine.errors import InputError
from engine.models.language import LanguageModel
from engine.poem.forms import EX, Stanza
from engine.poem.metre import line_strain
from engine.poem.rules import Rules
from engine.poem.search.beam import Beam, Start, varied
from engine.poem.search.judge import FULL_STOPS, PAUSES, LineJudge, Reading, repetition
from engine.poem.search.reader import Floats, Node, read
from engine.poem.search.rhyming import Rhyming
from engine.poem.search.vocabulary import Vocabulary
from engine.poem.source import words

BEAM, KEPT, REREAD = 13, 4, 8
"""Hypotheses at each syllable, drafts that go on to the next line, and swaps that are read again."""
_ANSWERING = 1.8
"""How much wider the beam is in a line that has rhymes to choose from."""
_SHORT_POEM, _LONG_POEM_EFFORT = 6, 0.8
"""Past so many lines, the search narrows to this share, so that a sonnet takes three quatrains' time."""
_MARKS = ("", *PAUSES)
_SENTENCE_END = 0.8
"""What a full stop earns in nats for each line that its sentence has run over."""
_SWAP, _SWAP_UNLIKE = 0.3, 3.0
"""What a swap is expected to cost the lines after it, and more if the versions share no word."""
_REREAD_MARGIN = 7.5
"""Nats behind the best draft past which a swap is not worth reading."""
_EASE, _STRAIN = 1.8, 0.6
"""The weights of how easily a rhyme can be answered, and of the metrical cost."""
_RECENT_RHYMES = 6
"""Lines within which a new rhyme must have a new sound."""
_GIVEN = 0.7
"""The weight of a given line's log-probability, which tells how well it follows what was written."""
_FIRST_WORD_NOISE = 2.0
_SAME_OPENING = 2.0
"""The cost of opening as a recent line did, and of a last line that merely goes on with "And"."""


class Verse(NamedTuple):
    text: str
    mark: str | None = None
    """The punctuation after `text`. None leaves it to the writer."""


_BLANK = Verse("", "")


@dataclass(frozen=True, slots=True, eq=False)
class PartialPoem:
    """A poem so far, as a linked list of its lines."""

    node: Node
    """The writer after the last word."""
    parent: "PartialPoem | None" = None
    verse: Verse = _BLANK
    lines: tuple[str, ...] = ()
    merit: float = 0.0
    """The last line's score."""
    total: float = 0.0

    def upto(self, count: int) -> "PartialPoem":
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
    judge: LineJudge
    bias: Floats
    pronounce: Callable[[str], Sound | None]


class Search:
    """Writes the lines of `plan` that are not `given`, by their number from 0, and none of `spurned`."""

    def __init__(
        self, kit: Kit, plan: Sequence[Stanza], given: Mapping[int, str], spurned: Sequence[str], seed: int
    ) -> None:
        self._kit, self._given, self._spurned = kit, given, list(map(words, spurned))
        self._beam = Beam(kit.model, kit.vocabulary, kit.rules, kit.judge, kit.bias)
        self._lines = [line for stanza in plan for line in stanza]
        self._stanza_ends = set(accumulate(map(len, plan)))
        self._effort = 1 if len(self._lines) - len(given) <= _SHORT_POEM else _LONG_POEM_EFFORT
        self._random = np.random.default_rng(seed)
        self._openings: dict[int, Floats] = {}
        self._versions: dict[int, list[PartialPoem]] = {}
        self._marks = {mark: kit.model.encode(mark or "\n")[0] for mark in _MARKS}

    def write(self, root: Node, count: int) -> Iterator[list[tuple[list[str], float]]]:
        """The best poems so far and their scores, after each of `count` lines. A finished stanza stays."""
        drafts = [PartialPoem(root)]
        for number in range(count):
            if number in self._given:
                drafts = self._append([(draft, [Verse(self._given[number], "")]) for draft in drafts])
            else:
                drafts = self._write_line(drafts, number, count)
            drafts.sort(key=self._promise, reverse=True)
            if number + 1 in self._stanza_ends and any(
                at not in self._given for at in range(number + 1, count)
            ):
                drafts, self._versions = drafts[:1], {}
            yield [(self._spelt(draft), self._promise(draft)) for draft in drafts]

    def _spelt(self, draft: PartialPoem) -> list[str]:
        return [
            f"eX{text[2:]}" if line.initial == EX and text[:2] == "Ex" else text
            for line, text in zip(self._lines, draft.lines, strict=False)
        ]

    def _write_line(self, drafts: list[PartialPoem], number: int, count: int) -> list[PartialPoem]:
        """The best few drafts that have one more line. All the others are remembered as its versions."""
        kit, line = self._kit, self._lines[number]
        opening = self._openings[number] = self._opening(number)
        parents: dict[Start, PartialPoem] = {}
        swaps: dict[Start, dict[str, Swap]] = {}
        nodes = read(kit.model, ((draft.node, self._line_break(draft)) for draft in drafts))
        for draft, node in zip(drafts, nodes, strict=True):
            endings, by_word = self._endings(draft, number)
            owed, stale = kit.rules.owed(draft.lines, number), self._stale_openings(draft)
            start = Start(
                node=node,
                previous="".join(draft.lines[-1:]),
                said=tuple(words(" ".join(draft.lines))),
                score=draft.total - sum(owed.values()),
                owed=owed,
                openings=(opening - _SAME_OPENING * kit.vocabulary.among(stale)).astype(np.float32),
                endings=endings,
                look_ahead=kit.rhyming.look_ahead(line.metre, endings),
            )
            parents[start], swaps[start] = draft, by_word
        width = BEAM * _ANSWERING if any(swaps.values()) else BEAM
        finished = self._beam.fill(list(parents), line, round(width * self._effort))
        finished = [each for each in finished if words(each.text) not in self._spurned]
        written = self._append([(parents[each.start], [Verse(each.text)]) for each in finished])
        versions = self._bind(written, [swaps[each.start].get(each.said[-1]) for each in finished])
        if not versions:
            raise InputError("No line could be found that fits this form. Try fewer lines on each rhyme.")
        self._versions[number] = versions
        kept = 2 * KEPT if number + 1 in (*self._given, count) else KEPT
        return varied(versions, lambda draft: {tuple(words(draft.lines[-1])[:4]): 1}, kept)

    def _bind(self, drafts: Sequence[PartialPoem], swaps: Sequence[Swap | None]) -> list[PartialPoem]:
        """The drafts that rhyme as they stand, and the likeliest others after their swaps, best first."""
        pairs = list(zip(drafts, swaps, strict=True))
        bound = [draft for draft, swap in pairs if not swap]
        hopes = {(draft, swap): self._promise(draft) + swap.gain for draft, swap in pairs if swap}
        floor = max([*map(self._promise, bound), *hopes.values()], default=0) - _REREAD_MARGIN
        ranked = (pair for pair in sorted(hopes, key=hopes.__getitem__, reverse=True) if hopes[pair] > floor)
        chosen = varied(ranked, lambda pair: {pair[1].text: 3}, round(REREAD * self._effort))
        bound += self._append([self._swapped(*pair) for pair in chosen])
        return sorted((draft for draft in bound if draft.total > -inf), key=self._promise, reverse=True)

    def _opening(self, number: int) -> Floats:
        """What each word earns by opening the line. Left to itself, the writer starts all its poems alike."""
        spelt, initial = self._kit.vocabulary.words, self._lines[number].initial
        if initial:
            return np.array([0 if word.text.startswith(initial) else -np.inf for word in spelt], np.float32)
        noise = 0 if number and not self._spurned else _FIRST_WORD_NOISE
        return (noise * self._random.normal(size=len(spelt))).astype(np.float32)

    def _stale_openings(self, draft: PartialPoem) -> list[str]:
        recent = [word for line in draft.lines[-3:] for word in words(line)[:1] if word != "i"]
        return [*recent, "and"] if len(draft.lines) + 1 == len(self._lines) else recent

    def _endings(self, draft: PartialPoem, number: int) -> tuple[Floats, dict[str, Swap]]:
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
        swaps: dict[str, Swap] = {}
        for swap in self._swaps(draft, partners[0]) if len(partners) == 1 else ():
            last = self._last_word(swap.text)
            if last and all(last[1].rhyme != sound.rhyme for sound in taken):
                better = rhyming.answers([last]) & (prospects + swap.gain > endings)
                endings[better] = prospects[better] + swap.gain
                swaps |= {vocabulary.words[at].text: swap for at in np.flatnonzero(better).tolist()}
        # A user's line may end on a word that nothing rhymes with.
        return (endings.astype(np.float32) if endings.max() > -np.inf else free), swaps

    def _swaps(self, draft: PartialPoem, number: int) -> Iterator[Swap]:
        """A version takes over the mark of the line that it replaces, which the next line has followed."""
        present, debt = draft.upto(number + 1), self._kit.rules.debt
        said = set(words(present.verse.text))
        for version in self._versions.get(number, ()):
            if (text := version.verse.text) != present.verse.text:
                unlike = fmean(word not in said for word in words(text))
                unlike += (version.lines[:-1] != present.lines[:-1]) / 2
                taken, own = (version.node.next[self._marks[d.verse.mark or ""]] for d in (present, version))
                gain = version.merit - present.merit + float(taken - own) - _SWAP - _SWAP_UNLIKE * unlike
                lines = [*draft.lines[:number], text, *draft.lines[number + 1 :]]
                yield Swap(number, text, gain + debt(draft.lines) - debt(lines))

    def _swapped(self, draft: PartialPoem, swap: Swap) -> tuple[PartialPoem, list[Verse]]:
        old, *rest = draft.since(swap.number)
        return draft.upto(swap.number), [Verse(swap.text, old.mark), *rest]

    def _append(self, additions: Sequence[tuple[PartialPoem, Sequence[Verse]]]) -> list[PartialPoem]:
        """Each draft with as many more lines as the others."""
        drafts = [draft for draft, _ in additions]
        for verses in zip(*(verses for _, verses in additions), strict=True):
            drafts = self._then(drafts, verses)
        return drafts

    def _then(self, drafts: Sequence[PartialPoem], verses: Sequence[Verse]) -> list[PartialPoem]:
        """Each draft with its next line, which the writer reads and the judge scores."""
        kit, number = self._kit, len(drafts[0].lines)
        texts = [kit.model.encode(verse.text) for verse in verses]
        branches = ((d.node, self._line_break(d) + text) for d, text in zip(drafts, texts, strict=True))
        readings = []
        for draft, verse, text, node in zip(drafts, verses, texts, read(kit.model, branches), strict=True):
            mark = self._mark(draft, node) if verse.mark is None else verse.mark
            log_prob = float(node.next[self._marks[mark]])
            readings.append(Reading(draft.lines, verse.text, mark, node.path(len(text)), log_prob))
        if number in self._given:
            merits = [_GIVEN * sum(node.log_prob for node in each.nodes) for each in readings]
        else:
            judged = zip(drafts, verses, kit.judge.score(readings), strict=True)
            merits = [score - self._penalty(draft, verse.text) for draft, verse, score in judged]
        return [
            PartialPoem(
                each.nodes[-1],
                draft,
                Verse(each.text, each.mark),
                (*draft.lines, each.text + each.mark),
                merit,
                draft.total + merit,
            )
            for draft, each, merit in zip(drafts, readings, merits, strict=True)
        ]

    def _penalty(self, draft: PartialPoem, text: str) -> float:
        """What a line costs by the rules, and by sameness within the poem or with other poems."""
        kit, number, own = self._kit, len(draft.lines), words(text)
        said = [*words(" ".join(draft.lines)), *own]
        if not kit.rules.permits(said, len(own)):
            return inf
        cost = sum(repetition(said[: len(said) - back]) for back in range(len(own)))
        spoken = [(word, sound.stress) for word in own if (sound := kit.pronounce(word))]
        cost += _STRAIN * line_strain(spoken, self._lines[number].metre)
        cost += _SAME_OPENING * (own[0] in self._stale_openings(draft))
        if (first := kit.vocabulary.index.get(own[0])) is not None:
            cost -= float(self._openings[number][first])
        return cost + bool(self._to_come(number)) * float(kit.rhyming.stock[kit.vocabulary.index[own[-1]]])

    def _mark(self, draft: PartialPoem, node: Node) -> str:
        """The likeliest way to end the line. A stanza ends with its sentence."""
        run = next(
            (n for n, line in enumerate(reversed(draft.lines)) if line.endswith(FULL_STOPS)), len(draft.lines)
        )
        marks = FULL_STOPS if len(draft.lines) + 1 in self._stanza_ends else _MARKS
        return max(
            marks, key=lambda mark: node.next[self._marks[mark]] + _SENTENCE_END * run * (mark in FULL_STOPS)
        )

    def _line_break(self, draft: PartialPoem) -> list[int]:
        return [*self._kit.model.encode(draft.verse.mark or ""), self._marks[""]] if draft.lines else []

    def _promise(self, draft: PartialPoem) -> float:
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
