"""From next tokens to whole words: propose cheaply, then have the model check the doubtful ones together."""

from collections.abc import Callable, Sequence

from engine.predict.caret import LONGEST_WORD, Caret
from engine.predict.position import LAST_TOKEN_SHARE, UNLISTED_SHARE, Candidate, Position, Tokens

PROPOSALS = 20
"""Spellings taken from the lexicon, besides three for each word asked for."""
SPARE = 3
"""Words checked beyond those asked for, since some will fall."""
PASSES = 3
LATER_TOLERANCE = 0.1
"""The doubt that is worth a second or third pass."""
STEM = 3
"""From this many typed letters on, they are run as they stand."""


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
        position, spelling = self._position, spelling.replace("’", "'")
        if len(spelling) <= LONGEST_WORD and (tokens := position.tokens(spelling)):
            share = position.lexicon.share(spelling, position.spaced) or UNLISTED_SHARE / 4
            share = max(share, min(boost * share, LAST_TOKEN_SHARE))
            self._add(Candidate(spelling, tokens, share, whole=True))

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
        self._candidates = {t: c for t, c in self._candidates.items() if c.whole or position.vouches_for(c)}
        found = [(word[0].spelling, sum(c.probability for c in word)) for word in self._words()]
        return found, max(self._unproposed, 0)

    def _add(self, candidate: Candidate) -> None:
        known = self._candidates.get(candidate.tokens)
        if known is None:
            if self._allowed(candidate.spelling):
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
