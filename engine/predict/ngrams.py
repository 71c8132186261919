"""The `backoff` and `kneser-ney` methods: the style's own counts, and nothing else."""

from collections.abc import Callable

from engine.ngram.model import Method, Model
from engine.predict.caret import Caret


def rank(
    model: Model, caret: Caret, top: int, allowed: Callable[[str], bool], method: Method
) -> list[tuple[str, float]]:
    context, asked = model.context(caret.before), top
    while True:
        found = model.top(context, asked, caret.typed, method)
        kept = [(caret.fit(model.cased(word)), probability) for word, probability in found if allowed(word)]
        if len(kept) >= top or len(found) < asked:
            return kept
        asked *= 2
