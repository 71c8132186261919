"""Asks the masked model how each candidate suits its sentence.

Two readings answer two questions. With the word hidden: would a writer put the candidate there? With the word
in view and the candidate standing in for it: does it mean the same there, and do its neighbours?
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain

import numpy as np

from engine.english.words import article_for
from engine.models.masked import Encoder, Ids, Row, StandIn, Vectors
from engine.spin.analysis import Analysis
from engine.spin.lexicon import Tag, Words
from engine.spin.swap.agreement import article_before
from engine.spin.swap.candidates import Candidate, Slot

APART = 4
"""Words with this many tokens between them are hidden in the same pass."""
CONTEXT = 8
"""A sentence shorter than twice this is read with this many tokens of its neighbours."""
MAX_WORD = 5
"""In the model's tokens. The rest of an address or a number tells it nothing."""
AROUND = 2
"""A candidate is tried together with this many tokens on each side."""
GUESSES = 48
"""How many of the model's own guesses vote on a word's part of speech."""


@dataclass(frozen=True, slots=True)
class Evidence:
    candidate: Candidate
    likeness: float
    """The cosine between the candidate's hidden state and the word's."""
    drift: float
    """The log of how far it moves its neighbours' hidden states, as it does if it shifts their sense."""
    fit: float | None
    """How much likelier than the word it is in the gap, in nats; unknown if it is several tokens."""
    echo: int | None
    """How many tokens are likelier than it where the word is in view."""
    grammar: float
    """The probability that the word is a part of speech under which the candidate has the right form."""
    expected: float
    """The word's own log-probability in the gap, which is high in a set phrase."""
    rarity: float
    """The log of its rank in the vocabulary over the word's."""


class Passage:
    """One sentence in the model's tokens."""

    def __init__(self, encoder: Encoder, analysis: Analysis, sentence: range) -> None:
        self.encoder, self.analysis = encoder, analysis
        margin = CONTEXT if len(sentence) < 2 * CONTEXT else 0
        self.first = max(0, sentence.start - margin)
        places = range(self.first, min(len(analysis.tokens), sentence.stop + margin))
        pieces = [self._encode(at, analysis.tokens[at].text)[:MAX_WORD] for at in places]
        self.tokens = [encoder.opening, *(token for piece in pieces for token in piece), encoder.closing]
        self._starts = list(accumulate(map(len, pieces), initial=1))

    def weigh(self, slots: Sequence[Slot]) -> Iterator[list[Evidence]]:
        """The evidence on each slot's candidates."""
        stand_ins = [self._stand_in(slot.places, each.text) for slot in slots for each in slot.candidates]
        passes = self._passes(slots)
        hidden = [self._hide([(slots[number].places, article) for number, article in row]) for row in passes]
        whole = Row(self.tokens, list(range(len(self.tokens))), stand_ins)
        states, *masked = self.encoder.read([whole, *hidden])
        own, *tried = np.split(
            states, np.cumsum([len(self.tokens), *(len(each.tokens) for each in stand_ins)])
        )
        firsts = [self._span(slot.places)[0] for slot in slots]
        log_probs = self.encoder.log_probs(np.concatenate([own[firsts], *masked]))
        gaps: list[dict[str, Vectors]] = [{} for _ in slots]
        for (number, article), gap in zip(chain(*passes), log_probs[len(slots) :], strict=True):
            gaps[number][article] = gap
        trials = zip(stand_ins, tried, strict=False)
        for number, slot in enumerate(slots):
            compared = [self._compare(slot.places, own, *next(trials)) for _ in slot.candidates]
            yield list(self._evidence(slot, compared, log_probs[number], gaps[number]))

    def guesses(self, places: range, count: int) -> list[str]:
        """The words that the model itself finds nearest, from both readings."""
        rows = [Row(self.tokens, [self._span(places)[0]]), self._hide([(places, "")])]
        echo, gap = self.encoder.log_probs(np.concatenate(list(self.encoder.read(rows))))
        return [self.encoder.word(token).lower() for token in _top(echo + 0.5 * gap, count)]

    def _stand_in(self, places: range, text: str) -> StandIn:
        start, end = self._span(places)
        first, last = max(0, start - AROUND), min(len(self.tokens), end + AROUND)
        article = article_before(self.analysis, places.start) and article_for(text)
        before = self._ending_in(article, self.tokens[first:start])
        return StandIn(first, last, (*before, *self._candidate(places, text), *self.tokens[end:last]))

    def _compare(self, places: range, own: Vectors, stand_in: StandIn, tried: Vectors) -> tuple[float, float]:
        """A candidate's likeness and drift. An article that changed with it does not count as drifting."""
        start, end = self._span(places)
        before, after = start - stand_in.start, len(tried) - (stand_in.end - end)
        likeness = _cosine(own[start:end].mean(axis=0), tried[before:after].mean(axis=0))
        neighbours = chain(
            enumerate(range(stand_in.start, start)), enumerate(range(end, stand_in.end), after)
        )
        drift = sum(
            1 - _cosine(own[old], tried[new])
            for new, old in neighbours
            if stand_in.tokens[new] == self.tokens[old]
        )
        return likeness, math.log(max(drift, 1e-3))

    def _evidence(
        self, slot: Slot, compared: list[tuple[float, float]], echo: Vectors, gaps: dict[str, Vectors]
    ) -> Iterator[Evidence]:
        start, end = self._span(slot.places)
        article, original = article_before(self.analysis, slot.places.start), self.tokens[start]
        gap = gaps[article]
        expected = float(gap[original] if end - start == 1 else gap.max() - 3)
        possible = self.analysis.words.tags(self.analysis.phrase(slot.places))
        shares = _parts_of_speech(self.encoder, self.analysis.words, gap, possible)
        for candidate, (likeness, drift) in zip(slot.candidates, compared, strict=True):
            tokens, fit = self._candidate(slot.places, candidate.text), None
            if len(tokens) == 1:
                needed = article and article_for(candidate.text)
                odds = _ARTICLE_ODDS[needed] - _ARTICLE_ODDS[article]
                fit = float(gaps[needed][tokens[0]]) + odds - expected
            grammar = sum(share for tag, share in shares.items() if tag & candidate.tags)
            yield Evidence(
                candidate,
                likeness,
                drift,
                fit,
                int(np.count_nonzero(echo > echo[tokens[0]])) if len(tokens) == 1 else None,
                1.0 if candidate.tags & Tag.PHRASE or not possible else grammar,
                expected,
                math.log(tokens[0] / original) if len(tokens) == 1 == end - start else 0.0,
            )

    def _passes(self, slots: Sequence[Slot]) -> list[list[tuple[int, str]]]:
        """Which slots to hide together. One whose candidates need both "a" and "an" is hidden after each."""
        passes: list[list[tuple[int, str]]] = []
        for number, slot in enumerate(slots):
            article = article_before(self.analysis, slot.places.start)
            for needed in sorted(
                {article, *(article and article_for(each.text) for each in slot.candidates)}
            ):
                clear = (row for row in passes if slots[row[-1][0]].places.stop + APART <= slot.places.start)
                if (row := next(clear, None)) is None:
                    passes.append(row := [])
                row.append((number, needed))
        return passes

    def _hide(self, gaps: list[tuple[range, str]]) -> Row:
        row, done = Row([], []), 0
        for places, article in gaps:
            start, end = self._span(places)
            row.tokens += self._ending_in(article, self.tokens[done:start])
            row.wanted.append(len(row.tokens))
            row.tokens.append(self.encoder.mask)
            done = end
        row.tokens += self.tokens[done:]
        return row

    def _ending_in(self, article: str, tokens: list[int]) -> list[int]:
        return [*tokens[:-1], *self.encoder.encode(f" {article}")] if article else tokens

    def _span(self, places: range) -> tuple[int, int]:
        return self._starts[places.start - self.first], self._starts[places.stop - self.first]

    def _candidate(self, places: range, text: str) -> Ids:
        capital = self.analysis.tokens[places.start].text[0].isupper()
        return self.encoder.encode(f" {text.capitalize() if capital else text}")

    def _encode(self, at: int, text: str) -> Ids:
        spaced = at == self.first or self.analysis.gap(at) or self.analysis.tokens[at].kind == "word"
        return self.encoder.encode(" " * bool(spaced) + text.replace("’", "'"))


_ARTICLE_ODDS = {"": 0.0, "a": 0.0, "an": -1.7}
"""The log-odds of each article in English, which makes probabilities after "a" and after "an" comparable."""


def _top(scores: Vectors, count: int) -> list[int]:
    best = np.argpartition(scores, -count)[-count:]
    return list(best[np.argsort(-scores[best])].tolist())


def _cosine(first: Vectors, second: Vectors) -> float:
    """The cosine, with the few outsize channels that every state shares clipped away."""
    first, second = first.clip(-0.6, 0.6), second.clip(-0.6, 0.6)
    return float(first @ second / math.sqrt((first @ first) * (second @ second)))


def _parts_of_speech(encoder: Encoder, words: Words, gap: Vectors, possible: int) -> dict[Tag, float]:
    """Tags a word with no tagger: the mixture of its possible tags that best explains the model's guesses."""
    tags = list(Tag(possible & ~Tag.PHRASE))
    if len(tags) < 2:
        return dict.fromkeys(tags, 1.0)
    guesses = _top(gap, GUESSES)
    allowed = (np.array([words.tags(encoder.word(token).lower()) for token in guesses])[:, None] & tags) > 0
    votes = np.exp(0.4 * gap[guesses]) * allowed.any(axis=1)
    shares = np.ones(len(tags))
    for _ in range(6):
        joint = allowed * shares + 1e-9
        shares = votes @ (joint / joint.sum(axis=1, keepdims=True)) + 1e-3
        shares /= shares.sum()
    return dict(zip(tags, shares.tolist(), strict=True))
