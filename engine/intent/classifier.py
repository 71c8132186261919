"""Reads a message whole, to find any text in it, and then its request alone, which that text would blur."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from engine.errors import UnavailableError
from engine.intent.features import Array, Reader, States, Word, letter_features, request_in, words_of
from engine.intent.probe import NO_MODEL, Probe
from engine.intent.result import Intent
from engine.models.runtime.store import identity, is_converted
from engine.resources import Resources

TEXT = "text"
WHOLE_MESSAGES = ("again", "detail", "hello", "poem", "privacy", "thanks", "undo")
"""The labels that never come with a text."""
CLEARLY_TEXT = 0.9
"""Past this probability, no request is looked for."""
SAY_IN_TASK, SAY_IN_TEXT = 0.3, 0.7
"""The whole message's weight in which task it asks for, and in whether it asks for any."""
CAUTION = 4.0
"""N-grams alone take more texts for requests, so with no model a text counts as so many times as likely."""
MAX_PHRASES = 1000

_QUOTES = {'"': '"', "“": "”", "«": "»", "'": "'", "‘": "’"}


class Classifier:
    def __init__(self, probe: Probe, reader: Reader | None) -> None:
        self._probe, self._reader = probe, reader
        self._takes_text = ~np.isin(probe.labels, [TEXT, *WHOLE_MESSAGES])
        self._phrase = lru_cache(MAX_PHRASES)(lambda phrase: self._meaning(*self._look(phrase)))

    def read(self, message: str, phrases: Mapping[str, Sequence[str]]) -> Intent:
        labels, text = self._probe.labels, self._probe.labels.index(TEXT)
        if not words_of(message):
            return Intent({label: float(label == TEXT) for label in labels})
        words, states = self._look(message)
        odds, start, end, sureness = self._probe.odds(words, states), 0, 0, 1.0
        if odds[text] < CLEARLY_TEXT and odds[self._takes_text].sum() > (1 - odds[text]) / 2:
            first, after, sureness = self._probe.span(words, states)
            start, end = (words[first].start, words[after - 1].end) if first < after else (0, 0)
        request = request_in(message, start, end)
        if start < end and request:
            words, states = self._look(request)
            odds = self._pooled(odds, self._probe.odds(words, states), text)
        odds[text] *= 1 if states else CAUTION
        meaning = self._meaning(words, states)
        likeness = {
            name: max(float(meaning @ self._phrase(phrase)) for phrase in group if phrase.strip())
            for name, group in phrases.items()
            if any(map(str.strip, group))
        }
        named = dict(zip(labels, (odds / odds.sum()).tolist(), strict=True))
        return Intent(named, request, *_unquoted(message, start, end), sureness, likeness)

    def _look(self, message: str) -> tuple[list[Word], States | None]:
        words = words_of(message)
        return words, self._reader.read(words) if self._reader else None

    def _pooled(self, whole: Array, request: Array, text: int) -> Array:
        """Weighted geometric means. A part that asks for no work on a text was no request after all."""
        tasks = whole**SAY_IN_TASK * request ** (1 - SAY_IN_TASK) * self._takes_text
        asks = np.array([whole[self._takes_text].sum(), request[self._takes_text].sum()]).clip(1e-6, 1 - 1e-6)
        share = 1 / (1 + np.prod((1 / asks - 1) ** [SAY_IN_TEXT, 1 - SAY_IN_TEXT]))
        odds: Array = tasks * share / (tasks.sum() + 1e-30)
        odds[text] = 1 - share
        return odds

    def _meaning(self, words: Sequence[Word], states: States | None) -> Array:
        """A unit vector: how the request is spelt, and what the model would call its task."""
        parts = [letter_features(words)]
        if states:
            parts.append(2 * _unit(states.answer - self._probe.centre))
        return _unit(np.concatenate(parts))


def classifier_for(resources: Resources) -> Classifier:
    """A greeting is no reason to download a model, so n-grams serve until something else has fetched it."""
    name = resources.settings.models.language
    try:
        if resources.peek(_with_model) or (name and is_converted(resources, name)):
            return resources.get(_with_model)
    except UnavailableError:
        pass  # The commands that need the model say what is wrong with it.
    return resources.get(_without_model)


def _with_model(resources: Resources) -> Classifier:
    probe = Probe.load(identity(resources.settings.models.language or ""))
    return Classifier(probe, resources.get(Reader)) if probe else resources.get(_without_model)


def _without_model(_: Resources) -> Classifier:
    probe = Probe.load(NO_MODEL)
    assert probe
    return Classifier(probe, None)


def _unquoted(message: str, start: int, end: int) -> tuple[int, int]:
    """The span without quotation marks that hold all of it."""
    inside = message[start:end].rstrip("?.,!")
    closing = _QUOTES.get(inside[:1])
    is_quoted = closing and inside.endswith(closing) and closing not in inside[1:-1]
    return (start + 1, start + len(inside) - 1) if is_quoted and len(inside) > 2 else (start, end)


def _unit(vector: Array) -> Array:
    return vector / np.float32(np.linalg.norm(vector) or 1)
