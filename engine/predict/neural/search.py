"""From next tokens to whole words: estimate cheaply, then score the uncertain candidates in one batch."""

from collections.abc import Sequence

from engine.predict.caret import MAX_WORD_LETTERS
from engine.predict.neural.position import (
    LAST_TOKEN_SHARE,
    SURE_ENDING,
    UNLISTED_SHARE,
    Position,
    Tokens,
    WordCandidate,
)
from engine.predict.prediction import Query
from engine.predict.typos import LIKELY

PROPOSALS = 20
"""Spellings taken from the lexicon, besides three for each word asked for."""
SPARE = 3
"""Words checked beyond those asked for, since some will fall."""
PASSES = 3
LATER_TOLERANCE = 0.1
"""The uncertainty that is worth a second or third pass."""
STEM = 3
"""From this many typed letters on, they are run as they stand."""
MIN_AS_TYPED = 5 * LIKELY
"""Typos are looked for if the words that start with the typed letters have less probability than this."""


class WordSearch:
    """One request's candidates for the word at a position."""

    def __init__(self, position: Position, query: Query) -> None:
        self._position, self._caret, self._allowed = position, query.caret, query.allowed
        self.typed = query.typed
        self._english = False
        self._candidates: dict[Tokens, WordCandidate] = {}
        self._unproposed = 0.0
        """The estimate for all the fitting words that are not candidates."""

    def propose_listed(self, top: int) -> None:
        """Add the lexicon's best guesses. If the typed letters fit no likely word, allow for typos."""
        position, caret = self._position, self._caret
        lexicon, capital = position.lexicon, caret.cased[:1].isupper()
        self._english = True
        rows, estimates = lexicon.estimate(position.next_token, self.typed, position.spaced, capital)
        if estimates.sum() < MIN_AS_TYPED:
            self.typed = self.typed.with_typo()
            rows, estimates = lexicon.estimate(position.next_token, self.typed, position.spaced, capital)
        self._unproposed = float(estimates.sum())
        for spelling, estimate in lexicon.best(rows, estimates, PROPOSALS + 3 * top):
            self._unproposed -= estimate
            share = lexicon.share(spelling, position.spaced) or 0.0
            self._add(WordCandidate(spelling, position.tokens(spelling), share, whole=True))

    def propose(self, spelling: str, boost: float = 1.0) -> None:
        """Add a word known from elsewhere, taken to be `boost` times as likely as it is in general."""
        position, spelling = self._position, spelling.replace("’", "'")
        if len(spelling) <= MAX_WORD_LETTERS and (tokens := position.tokens(spelling)):
            share = position.lexicon.share(spelling, position.spaced) or UNLISTED_SHARE / 4
            share = max(share, min(boost * share, LAST_TOKEN_SHARE))
            self._add(WordCandidate(spelling, tokens, share, whole=True))

    def run(self, top: int, tolerance: float) -> tuple[list[tuple[str, float]], float]:
        """Each word in its likeliest spelling, with its probability, and the estimate for all other words.

        The model scores the leading words until their uncertainty is under `tolerance` of the total.
        """
        position, typed = self._position, self._caret.cased.replace("’", "'")
        self._discover(position.openings)
        # Running the typed letters themselves finds the words that no list has.
        stem = [WordCandidate(typed, position.tokens(typed), 0, whole=False)] if len(typed) >= STEM else []
        for done in range(PASSES + 1):
            for node in position.nodes.values():
                self._discover(node.longer)
            for candidate in self._candidates.values():
                position.weigh(candidate)
            words = [word for word in self._words() if word[0].spelling != typed]
            uncertain = _uncertain(words, top, tolerance if not done else max(tolerance, LATER_TOLERANCE))
            unexplored = [c for c in stem if c.tokens and c.tokens not in position.nodes]
            if done == PASSES or not (uncertain or (unexplored and not words)):
                break
            position.check(uncertain + unexplored)
        self._candidates = {t: c for t, c in self._candidates.items() if c.whole or self._is_word(c)}
        found = [(word[0].spelling, sum(c.probability for c in word)) for word in self._words()]
        return found, max(self._unproposed, 0)

    def _is_word(self, unlisted: WordCandidate) -> bool:
        """The model will finish any letters, a misspelling's too."""
        position, tokens = self._position, unlisted.tokens
        if not position.vouches_for(unlisted):
            return False
        if not self._english:
            return True
        stem = position.tokens(self._caret.cased) if len(self._caret.typed) >= STEM else ()
        made_up = stem and tokens[: len(stem)] == stem and position.follows(tokens, len(stem)) < SURE_ENDING
        return not (made_up or position.lexicon.is_typo(unlisted.spelling))

    def _add(self, candidate: WordCandidate) -> None:
        known = self._candidates.get(candidate.tokens)
        if known is None:
            candidate.odds = self.typed.odds(candidate.spelling)
            if candidate.odds and self._allowed(candidate.spelling):
                self._candidates[candidate.tokens] = candidate
        elif candidate.whole:
            known.share, known.whole = max(candidate.share, known.share * known.whole), True

    def _discover(self, found: Sequence[tuple[str, Tokens]]) -> None:
        for spelling, tokens in found:
            if tokens not in self._candidates and self.typed.odds(spelling):
                share = self._position.lexicon.share(spelling, self._position.spaced)
                self._add(WordCandidate(spelling, tokens, share or UNLISTED_SHARE, whole=share is not None))

    def _words(self) -> list[list[WordCandidate]]:
        """The candidates grouped by word, whatever its case. Words and their spellings come best first."""
        words: dict[str, list[WordCandidate]] = {}
        for candidate in sorted(self._candidates.values(), key=lambda c: -c.probability):
            words.setdefault(candidate.spelling.lower(), []).append(candidate)
        return sorted(words.values(), key=lambda word: -sum(c.probability for c in word))


def _uncertain(words: list[list[WordCandidate]], top: int, tolerance: float) -> list[WordCandidate]:
    """The candidates to check: none if the leaders are sure enough, else all that could make the top."""
    leading = [candidate for word in words[: top + SPARE] for candidate in word]
    if not leading:
        return []
    floor = 0.1 * words[:top][-1][0].probability
    uncertain = [c for c in leading if c.uncertainty and c.probability > floor]
    total = sum(c.probability for word in words for c in word)
    return uncertain if sum(c.uncertainty for c in uncertain) > tolerance * total else []
