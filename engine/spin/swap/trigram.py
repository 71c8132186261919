"""The `trigram` method: a word is redrawn from those that a corpus has between the same two neighbours."""

from collections.abc import Iterator

from engine import work
from engine.english.obscenity import is_obscene
from engine.english.text import key
from engine.english.words import article_for
from engine.ngram import Model
from engine.spin import guards
from engine.spin.analysis import Analysis
from engine.spin.swap.choices import Choice


def choices(model: Model, analysis: Analysis, rate: float) -> Iterator[Choice]:
    for sentence in analysis.sentences:
        work.report("Rewording", sentence.start, len(analysis.tokens))
        for at in sentence[1:]:
            if at + 1 < len(analysis.tokens) and analysis.is_free(at):
                middles = model.middles(key(analysis.tokens[at - 1].text), key(analysis.tokens[at + 1].text))
                options = {
                    word: float(count) for word, count in middles.items() if _may(model, analysis, at, word)
                }
                if options:
                    yield Choice(range(at, at + 1), options, rate, alone=True)


def _may(model: Model, analysis: Analysis, at: int, word: str) -> bool:
    """Whether a corpus word brings in nothing that the guards would have kept as it was."""
    old, words = analysis.keys[at], analysis.words
    if word == old or not word.isalpha() or guards.is_fixed(word) or words.contrast(old, word):
        return False
    following = analysis.tokens[at + 1]
    if word in ("a", "an") and (following.kind != "word" or word != article_for(following.text)):
        return False
    if words.tags(old) and not words.tags(old) & words.tags(word):
        return False
    if word in (words.british if analysis.british else words.american) and analysis.british is not None:
        return False
    return model.cased(word) == word and not is_obscene(word)
