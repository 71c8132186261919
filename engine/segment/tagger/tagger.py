"""The `tagger` method: a space goes wherever the network sees one word end and the next begin."""

import numpy as np
from numpy.typing import NDArray

from engine.errors import UnavailableError
from engine.resources import Arrays, Resources
from engine.segment.lexicon.alphabet import APOSTROPHE, CAPITAL, SPACE, SYMBOL, Codes, Cuts, spell
from engine.segment.tagger.network import BEGINNING, END, SINGLE, Network

SAMPLED_WORDS = 1_500_000
PHRASE_WORDS = 8
PAIRED_SHARE = 0.4
"""How much of the sampled text is counted pairs of words, which teach it that `of` is followed by `the`."""
CHARACTERS_SEEN = 6_000_000
MAX_EPOCHS = 30
MIN_CHARACTERS = 1_000


class Tagger:
    """Get it with `resources.get(Tagger)`. It is trained on first use."""

    def __init__(self, resources: Resources) -> None:
        if name := resources.settings.segment.tagger_corpus:
            from engine.styles.cache import open_style

            style = open_style(resources, name)
            weights = resources.arrays(f"segment/tagger-1-{style.identity}", lambda: _train(style.text()))
        else:
            weights = resources.arrays("segment/tagger-1", lambda: _train(_sampled_text()))
        self._network = Network(**weights)

    def cuts(self, text: str) -> Cuts:
        spelling = spell(text)
        codes, cuts = spelling.codes, np.zeros(len(text), np.bool_)
        tags = self._network.probabilities(_characters(codes))
        edge = tags[:-1, END] + tags[:-1, SINGLE] + tags[1:, BEGINNING] + tags[1:, SINGLE] > 1
        edge |= (codes[:-1] < APOSTROPHE) & (codes[1:] > CAPITAL)
        symbols = codes & SYMBOL
        edge &= (symbols[:-1] < SPACE) & (symbols[1:] < SPACE) & (symbols[1:] != APOSTROPHE)
        cuts[spelling.origins[1:][edge]] = True
        cuts[:1] = False
        return cuts


def _characters(codes: Codes) -> NDArray[np.uint8]:
    """Without case, and with every space or mark looking like the edge of the text."""
    symbols = codes & SYMBOL
    return np.where(symbols < SPACE, symbols, 0).astype(np.uint8)


def _train(text: str) -> Arrays:
    from engine.segment.tagger.training import train

    codes = spell(text[:CHARACTERS_SEEN].replace("\n", ",")).codes
    characters, kept = _characters(codes), codes != SPACE
    starts = (characters == 0) | (np.roll(characters, 1) == 0)
    if kept.sum() < MIN_CHARACTERS:
        raise UnavailableError(
            "`segment.tagger_corpus` has too little text to learn from. Name a larger one."
        )
    network = train(characters[kept], starts[kept], min(CHARACTERS_SEEN // int(kept.sum()), MAX_EPOCHS))
    return network._asdict()


def _sampled_text() -> str:
    """Short phrases of words and pairs, each drawn by its frequency."""
    from engine.segment.lexicon import counts

    words = {
        word: share for word, share in counts.everyday_frequencies().items() if len(word) > 1 or word in "ai0"
    }
    pairs = counts.web_counts("bigrams")
    random = np.random.default_rng(0)
    drawn = []
    for table, share in (words, 1 - PAIRED_SHARE), (pairs, PAIRED_SHARE / 2):
        entries, weights = np.array(list(table), object), np.array(list(table.values()))
        drawn.append(random.choice(entries, int(SAMPLED_WORDS * share), p=weights / weights.sum()))
    pieces = random.permutation(np.concatenate(drawn))
    pieces[random.random(len(pieces)) < 1 / PHRASE_WORDS] += ","
    return " ".join(pieces)
