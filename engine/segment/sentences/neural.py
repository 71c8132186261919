"""Punctuation by the two models: the encoder reads every gap, and then the language model chooses."""

from collections.abc import Iterator, Sequence

import numpy as np

from engine import work
from engine.english.frequencies import dictionary
from engine.resources import Resources
from engine.segment.lexicon.vocabulary import ExtendedLexicon
from engine.segment.sentences.gaps import MARKS, GapModel
from engine.segment.sentences.punctuate_counts import sentence_starts
from engine.segment.sentences.punctuate_lm import LogProbs, Punctuation, Punctuator, Stretch
from engine.segment.sentences.truecase import usual_form
from engine.segment.sentences.words import SpacedWord, punctuated

MIN_STRETCH, MAX_STRETCH = 70, 150
"""In words. A longer paragraph is cut at its surest stop between these."""
MIN_REST = 10


def punctuate_by_models(
    resources: Resources, paragraphs: Sequence[Sequence[SpacedWord]], vocabulary: ExtendedLexicon
) -> Iterator[SpacedWord]:
    stretches = list(_stretches(resources, paragraphs, vocabulary))
    total, done = sum(map(len, paragraphs)), 0
    results: dict[int, Punctuation] = {}
    for finished in resources.get(Punctuator).punctuate(stretches, vocabulary):
        results |= finished
        done += sum(len(result.choices) for result in finished.values())
        work.report("Finding sentences", done, total)
    return (
        word
        for number, stretch in enumerate(stretches)
        for word in punctuated(stretch.words, *results[number])
    )


def _stretches(
    resources: Resources, paragraphs: Sequence[Sequence[SpacedWord]], vocabulary: ExtendedLexicon
) -> Iterator[Stretch]:
    """Paragraphs cut where a sentence surely ends, which bounds the model's context and keeps time linear."""
    total, done = sum(map(len, paragraphs)), 0
    for words in paragraphs:
        odds = None
        if resources.settings.segment.encoder:
            forms = [_as_read(word, vocabulary) for word in words]
            batches = [np.zeros((1, len(MARKS)), np.float32)]
            for batch in resources.get(GapModel).log_probs(forms):
                batches.append(batch)
                work.report("Reading the text", done := done + len(batch), total)
            odds = np.concatenate(batches)
        ends = _sentence_ends(words, odds, vocabulary) if len(words) > MAX_STRETCH else []
        has_apostrophes = any("'" in word.text or "’" in word.text for word in words)
        start = 0
        while start < len(words):
            end = len(words)
            if end - start > MAX_STRETCH:
                end = max(
                    range(start + MIN_STRETCH, min(start + MAX_STRETCH, end - MIN_REST)), key=ends.__getitem__
                )
            yield Stretch(words[start:end], None if odds is None else odds[start:end], has_apostrophes)
            start = end


def _as_read(word: SpacedWord, vocabulary: ExtendedLexicon) -> str:
    """`dont` gets its apostrophe before the encoder sees it, but `ill` may be a word."""
    return usual_form(word.text, vocabulary) if word.bare and word.text not in dictionary() else word.text


def _sentence_ends(
    words: Sequence[SpacedWord], odds: LogProbs | None, vocabulary: ExtendedLexicon
) -> list[float]:
    """For each word, how sure it is that a sentence ends before it."""
    if odds is None:
        starts = sentence_starts(words, vocabulary)
        likely = [float(index in starts) for index in range(len(words))]
    else:
        likely = np.exp(odds[:, MARKS.index(".")]).tolist()
    gaps = zip(words, likely[1:], strict=False)
    return [0, *(2 if before.ends_sentence else share * before.takes_mark for before, share in gaps)]
