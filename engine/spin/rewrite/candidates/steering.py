"""Constrained decoding: the writer cannot invent a name, number or negation, and is nudged off copying."""

import re
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from engine.english.words import FUNCTION_WORDS, MODALS, NEGATIONS, NUMBERS, ORDINALS
from engine.models.language import LanguageModel

_PLAIN = re.compile(rb" ?[a-z]+|'[a-z]*|[,.?;-]|\n+|")
_WORD = re.compile(r"[^\W\d_]+(?:['’][a-z]+)?")
_GUARDED = NEGATIONS | MODALS | NUMBERS | ORDINALS | {"if", "unless"}
FUNCTION_SHARE = 0.5
"""How much of the bonus applies where the writer would copy a function word."""


class TokenClasses:
    """The writer's vocabulary, sorted once."""

    def __init__(self, model: LanguageModel) -> None:
        self.model = model
        spelt = [piece.decode("latin-1") for piece in model.pieces]
        free = np.array([not (piece[:1] == " " and piece[1:].lower() in _GUARDED) for piece in spelt])
        self.plain = free & np.array([bool(_PLAIN.fullmatch(piece)) for piece in model.pieces])
        """What any answer may hold."""
        self.words = self.plain & np.array([piece[:1] == " " for piece in spelt])
        """The plain tokens that begin a word."""
        self.capitals = free & np.array([bool(re.fullmatch(" [A-Z][a-z]*", piece)) for piece in spelt])
        """What may begin a sentence."""


class Steering:
    """A `Constraint` for one answer.

    Where the writer would copy an unprotected word, every word that the sentence lacks gets a bonus. A
    penalty on the copy would make skipping ahead as attractive as rewording, and so drop details. There is
    no bonus straight after a new word, so that edits stay small enough to be judged apart.
    """

    def __init__(self, classes: TokenClasses, sentence: str, free: Collection[str], bonus: float) -> None:
        model = self._model = classes.model
        words = _WORD.findall(sentence)
        own = model.encode(" ".join(["", sentence, *words, *map(str.lower, words[:1])]))
        allowed = classes.plain.copy()
        allowed[own] = True
        opening = allowed | classes.capitals
        opening[model.encode(" ".join(["", *map(str.capitalize, words)]))] = True
        self._barred, self._barred_at_opening = ~allowed, ~opening
        self._novel = classes.words.copy()
        self._novel[own] = False
        self._bonuses = {
            model.encode(f" {word}")[0]: bonus * (FUNCTION_SHARE if word in FUNCTION_WORDS else 1)
            for word in free
        }
        self._own = frozenset(own)

    def __call__(self, tokens: Sequence[int], scores: NDArray[np.float32]) -> None:
        opens = not tokens or self._model.pieces[tokens[-1]] in (b".", b"?", b"!")
        scores[self._barred_at_opening if opens else self._barred] = -np.inf
        copying = not tokens or tokens[-1] in self._own
        if copying and (bonus := self._bonuses.get(int(scores.argmax()))):
            scores += np.float32(bonus) * self._novel
