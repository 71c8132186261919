"""How much the language model prefers a text with one small change, such as a space more or less."""

from collections.abc import Sequence

from engine import work
from engine.documents.edits import Change
from engine.resources import Resources

WORDS_BEFORE, WORDS_AFTER = 5, 3
MAX_CHANGES = 400
"""How many places of one text the model is asked about."""
BATCH = 8


def gains(resources: Resources, text: str, changes: Sequence[Change]) -> list[float]:
    """In nats, with a few words on each side. Changes past `MAX_CHANGES` get none."""
    from engine.models.language import LanguageModel

    changes, found = changes[:MAX_CHANGES], list[float]()
    for first in range(0, len(changes), BATCH):
        work.report("Mending words", first, len(changes))
        model, rows = resources.get(LanguageModel), []
        for change in changes[first : first + BATCH]:
            before = text[max(change.start - 80, 0) : change.start].rsplit(" ", WORDS_BEFORE)[-WORDS_BEFORE:]
            after = text[change.end : change.end + 80].split(" ", WORDS_AFTER)[:WORDS_AFTER]
            readings = (" ".join(before) + middle + " ".join(after) for middle in (change.old, change.new))
            rows += [model.encode(" " + " ".join(reading.split())) for reading in readings]
        scores = [float(score.sum()) for score in model.score(model.prefill([]), rows)]
        found += [new - old for old, new in zip(scores[::2], scores[1::2], strict=True)]
    return found
