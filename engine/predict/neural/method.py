"""The `neural` method: the language model, primed by the style, mixed with n-grams and the text so far."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from engine.english import text
from engine.models.language import LanguageModel
from engine.models.runtime.turns import turn
from engine.predict.caret import RECENT
from engine.predict.neural.endings import Finisher, PartialEnding, differ_by_tag
from engine.predict.neural.kv_cache import KvCache, Primer
from engine.predict.neural.lexicon import Lexicon
from engine.predict.neural.position import Position
from engine.predict.neural.prompts import prompt
from engine.predict.neural.search import WordSearch
from engine.predict.prediction import MAX_PHRASE_WORDS, Query, Ranked
from engine.resources import Resources
from engine.styles.builtin import CHAT
from engine.styles.stored import OpenStyle

WINDOW_CHARACTERS, WINDOW_TOKENS = 500, 128
"""The model reads the end of a text: as much as the smaller of these, and up to half as much again."""
MAX_PROMPT_TOKENS = 200
REPEATS = 24
"""How many of the text's latest words become candidates."""
SHORT_TEXT = 20
"""Words added to the text's length, so that a few words do not share all of the repeats' weight."""
REPEAT_BOOST = 20.0
"""How much likelier than usual a word is guessed to be, once the text has used it."""
TOLERANCE, TOLERANCE_WHILE_TYPING = 0.01, 0.06
"""The share of the probability mass that may be estimated before the model must score it exactly."""
MIN_PHRASE_PROBABILITY = 0.233
"""A lower one offers more phrases, and fewer right ones. `evaluation.predict.phrases` shows the trade."""
LONGER_PHRASE = 1.5
"""Scales that for three words or more, since a wrong third word spoils two right ones."""
MIN_FIRST_TOKEN_SHARE = 0.8
"""No check is run if the likeliest token has under this share of the probability that a phrase needs."""


class Weights(NamedTuple):
    """Shares in the mixture. The model has the rest."""

    ngrams: float
    repeats: float

    def mix(self, model: float, ngrams: float, repeats: float) -> float:
        return (1 - self.ngrams - self.repeats) * model + self.ngrams * ngrams + self.repeats * repeats


STARTER = Weights(0.02, 0.02)
TRAINED = Weights(0.2, 0.02)
FOREIGN = Weights(0.5, 0.03)


class Neural:
    """Implements `Method`."""

    def __init__(
        self,
        resources: Resources,
        style: OpenStyle,
        english: bool,
        query: Query,
        session: str | None,
    ) -> None:
        self._resources = resources
        self._model, self._lexicon = resources.get(LanguageModel), resources.get(Lexicon)
        self._kv_cache, self._session = resources.get(KvCache), session
        self._style, self._english, self._query = style, english, query
        self._primer = self._kv_cache.primer(style.identity) or self._prime()
        self._last: Position | None = None

    def words(self, top: int) -> Ranked:
        with self._position() as position:
            tolerance = TOLERANCE_WHILE_TYPING if self._query.caret.typed else TOLERANCE
            return self._rank(position, self._query, top, tolerance)

    def phrase(self, word: str, probability: float) -> str:
        phrases = self.phrases(word, probability, MIN_PHRASE_PROBABILITY)
        return phrases[-1][0] if phrases else ""

    def phrases(self, word: str, probability: float, floor: float) -> Ranked:
        """Greedy decoding by whole words: ever longer phrases, with `floor` as the threshold."""
        words, phrases, needed = word, Ranked(), floor
        with self._position() as position:
            while probability >= needed and len(phrases) < MAX_PHRASE_WORDS - 1:
                (state,) = self._model.extend([position.branch(word)])
                position = Position(self._model, self._lexicon, state, spaced=True)
                probability *= position.word_follows
                if probability * position.next_token.max() < MIN_FIRST_TOKEN_SHARE * needed:
                    break
                if not (ranked := self._rank(position, self._query.after(words), 1, TOLERANCE_WHILE_TYPING)):
                    break
                word, probability = ranked[0][0], probability * ranked[0][1]
                if probability >= needed:
                    phrases.append((words := f"{words} {word}", probability))
                    needed = LONGER_PHRASE * floor
        return phrases

    def endings(self, starts: Sequence[tuple[str, float]]) -> list[str]:
        with self._position() as position:
            beam = [PartialEnding(words, math.log(p), position.branch(words)) for words, p in starts]
        # Outside the turn: this takes many passes, and others' words must not wait for them all.
        endings = self._resources.get(Finisher).finish(self._query, beam, differ_by_tag)
        if self._session:
            self._kv_cache.recount(self._session)
        return endings

    @property
    def _weights(self) -> Weights:
        if not self._english:
            return FOREIGN
        chat = self._style.name == CHAT and not self._style.trained
        return STARTER if self._style.starter or chat else TRAINED

    def _rank(self, position: Position, query: Query, top: int, tolerance: float) -> Ranked:
        counts, weights, caret = self._style.model, self._weights, query.caret
        context = counts.context(caret.before)
        search = WordSearch(position, query)
        if self._english:
            search.propose_listed(top)
        for word, _ in counts.top(context, 2 * top if self._english else 4 * top, caret.typed):
            search.propose(caret.fit(counts.cased(word)))
        written = [form for form in text.forms(caret.before[-RECENT:]) if text.is_word(form)]
        for spelling in list(filter(search.typed.odds, dict.fromkeys(reversed(written))))[:REPEATS]:
            search.propose(spelling, REPEAT_BOOST)
        found, rest = search.run(top, tolerance)

        ngrams = counts.probabilities(context, [text.key(word) for word, _ in found])
        repeats = Counter(map(str.lower, written))
        mixed = []
        for (word, probability), ngram in zip(found, ngrams, strict=True):
            odds, repeat = search.typed.odds(word), repeats[word.lower()] / (len(written) + SHORT_TEXT)
            mixed.append((word, weights.mix(probability, odds * ngram, odds * repeat)))
        total = sum(probability for _, probability in mixed)
        total = total + weights.mix(rest, 0, 0) if caret.typed else max(total, 1)
        return [(caret.fit(word), p / total) for word, p in sorted(mixed, key=lambda pair: -pair[1]) if p]

    def _prime(self) -> Primer:
        style, opening = self._style, prompt(self._style)
        with turn():
            if not (primer := self._kv_cache.primer(style.identity)):  # Or another request got here first.
                root = self._model.prefill(self._model.encode_before_word(opening)[-MAX_PROMPT_TOKENS:])
                primer = Primer(root, " " * opening.endswith(" "), style.owner)
                self._kv_cache.keep_primer(style.identity, primer)
        return primer

    @contextmanager
    def _position(self) -> Iterator[Position]:
        """The model at the caret, which the session keeps afterwards."""
        last = self._kv_cache.take(self._session) if self._session else self._last
        with self._read(last) as position:
            yield position
        self._last = position
        if self._session:
            self._kv_cache.keep(self._session, position)

    @contextmanager
    def _read(self, last: Position | None) -> Iterator[Position]:
        """Read only what had not been read at `last`.

        One turn serves all the passes, to wait behind a long job only once. A further letter may need none.
        """
        window = self._primer.gap + _window(self._query.caret.before)
        spaced = window.endswith(" ")
        tokens = tuple(self._model.encode_before_word(window))
        tokens = tokens[_start(len(tokens), WINDOW_TOKENS) :]
        state = self._primer.root
        if last:
            state, unread = self._model.resume(state, tokens, last.state)
            tokens = tuple(unread)
            if state is last.state:
                if not tokens and spaced == last.spaced:
                    yield last
                    return
                state, tokens = last.nearest(tokens)
        with self._model.turn_after(state, tokens) as end:
            yield Position(self._model, self._lexicon, end, spaced)


def _start(length: int, window: int) -> int:
    """Where a window begins. It moves in strides, so that its reading can be kept in between."""
    stride = window // 2
    return max(0, length - window) // stride * stride


def _window(before: str) -> str:
    """The end of the text, with the plain spaces and apostrophes that the model knows best."""
    start = _start(len(before), WINDOW_CHARACTERS)
    window = re.sub(r"^\S{,30}\s", "", before[start:]) if start else before
    return re.sub(r"[^\S\n]+", " ", window.replace("\r", "").replace("’", "'")).lstrip()
