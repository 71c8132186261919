"""The `backoff` and `kneser-ney` methods: the style's own counts, and nothing else."""

from collections.abc import Iterator, Sequence

from engine.english import text
from engine.ngram import model as ngram
from engine.predict.caret import Caret
from engine.predict.prediction import MAX_ENDINGS, MAX_PHRASE_WORDS, Query, Ranked
from engine.predict.typos import Typed

MIN_PHRASE_PROBABILITY = 0.15
MAX_ENDING_WORDS = 14
CLOSING_MARKS = (".", "?", "!", text.EDGE)


class Ngrams:
    """Implements `Method`."""

    def __init__(self, model: ngram.Model, smoothing: ngram.Method, query: Query) -> None:
        self._model, self._smoothing = model, smoothing
        self._caret, self._typed, self._allowed = query.caret, query.typed, query.allowed

    def words(self, top: int) -> Ranked:
        """Typos are looked for only if no other word starts with the typed letters."""
        caret = self._caret
        found = self._starting(caret, caret.typed, top + bool(caret.typed))
        if not caret.typed:
            return found
        words = dict(found)
        for word, probability in self._meant(self._typed if found else self._typed.with_typo(), top):
            words[word] = max(probability, words.get(word, 0.0))
        return sorted(words.items(), key=lambda pair: -pair[1])

    def phrase(self, word: str, probability: float) -> str:
        words = [word]
        while len(words) < MAX_PHRASE_WORDS:
            found = self._starting(self._caret.after(" ".join(words)), "", 1)
            if not found or (probability := probability * found[0][1]) < MIN_PHRASE_PROBABILITY:
                break
            words.append(found[0][0])
        return " ".join(words) if len(words) > 1 else ""

    def endings(self, starts: Sequence[tuple[str, float]]) -> list[str]:
        count, context = self._model.count, self._model.context(self._caret.before)[-2:]
        seen = [words for words, _ in starts if " " in words or count([*context, text.key(words)])]
        return list(filter(None, map(self._finish, seen)))[:MAX_ENDINGS]

    def _finish(self, words: str) -> str:
        """Follow the commonest token after the longest known context. Empty if that leads to no end.

        A context of one word is not followed: it knows nothing of how the sentence began.
        """
        for _ in range(MAX_ENDING_WORDS):
            context = self._model.context(self._caret.after(words).before)
            known = (self._model.followers(context[start:]) for start in range(len(context) - 1))
            counts: dict[str, int] = next(filter(None, known), {})
            token = max(counts, key=counts.__getitem__, default="")
            if token in CLOSING_MARKS:
                return words + token.replace(text.EDGE, ".")
            if token != "," and not (text.is_word(token) and self._allowed(token)):
                break
            words += token if token == "," else f" {self._model.cased(token)}"
        return ""

    def _meant(self, typed: Typed, top: int) -> Iterator[tuple[str, float]]:
        """The words that the typed letters are a typo for."""
        for start in typed.starts | typed.words:
            if start != self._caret.prefix and self._model.codebook.starting(start):
                for word, probability in self._starting(self._caret, start, top):
                    if odds := typed.odds(word):
                        yield word, probability * odds

    def _starting(self, caret: Caret, prefix: str, top: int) -> Ranked:
        model, context, asked = self._model, self._model.context(caret.before), top
        while True:
            found = model.top(context, asked, prefix, self._smoothing)
            kept = [(caret.fit(model.cased(word)), p) for word, p in found if self._allowed(word)]
            if len(kept) >= top or len(found) < asked:
                return kept
            asked *= 2
