"""The markov method: a second-order chain over the source's lines. Instant, and deaf to metre and rhyme."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from random import Random

from engine.english.obscenity import is_obscene
from engine.english.text import EDGE
from engine.errors import InputError
from engine.ngram.train import from_lines
from engine.poem.brief import Brief
from engine.poem.forms import Stanza
from engine.poem.source import RUN, VerseSource, words
from engine.poem.word_classes import UNFINISHED
from engine.styles.stored import OpenStyle

_MIN_WORDS, _MAX_WORDS = 5, 12
_TRIES = 100
_CACHED_CONTEXTS = 50_000

Draw = Callable[[], float]


class Walker:
    """Random walks through some lines.

    The contexts (edge), (edge, word) and (word, word) give a line's first word, its second and the rest.
    The edge as a follower ends the line.
    """

    def __init__(self, lines: Sequence[Sequence[str]]) -> None:
        self._model = from_lines(map(" ".join, lines), order=3)
        self._counts = lru_cache(_CACHED_CONTEXTS)(lambda *context: self._model.followers(context))
        self.followers = lru_cache(_CACHED_CONTEXTS)(self._followers)

    def walk(self, before: str, last: str, draw: Draw, order: int) -> list[str] | None:
        """The words that follow two to the end of a line, or None if the walk gets stuck or runs too long.

        `before` is empty where only one word is known.
        """
        line: list[str] = []
        followers, remember = self.followers, order == 2
        for _ in range(_MAX_WORDS + 1):
            if not (choices := followers(before, last)):
                break
            word = choices[int(draw() * len(choices))]
            if word == EDGE:
                return line
            line.append(word)
            before, last = last if remember else "", word
        return None

    def _followers(self, before: str, last: str) -> tuple[str, ...]:
        """Each follower as often as it was seen, so that one random index draws by frequency."""
        counts = self._counts(before, last) if before else self._counts(last)
        if before and before != EDGE:
            counts = {word: count for word, count in counts.items() if not self._must_copy(last, word)}
        return tuple(word for word, count in counts.items() for _ in range(count))

    def _must_copy(self, before: str, last: str) -> bool:
        """Whether a walk that has said three words of the source has no way on but the rest of a run."""
        for _ in range(RUN - 3):
            if last == EDGE or len(counts := self._counts(before, last)) != 1:
                return False
            before, last = last, next(iter(counts))
        return last != EDGE


class Chain:
    """Get it with `style.derived(Chain)`."""

    def __init__(self, style: OpenStyle) -> None:
        source = style.derived(VerseSource.of)
        lines = [said for line in source.lines if (said := words(line))]
        obscene = set(filter(is_obscene, {word for line in lines for word in line}))
        self._lines = [line for line in lines if obscene.isdisjoint(line)]
        self._runs = source.runs
        self._forward = Walker(self._lines)
        self._cased = lru_cache(_CACHED_CONTEXTS)(style.model.cased)

    def write(self, brief: Brief, plan: Sequence[Stanza], seed: int) -> Iterator[Sequence[str]]:
        """The poem's stanzas. The first line has a word of the topic, where the source does."""
        draw = Random(seed).random
        subject = next(
            (word for word in reversed(brief.title_words) if self._forward.followers("", word)), ""
        )
        written: list[list[str]] = []
        for stanza in plan:
            for number in range(1, len(stanza) + 1):
                attempts = self._attempts("" if written else subject, draw)
                written.append(self._first_fit(attempts, written, closing=number == len(stanza)))
            lines = [" ".join(map(self._cased, line)) for line in written[-len(stanza) :]]
            lines[-1] += "."
            yield [line[0].upper() + line[1:] for line in lines]

    def _attempts(self, subject: str, draw: Draw) -> Iterator[list[str]]:
        """Lines to try. Where the second order can only copy, as in a short text, the first takes over."""
        for order in (2, 1) if subject else ():
            for _ in range(_TRIES):
                if (rest := self._forward.walk("", subject, draw, order)) is None:
                    continue
                after = (rest[0] if rest else EDGE) if order == 2 else ""
                if (start := self._backward.walk(after, subject, draw, order)) is not None:
                    yield [*reversed(start), subject, *rest]
        for order in (2, 1):
            for _ in range(_TRIES):
                if line := self._forward.walk("", EDGE, draw, order):
                    yield line

    def _first_fit(self, attempts: Iterator[list[str]], written: list[list[str]], closing: bool) -> list[str]:
        before = written[-1][1 - RUN :] if written else []
        for line in attempts:
            shaped = _MIN_WORDS <= len(line) <= _MAX_WORDS and not (closing and line[-1] in UNFINISHED)
            if shaped and not self._runs.found_in(before + line) and line not in written:
                return line
        raise InputError("This style has too little text to make new lines from. Train it on more.")

    @cached_property
    def _backward(self) -> Walker:
        return Walker([line[::-1] for line in self._lines])
