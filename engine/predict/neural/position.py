"""What the language model has said about the word after one text, kept for the next letter and the next word.

A word's probability is that of its tokens, times the chance that no more letters follow.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.models.language import LanguageModel, State
from engine.predict.caret import MAX_WORD_LETTERS, is_letter
from engine.predict.neural.lexicon import Floats, Lexicon

Tokens = tuple[int, ...]

MAX_CHECK_TOKENS = 48
"""The most tokens in one check, whatever the candidates' number and length."""
SURE_ENDING = 0.1
"""How likely the end of an unlisted word must be for it to be offered."""
WORTH_FOLLOWING = 0.02
"""How likely a token must be to start or lengthen a candidate that no list has."""
UNLISTED_SHARE = 0.2
"""The guess at an unlisted word's share of what is known of its tokens."""
LAST_TOKEN_SHARE = 0.85
"""The same, when all that is unknown is whether the word ends."""


@dataclass(slots=True)
class PrefixNode:
    """What the model expects after the beginning of a word."""

    state: State
    inside: Floats
    """The probability of each token that would lengthen the word."""
    ends: float
    longer: list[tuple[str, Tokens]]
    """The likeliest spellings with one token more."""


@dataclass(slots=True)
class WordCandidate:
    spelling: str
    tokens: Tokens
    share: float
    """The guess at its share of its first token."""
    whole: bool
    """Whether it is known to be a word. Otherwise only the model's check can show that it is one."""
    odds: float = 1.0
    """Of the typed letters, if this word was meant."""
    probability: float = 0.0
    uncertainty: float = 0.0
    """How far off `probability` may be: 0 once checked."""


class Position:
    """The model's cached distributions for the word after one text: a trie of the tokens run so far."""

    def __init__(self, model: LanguageModel, lexicon: Lexicon, state: State, spaced: bool) -> None:
        self.model, self.lexicon, self.state, self.spaced = model, lexicon, state, spaced
        self.next_token: Floats = np.exp(model.log_probs([state])[0])
        """Given that a word comes next."""
        self.next_token *= lexicon.opening[int(spaced)]
        self.word_follows = float(self.next_token.sum())
        """The chance that one does, and no punctuation or number."""
        self.next_token /= self.word_follows
        likely = np.flatnonzero(self.next_token > WORTH_FOLLOWING)
        self.openings = self.spell([(token,) for token in likely.tolist()])
        """The likeliest first tokens, which may begin words that no list has."""
        self.nodes: dict[Tokens, PrefixNode] = {}

    @property
    def nbytes(self) -> int:
        caches = self.state.nbytes
        return caches + self.next_token.nbytes + sum(node.inside.nbytes for node in self.nodes.values())

    def tokens(self, spelling: str) -> Tokens:
        return tuple(self.model.encode(" " * self.spaced + spelling))

    def weigh(self, candidate: WordCandidate) -> None:
        """Set the candidate's probability: exact as far as its tokens have been run, and a guess beyond."""
        tokens, share = candidate.tokens, candidate.share
        probability = float(self.next_token[tokens[0]]) * candidate.odds
        for length in range(1, len(tokens) + 1):
            if not (node := self.nodes.get(tokens[:length])):
                break
            if length == len(tokens):
                candidate.probability, candidate.uncertainty = probability * node.ends, 0.0
                return
            probability *= self._step(node, tokens[length])
            share = LAST_TOKEN_SHARE if candidate.whole and length + 1 == len(tokens) else UNLISTED_SHARE
        candidate.probability = probability * share
        candidate.uncertainty = (
            candidate.probability * max(1 - share, 0.01) if candidate.whole else probability
        )

    def vouches_for(self, candidate: WordCandidate) -> bool:
        """Whether the model is sure enough of how an unlisted word ends that it is not just making one up."""
        *stem, last = tokens = candidate.tokens
        if not (node := self.nodes.get(tokens)):
            return False
        step = self._step(self.nodes[tuple(stem)], last) if stem and "'" not in candidate.spelling else 1
        return step * node.ends > SURE_ENDING

    def follows(self, tokens: Tokens, start: int) -> float:
        """The probability of a checked word's tokens from `start` on, given those before."""
        return math.prod(self._step(self.nodes[tokens[:at]], tokens[at]) for at in range(start, len(tokens)))

    def check(self, candidates: Sequence[WordCandidate]) -> None:
        """Run the candidates' tokens that have not been run, in one pass. The first have priority."""
        paths = list(dict.fromkeys(c.tokens[: end + 1] for c in candidates for end in range(len(c.tokens))))
        paths = [path for path in paths if path not in self.nodes][:MAX_CHECK_TOKENS]
        states = self.model.extend(map(self.nearest, paths))
        for path, state, log_probs in zip(paths, states, self.model.log_probs(states), strict=True):
            inside, ends = self.lexicon.lengthening(np.exp(log_probs))
            longer = [(*path, token) for token in self.lexicon.inside[inside > WORTH_FOLLOWING].tolist()]
            self.nodes[path] = PrefixNode(state, inside, ends, self.spell(longer))

    def nearest(self, tokens: Tokens) -> tuple[State, Tokens]:
        """The furthest state already run along `tokens`, and the tokens that remain."""
        state, length = self.state, 0
        while length < len(tokens) and (node := self.nodes.get(tokens[: length + 1])):
            state, length = node.state, length + 1
        return state, tokens[length:]

    def branch(self, words: str) -> tuple[State, Tokens]:
        """The same, for words as they are shown."""
        return self.nearest(self.tokens(words.replace("’", "'")))

    def spell(self, paths: Sequence[Tokens]) -> list[tuple[str, Tokens]]:
        """Those of the paths that look like words, with their spellings."""
        spelt = ((self.model.decode(path).lstrip(" "), path) for path in paths)
        return [(spelling, path) for spelling, path in spelt if _is_spelling(spelling)]

    def _step(self, node: PrefixNode, token: int) -> float:
        column = min(int(self.lexicon.inside.searchsorted(token)), len(node.inside) - 1)
        return float(node.inside[column]) if self.lexicon.inside[column] == token else 0.0


def _is_spelling(text: str) -> bool:
    parts = text.split("'")
    return len(text) <= MAX_WORD_LETTERS and all(part and all(map(is_letter, part)) for part in parts)
