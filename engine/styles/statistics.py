"""A style's figures and plots, from its tables."""

import numpy as np
from numpy.typing import NDArray

from engine import work
from engine.corpus.coverage import Coverage
from engine.english import text
from engine.ngram import Model
from engine.styles.results import GramStats, Stats
from engine.styles.stored import OpenStyle

COMMONEST = 20
_SAMPLE_CHARACTERS = 500_000
"""Finding sentences is slow, so in a longer text they are counted in evenly spaced windows."""
_SAMPLE_WINDOWS = 100
_WRAPPED_WIDTH = 100
"""In verse or wrapped prose, no line is longer and sentences run on. Elsewhere a line ends one."""
_SECONDS_PER_BYTE, _PLOTTING_SECONDS = 3e-8, 1.0


def describe(style: OpenStyle, with_pictures: bool) -> Stats:
    with work.reserve(_SECONDS_PER_BYTE * style.size + (_PLOTTING_SECONDS if with_pictures else 0)):
        return _describe(style, with_pictures)


def _describe(style: OpenStyle, with_pictures: bool) -> Stats:
    model = style.model
    grams, coverages = [], []
    for n, counts in enumerate(_word_counts(model), 1):
        coverage = Coverage(counts)
        coverages.append(coverage)
        half, most = coverage.needed(0.5), coverage.needed(0.9)
        commonest = _commonest(model, n, counts, coverage.count_at(COMMONEST))
        grams.append(GramStats(n, coverage.total, coverage.distinct, half, most, commonest))
    pictures = []
    if with_pictures:
        with work.loading():
            from engine.corpus import plots

        pictures = [
            plots.commonest(style.name, [gram.commonest for gram in grams]),
            plots.coverage(style.name, coverages),
        ]
    sentences, estimated = _sentences(style, grams[0].total)
    lines = model.count([text.EDGE])
    return Stats(style.name, style.size, lines, sentences, estimated, grams, pictures, _note(style))


def _word_counts(model: Model) -> list[NDArray[np.uint32]]:
    """The counts of levels 1 to 3, with 0 for each n-gram that holds anything but words."""
    found = []
    wordy = np.ones(len(model.counts.levels[0].codes), np.bool_)
    for n, level in enumerate(model.counts.levels[:3], 1):
        wordy &= level.codes >= model.codebook.words.start
        found.append(level.counts * wordy)
        if n < 3:
            wordy = np.repeat(wordy, np.diff(level.children))
    return found


def _commonest(model: Model, n: int, counts: NDArray[np.uint32], least: int) -> list[tuple[str, int]]:
    places = np.flatnonzero(counts >= max(least, 1))
    places = places[np.argsort(~counts[places], kind="stable")[:COMMONEST]]
    return [
        (" ".join(map(model.codebook.cased, codes)), count)
        for codes, count in zip(model.counts.grams(n, places).tolist(), counts[places].tolist(), strict=True)
    ]


def _sentences(style: OpenStyle, words: int) -> tuple[int, bool]:
    """How many sentences there are, and whether that is an estimate."""
    whole = style.text()
    if len(whole) > _SAMPLE_CHARACTERS:
        width = _SAMPLE_CHARACTERS // _SAMPLE_WINDOWS
        starts = range(0, len(whole), len(whole) // _SAMPLE_WINDOWS)
        whole = " ".join(whole[start : start + width] for start in starts)
    wrapped = max(map(len, whole.split("\n"))) <= _WRAPPED_WIDTH and "\n\n" in whole
    sample = whole if wrapped else whole.replace("\n", "\n\n")
    found = len(text.sentences(sample))
    sampled = len(text.words(sample))
    return round(found * words / max(sampled, 1)), sampled != words


def _note(style: OpenStyle) -> str:
    if style.min_count > 1:
        return f"Bigrams and trigrams seen fewer than {style.min_count} times were pruned, and do not count."
    if style.starter and not style.note:
        return "This is the short, model-written starter text. `frostline corpus get swiftkey` replaces it."
    return style.note
