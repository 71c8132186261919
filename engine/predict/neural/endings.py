"""Ways to finish a sentence: a diverse beam search (Vijayakumar et al., 2018) that stops at a full stop."""

import math
import operator
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from engine import work
from engine.english import text
from engine.models.language import Branch, LanguageModel, State
from engine.predict.neural.lexicon import Floats
from engine.predict.prediction import MAX_ENDINGS, Query
from engine.resources import Resources

WIDTH = 6
MAX_TOKENS = 14
BRANCHING = 4
"""Next tokens tried for each hypothesis."""
TOKEN_REWARD = 0.7
"""Nats for each token, without which the shortest ending always wins."""
SAME_START_PENALTY = 0.5
"""Nats for each opening word that is shared with a better hypothesis."""
SPECIFIC_PENALTY = 1.5
"""Nats for a name or a number, which the writer is unlikely to have meant."""
MIN_END_PROBABILITY = 0.12
"""How likely the sentence must be to end at a place. Below this it mostly lacks a word."""

Alike = Callable[[str, str], bool]

_INSIDE = re.compile(rb"(?! ?[\xc2\xe2\xf0])(?: ?[A-Za-z0-9\x80-\xff]+|'[a-z]*|[ ,-])")
"""Tokens of words and numbers. Those three bytes begin symbols, curly quotes and emoji."""
_SPECIFIC = re.compile(rb" (?!I$)[A-Z]| $")
"""A number begins with a token that is only a space."""


@dataclass(frozen=True, slots=True, eq=False)
class PartialEnding:
    words: str
    score: float
    """In nats, with the rewards and penalties."""
    branch: Branch
    """The state that it has reached, and the tokens that the model has yet to read."""
    cut: bytes = b""
    """The first bytes of a character that a token has cut."""


class Finisher:
    def __init__(self, resources: Resources) -> None:
        self._model = resources.get(LanguageModel)
        pieces = self._model.pieces
        self._marks = {
            mark: np.flatnonzero([piece[:1] == mark.encode() and piece[1:2] != b"." for piece in pieces])
            for mark in ".?!\n"
        }
        """The tokens that start with each closing mark. A message may end with none, at a new line."""
        inside = np.array([bool(_INSIDE.fullmatch(piece)) for piece in pieces])
        specific = np.array([bool(_SPECIFIC.match(piece)) for piece in pieces])
        self._bias = np.where(inside, TOKEN_REWARD - SPECIFIC_PENALTY * specific, -np.inf).astype(np.float32)
        """Added to each token's log-probability inside a sentence."""

    def openings(self, state: State) -> list[PartialEnding]:
        """The likeliest first tokens of a sentence that starts after `state` and a space."""
        pieces, (log_probs,) = self._model.pieces, self._model.log_probs([state])
        likely = np.argsort(-log_probs)[: 2 * WIDTH].tolist()
        return [
            PartialEnding(pieces[token].decode().lstrip(), float(log_probs[token]), (state, [token]))
            for token in likely
            if pieces[token][:1] == b" " and pieces[token][1:].isalpha()
        ]

    def finish(self, query: Query, beam: Sequence[PartialEnding], alike: Alike) -> list[str]:
        """The best endings that go on from the hypotheses, no two of them `alike`."""
        complete: list[PartialEnding] = []
        for _ in range(MAX_TOKENS):
            if not beam:
                break
            work.checkpoint()
            states = self._model.extend(hypothesis.branch for hypothesis in beam)
            longer: list[PartialEnding] = []
            for hypothesis, state, log_probs in zip(beam, states, self._model.log_probs(states), strict=True):
                if (ended := self._ended(hypothesis, log_probs)) and _is_fit(query, ended.words):
                    complete.append(ended)
                longer += self._longer(hypothesis, state, log_probs)
            best = _diverse(complete, MAX_ENDINGS, alike)
            floor = best[-1].score if len(best) == MAX_ENDINGS else -math.inf
            beam = _diverse([each for each in longer if each.score > floor], WIDTH)
        return [hypothesis.words for hypothesis in _diverse(complete, MAX_ENDINGS, alike)]

    def _ended(self, hypothesis: PartialEnding, log_probs: Floats) -> PartialEnding | None:
        """The hypothesis with its likeliest closing mark, if the sentence may well end here."""
        marks = {mark: float(np.exp(log_probs[tokens]).sum()) for mark, tokens in self._marks.items()}
        ends = sum(marks.values())
        if ends < MIN_END_PROBABILITY or not hypothesis.words[-1].isalnum() or hypothesis.cut:
            return None
        mark = max(".?!", key=marks.__getitem__)
        return PartialEnding(hypothesis.words + mark, hypothesis.score + math.log(ends), hypothesis.branch)

    def _longer(self, hypothesis: PartialEnding, state: State, log_probs: Floats) -> Iterator[PartialEnding]:
        scores = log_probs + self._bias
        for token in np.argpartition(-scores, BRANCHING)[:BRANCHING].tolist():
            piece = hypothesis.cut + self._model.pieces[token]
            letters = piece.decode(errors="ignore")
            words, score = hypothesis.words + letters, hypothesis.score + float(scores[token])
            yield PartialEnding(words, score, (state, [token]), piece[len(letters.encode()) :])


def _diverse(
    hypotheses: Sequence[PartialEnding], count: int, alike: Alike = operator.eq
) -> list[PartialEnding]:
    """The best, with a penalty for starting like a better one."""
    left = {hypothesis: hypothesis.score for hypothesis in hypotheses}
    chosen: list[PartialEnding] = []
    while left and len(chosen) < count:
        chosen.append(best := max(left, key=left.__getitem__))
        left = {
            other: score - SAME_START_PENALTY * _shared(best.words, other.words)
            for other, score in left.items()
            if other is not best and not alike(best.words, other.words)
        }
    return chosen


def _shared(one: str, other: str) -> int:
    """How many opening words are the same."""
    pairs = zip(*(words.lower().rstrip(".?!").split() for words in (one, other)), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))


def differ_by_tag(one: str, other: str) -> bool:
    """Whether two endings differ only by a closing tag such as ", please"."""
    return re.split("[,.?!]", one.lower())[0] == re.split("[,.?!]", other.lower())[0]


def _is_fit(query: Query, ending: str) -> bool:
    """Whether it ends a sentence, repeats no run of three words, and has no word that must not be offered."""
    words = text.keys(query.caret.before[-200:] + ending)
    runs = list(zip(words, words[1:], words[2:], strict=False))
    added = runs[-len(text.keys(ending)) :]
    return (
        query.caret.after(ending).starts_sentence
        and all(runs.count(run) == 1 for run in added)
        and all(query.allowed(word.text) for word in text.words(ending))
    )
