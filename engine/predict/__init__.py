"""The next word, or the rest of a half-typed one."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.english.obscenity import is_obscene
from engine.errors import InputError
from engine.predict.caret import Caret
from engine.resources import Resources
from engine.settings import PredictMethod
from engine.styles import Style

MAX_TOP = 20
MAX_PERSONAL = 3
PERSONAL_SHARE = 0.26
"""The probability set aside for each personal word. Over a quarter assures a place in the top three."""


@dataclass(frozen=True, slots=True)
class Suggestion:
    word: str
    probability: float


@dataclass(frozen=True, slots=True)
class Prediction:
    words: list[Suggestion]
    """Best first."""
    before: str
    """The text that a chosen word is added to: with the space it needs, and without the half-typed word."""
    note: str = ""


def predict(
    resources: Resources,
    text: str,
    *,
    style: Style | str | None = None,
    top: int = 3,
    partial: bool = False,
    method: PredictMethod | None = None,
    session: str | None = None,
    personal: Sequence[str] = (),
) -> Prediction:
    """Suggest up to `top` words to follow `text`.

    Args:
        partial: Complete the word that `text` ends in.
        session: Names whoever is typing. The model's reading of their text is kept for their next call.
        personal: Up to three words to put among the first three, as `engine.predict.habits` finds them.
    """
    from engine.styles.cache import open_style

    if not 1 <= top <= MAX_TOP:
        raise InputError(f"`top` must be from 1 to {MAX_TOP}.")
    settings = resources.settings
    method = method or settings.predict.method
    if method == "neural" and not settings.models.language:
        method = "kneser-ney"
    caret, opened = Caret.at_end(text, partial), open_style(resources, style)

    def allowed(word: str) -> bool:
        return settings.predict.allow_obscenity or not is_obscene(word)

    if method == "neural":
        from engine.predict.neural import Predictor

        ranked = resources.get(Predictor).rank(opened, caret, top, allowed, session)
    else:
        from engine.predict import ngrams

        ranked = ngrams.rank(opened.model, caret, top, allowed, method)
    if personal:
        ranked = _promote(ranked, [caret.fit(word) for word in personal[:MAX_PERSONAL] if allowed(word)])
    return Prediction([Suggestion(*pair) for pair in ranked[:top]], caret.before, opened.note)


def forget_session(resources: Resources, session: str) -> None:
    """Drop all that memory holds of what `session` typed, and of their private styles."""
    from engine.predict.memory import Memory

    if memory := resources.peek(Memory):
        memory.forget(session)


def _promote(ranked: list[tuple[str, float]], personal: list[str]) -> list[tuple[str, float]]:
    rest = 1 - PERSONAL_SHARE * len(personal)
    mixed = {word.lower(): (word, rest * probability) for word, probability in ranked}
    for word in personal:
        _, probability = mixed.get(word.lower(), (word, 0.0))
        mixed[word.lower()] = (word, probability + PERSONAL_SHARE)
    return sorted(mixed.values(), key=lambda pair: -pair[1])
