"""The `trigram` method: a word is redrawn from those that a corpus has between the same two neighbours."""

from collections.abc import Iterator

from engine import work
from engine.english.obscenity import is_obscene
from engine.english.text import key
from engine.ngram import Model
from engine.spin import guards
from engine.spin.choices import Choice
from engine.spin.fitting import article_for
from engine.spin.reading import Reading


def choices(model: Model, reading: Reading, rate: float) -> Iterator[Choice]:
    for sentence in reading.sentences:
        work.report("Rewording", sentence.start, len(reading.tokens))
        for at in sentence[1:]:
            if at + 1 < len(reading.tokens) and reading.is_free(at):
                middles = model.middles(key(reading.tokens[at - 1].text), key(reading.tokens[at + 1].text))
                options = {
                    word: float(count) for word, count in middles.items() if _may(model, reading, at, word)
                }
                if options:
                    yield Choice(range(at, at + 1), options, rate, alone=True)


def _may(model: Model, reading: Reading, at: int, word: str) -> bool:
    """Whether a corpus word brings in nothing that the guards would have kept as it was."""
    old, words = reading.keys[at], reading.words
    if word == old or not word.isalpha() or guards.is_fixed(word) or words.contrast(old, word):
        return False
    following = reading.tokens[at + 1]
    if word in ("a", "an") and (following.kind != "word" or word != article_for(following.text)):
        return False
    if words.tags(old) and not words.tags(old) & words.tags(word):
        return False
    if word in (words.british if reading.british else words.american) and reading.british is not None:
        return False
    return model.cased(word) == word and not is_obscene(word)
