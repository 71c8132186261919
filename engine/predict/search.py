"""From next tokens to whole words: propose cheaply, then let the model check the doubtful ones.

A word's probability is that of its tokens, times the chance that no more letters follow. All candidates are
checked in one pass, as a tree. What that pass learns is kept for the next letter and the next word.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from engine.neural.language import LanguageModel, State
from engine.predict.caret import LONGEST_WORD, Caret, is_letter
from engine.predict.lexicon import Floats, Lexicon

Tokens = tuple[int, ...]

PROPOSALS = 20
"""Spellings taken from the lexicon, besides three for each word asked for."""
SPARE = 3
"""Words checked beyond those asked for, since some will fall."""
PASSES = 3
LATER_TOLERANCE = 0.1
STEM = 3
WORTH_FOLLOWING = 0.02
"""How likely a token must be to start or lengthen a candidate that no list has."""
UNLISTED_SHARE = 0.2
"""The guess at an unlisted word's share of what is known of its tokens."""
LAST_TOKEN_SHARE = 0.85
"""The same, when all that is unknown is whether the word ends."""


@dataclass(slots=True)
class Node:
    """What the model expects after the beginning of a word."""

    state: State
    inside: Floats
    """The probability of each token that would lengthen the word."""
    ends: float
    longer: list[tuple[str, Tokens]]
    """The likeliest spellings with one token more."""


@dataclass(slots=True)
class Candidate:
    spelling: str
    tokens: Tokens
    share: float
    """The guess at its share of its first token."""
    whole: bool
    """Whether it is known to be a word. Otherwise only the model's check can show that it is one."""
    probability: float = 0.0
    doubt: float = 0.0
    """How far off `probability` may be: 0 once checked."""


class Position:
    """All that the model has said about the word after one text."""

    def __init__(self, model: LanguageModel, lexicon: Lexicon, state: State, spaced: bool) -> None:
        self.model, self.lexicon, self.state, self.spaced = model, lexicon, state, spaced
        self.next_token: Floats = np.exp(model.log_probs([state])[0])
        """Given that a word comes next."""
        self.next_token *= lexicon.opening[int(spaced)]
        self.next_token /= self.next_token.sum()
        self.openings = self.spell(
            [(token,) for token in np.flatnonzero(self.next_token > WORTH_FOLLOWING).tolist()]
        )
        """The likeliest first tokens, which may begin words that no list has."""
        self.nodes: dict[Tokens, Node] = {}

    @property
    def nbytes(self) -> int:
        held = [*self.state.branch(), *(node.state for node in self.nodes.values())]
        caches = sum(state.cache.nbytes + state.hidden.nbytes for state in held)
        return caches + self.next_token.nbytes + sum(node.inside.nbytes for node in self.nodes.values())

    def tokens(self, spelling: str) -> Tokens:
        return tuple(self.model.encode(" " * self.spaced + spelling))

    def weigh(self, candidate: Candidate) -> None:
        """Set the candidate's probability: exact as far as its tokens have been run, and a guess beyond."""
        tokens, share = candidate.tokens, candidate.share
        probability = float(self.next_token[tokens[0]])
        for length in range(1, len(tokens) + 1):
            if not (node := self.nodes.get(tokens[:length])):
                break
            if length == len(tokens):
                candidate.probability, candidate.doubt = probability * node.ends, 0.0
                return
            column = min(int(self.lexicon.inside.searchsorted(tokens[length])), len(node.inside) - 1)
            probability *= float(node.inside[column]) if self.lexicon.inside[column] == tokens[length] else 0
            share = LAST_TOKEN_SHARE if candidate.whole and length + 1 == len(tokens) else UNLISTED_SHARE
        candidate.probability = probability * share
        candidate.doubt = candidate.probability * max(1 - share, 0.01) if candidate.whole else probability

    def check(self, candidates: Sequence[Candidate]) -> None:
        """Run all of the candidates' tokens that have not been run, in one pass."""
        paths = list(dict.fromkeys(c.tokens[: end + 1] for c in candidates for end in range(len(c.tokens))))
        paths = [path for path in paths if path not in self.nodes]
        states = self.model.extend(map(self.nearest, paths))
        for path, state, log_probs in zip(paths, states, self.model.log_probs(states), strict=True):
            inside, ends = self.lexicon.lengthening(np.exp(log_probs))
            longer = [(*path, token) for token in self.lexicon.inside[inside > WORTH_FOLLOWING].tolist()]
            self.nodes[path] = Node(state, inside, ends, self.spell(longer))

    def nearest(self, tokens: Tokens) -> tuple[State, Tokens]:
        """The furthest state already run along `tokens`, and the tokens that remain."""
        state, length = self.state, 0
        while length < len(tokens) and (node := self.nodes.get(tokens[: length + 1])):
            state, length = node.state, length + 1
        return state, tokens[length:]

    def spell(self, paths: Sequence[Tokens]) -> list[tuple[str, Tokens]]:
        """Those of the paths that look like words, with their spellings."""
        spelt = ((self.model.decode(path).lstrip(" "), path) for path in paths)
        return [(spelling, path) for spelling, path in spelt if is_spelling(spelling)]


def is_spelling(text: str) -> bool:
    return len(text) <= LONGEST_WORD and all(part and all(map(is_letter, part)) for part in text.split("'"))


class Search:
    """One request's candidates for the word at a position."""

    def __init__(self, position: Position, caret: Caret, allowed: Callable[[str], bool]) -> None:
        self._position, self._caret, self._allowed = position, caret, allowed
        self._prefix = caret.prefix
        self._candidates: dict[Tokens, Candidate] = {}
        self._unproposed = 0.0
        """The estimate for all the fitting words that are not candidates."""

    def propose_listed(self, top: int) -> None:
        """Add the lexicon's best guesses."""
        position = self._position
        lexicon, next_token = position.lexicon, position.next_token
        start, estimates = lexicon.estimate(next_token, self._caret.typed.replace("’", "'"), position.spaced)
        self._unproposed = float(estimates.sum())
        for spelling, estimate in lexicon.best(start, estimates, PROPOSALS + 3 * top):
            self._unproposed -= estimate
            tokens = position.tokens(spelling)
            self._add(Candidate(spelling, tokens, estimate / float(next_token[tokens[0]]), whole=True))

    def propose(self, spelling: str, boost: float = 1.0) -> None:
        """Add a word known from elsewhere, taken to be `boost` times as likely as it is in general."""
        position = self._position
        if tokens := position.tokens(spelling):
            share = position.lexicon.share(spelling, position.spaced) or UNLISTED_SHARE / 4
            self._add(
                Candidate(spelling, tokens, max(share, min(boost * share, LAST_TOKEN_SHARE)), whole=True)
            )

    def run(self, top: int, tolerance: float) -> tuple[list[tuple[str, float]], float]:
        """Each word in its likeliest spelling, with its probability, and the estimate for all other words.

        The model checks the leading words until their doubt is under `tolerance` of all the probability.
        """
        position, typed = self._position, self._caret.typed.replace("’", "'")
        self._discover(position.openings)
        # Running the typed letters themselves finds the words that no list has.
        stem = [Candidate(typed, position.tokens(typed), 0, whole=False)] if len(typed) >= STEM else []
        for done in range(PASSES + 1):
            for node in position.nodes.values():
                self._discover(node.longer)
            for candidate in self._candidates.values():
                position.weigh(candidate)
            words = [word for word in self._words() if word[0].spelling != typed]
            doubtful = _doubtful(words, top, tolerance if not done else max(tolerance, LATER_TOLERANCE))
            unexplored = [c for c in stem if c.tokens and c.tokens not in position.nodes]
            if done == PASSES or not (doubtful or (unexplored and not words)):
                break
            position.check(doubtful + unexplored)
        self._candidates = {tokens: c for tokens, c in self._candidates.items() if c.whole or not c.doubt}
        found = [(word[0].spelling, sum(c.probability for c in word)) for word in self._words()]
        return found, max(self._unproposed, 0)

    def _add(self, candidate: Candidate) -> None:
        known = self._candidates.get(candidate.tokens)
        if known is None:
            if candidate.tokens and self._allowed(candidate.spelling):
                self._candidates[candidate.tokens] = candidate
        elif candidate.whole:
            known.share, known.whole = max(candidate.share, known.share * known.whole), True

    def _discover(self, found: Sequence[tuple[str, Tokens]]) -> None:
        for spelling, tokens in found:
            if tokens not in self._candidates and spelling.lower().startswith(self._prefix):
                share = self._position.lexicon.share(spelling, self._position.spaced)
                self._add(Candidate(spelling, tokens, share or UNLISTED_SHARE, whole=share is not None))

    def _words(self) -> list[list[Candidate]]:
        """The candidates grouped by word, whatever its case. Words and their spellings come best first."""
        words: dict[str, list[Candidate]] = {}
        for candidate in sorted(self._candidates.values(), key=lambda c: -c.probability):
            words.setdefault(candidate.spelling.lower(), []).append(candidate)
        return sorted(words.values(), key=lambda word: -sum(c.probability for c in word))


def _doubtful(words: list[list[Candidate]], top: int, tolerance: float) -> list[Candidate]:
    """The candidates to check: none if the leaders are sure enough, else all that could make the top."""
    leading = [candidate for word in words[: top + SPARE] for candidate in word]
    if not leading:
        return []
    floor = 0.1 * words[:top][-1][0].probability
    doubtful = [c for c in leading if c.doubt and c.probability > floor]
    total = sum(c.probability for word in words for c in word)
    return doubtful if sum(c.doubt for c in doubtful) > tolerance * total else []
