"""The `neural` method: the language model, primed by the style, mixed with n-grams and the text so far."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple

from engine.english import text
from engine.models.language import LanguageModel
from engine.models.scheduler import turn
from engine.predict.caret import Caret
from engine.predict.lexicon import Lexicon
from engine.predict.memory import Memory, Primer
from engine.predict.position import Position
from engine.predict.prompts import prompt
from engine.predict.search import Search
from engine.resources import Resources
from engine.styles.stored import OpenStyle

WINDOW_CHARACTERS, WINDOW_TOKENS = 500, 128
"""The model reads the end of a text: as much as the smaller of these, and up to half as much again."""
PROMPT_TOKENS = 200
RECENT = 2000
"""How many of the text's last characters lend their words."""
REPEATS = 24
"""How many of those words become candidates."""
SHORT_TEXT = 20
"""Words added to the text's length, so that a few words do not share all of the repeats' weight."""
REPEAT_BOOST = 20.0
"""How much likelier than usual a word is guessed to be, once the text has used it."""
TOLERANCE, TOLERANCE_WHILE_TYPING = 0.01, 0.06
"""How much of the probability may be in doubt before the model is asked to check."""


class Weights(NamedTuple):
    """Shares in the mixture. The model has the rest."""

    ngrams: float
    repeats: float

    def mix(self, model: float, ngrams: float, repeats: float) -> float:
        return (1 - self.ngrams - self.repeats) * model + self.ngrams * ngrams + self.repeats * repeats


STARTER = Weights(0.02, 0.02)
TRAINED = Weights(0.2, 0.02)
FOREIGN = Weights(0.5, 0.03)


class Predictor:
    def __init__(self, resources: Resources) -> None:
        self._model = resources.get(LanguageModel)
        self._lexicon = resources.get(Lexicon)
        self._memory = resources.get(Memory)

    def rank(
        self, style: OpenStyle, caret: Caret, top: int, allowed: Callable[[str], bool], session: str | None
    ) -> list[tuple[str, float]]:
        allowed = cache(allowed)
        primer = self._memory.primer(style.identity) or self._prime(style)
        context = style.model.context(caret.before)
        counted = style.model.top(context, 2 * top if primer.english else 4 * top, caret.typed)
        written, length = _written(caret)

        last = self._memory.take(session) if session else None
        with self._position(primer, caret, last) as position:
            search = Search(position, caret, allowed)
            if primer.english:
                search.propose_listed(top)
            for word, _ in counted:
                search.propose(caret.fit(style.model.cased(word)))
            for spelling in list(dict.fromkeys(written))[:REPEATS]:
                search.propose(spelling, REPEAT_BOOST)
            found, rest = search.run(top, TOLERANCE_WHILE_TYPING if caret.typed else TOLERANCE)
        if session:
            self._memory.keep(session, position)

        weights = FOREIGN if not primer.english else STARTER if style.starter else TRAINED
        ngrams = style.model.probabilities(context, [text.key(word) for word, _ in found])
        repeats = Counter(map(str.lower, written))
        mixed = [
            (word, weights.mix(probability, ngram, repeats[word.lower()] / (length + SHORT_TEXT)))
            for (word, probability), ngram in zip(found, ngrams, strict=True)
        ]
        total = sum(probability for _, probability in mixed)
        total = total + weights.mix(rest, 0, 0) if caret.typed else max(total, 1)
        ranked = [(caret.fit(word), p / total) for word, p in sorted(mixed, key=lambda pair: -pair[1]) if p]
        return [pair for pair in ranked if pair[0] != caret.typed] or ranked

    def _prime(self, style: OpenStyle) -> Primer:
        opening = prompt(style)
        gap = " " * opening.endswith(" ")
        commonest = [word for word, _ in style.model.top((), 100)]
        english = 2 * sum(map(self._lexicon.is_common, commonest)) >= len(commonest)
        with turn():
            if not (primer := self._memory.primer(style.identity)):  # Or another request got here first.
                root = self._model.prefill(self._model.encode_before_word(opening)[-PROMPT_TOKENS:])
                primer = Primer(root, gap, english, style.owner)
                self._memory.keep_primer(style.identity, primer)
        return primer

    @contextmanager
    def _position(self, primer: Primer, caret: Caret, last: Position | None) -> Iterator[Position]:
        """The model at the caret. It reads only what it had not read at `last`.

        One turn serves all the passes, to wait behind a long job only once. A further letter may need none.
        """
        window = primer.gap + _window(caret.before)
        spaced = window.endswith(" ")
        tokens = tuple(self._model.encode_before_word(window))
        tokens = tokens[_start(len(tokens), WINDOW_TOKENS) :]
        state = primer.root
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


def _written(caret: Caret) -> tuple[list[str], int]:
    """The text's recent words that could fill the caret, the latest first, and how many words it has."""
    words = [form for form in text.forms(caret.before[-RECENT:]) if text.is_word(form)]
    prefix = caret.prefix
    return [word for word in reversed(words) if word.lower().startswith(prefix)], len(words)
