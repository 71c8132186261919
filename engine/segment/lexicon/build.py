"""Estimates the lexicon's tables from word counts, once, on first use. The weights are set by hand."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from engine import work
from engine.english import frequencies
from engine.segment.lexicon import counts
from engine.segment.lexicon.alphabet import BITS, SYMBOLS
from engine.segment.lexicon.tables import (
    BOUND,
    CLASS_BITS,
    NAME,
    NAT,
    NEUTRAL,
    RARE,
    SLOT_BITS,
    SPELLING_ORDER,
    SPELLING_WINDOW,
    Tables,
    pair_slot,
)
from engine.segment.lexicon.trie import build_trie, symbol_rows

WEB_WORDS = 0.57
"""The share of the web corpus that is words, and not numbers or punctuation."""
PAIR_WEIGHT = 0.85
"""How far the web's pairs are trusted in other kinds of text."""
ABSENCE_WEIGHT = 0.6
"""Two common words that were never counted together do not belong together."""
MIN_UNPAIRED = 0.1
DROPPED_APOSTROPHE = 0.25
"""How often `we've` is written `weve`."""
FRAGMENT_COST = {1: 1.5, 2: 1.0, 3: 0.7}
"""Added, by length, to short entries that are not dictionary words. Tokenizers inflate their counts."""
RAREST_WITH_DIGITS = 1e-6
"""Keeps `mp3` and `21st` whole, and few model numbers."""
RUN_TOGETHER_COST = 2.0
"""Added to an entry such as `wallstreet`, which is in no dictionary and is a counted pair of words."""
MIN_HASHTAG, COMMON_PART = 13, 13.0
MIN_SAYING, RARE_WORD, COMMON_PAIR = 8, 16.5, 1e-6
SPELLING_DISCOUNT = 0.8
PREFIX_COST = 13.0
PREFIXES = (
    "un non re de dis mis mal pre post anti multi semi sub super over under inter intra trans ultra hyper "
    "hypo micro macro nano mono poly proto pseudo meta auto bio geo eco neuro psycho socio electro thermo "
    "hydro photo radio astro cyber crypto immuno cardio ethno morpho paleo counter"
)

ENDINGS = {
    "'s": 3e-3,
    "'": 5e-4,
    **dict.fromkeys(["'d", "'ll", "'re", "'ve", "n't", "s"], 5e-5),
    **dict.fromkeys(["ing", "ings", "ly", "ness", "ers", "ish", "ism", "ists", "ity", "ally"], 1e-5),
    **dict.fromkeys(["ize", "ized", "izing", "ization", "ise", "ised", "ising", "isation"], 3e-6),
}
"""What can be added to a word that no list has in that form, and how often it is."""
_NEWER_WORD = re.compile(
    r"gonna|wanna|gotta|kinda|etc|non|pre|multi|com|(?:internet|podcast|healthcare|smartphone|soundtrack|admin)s?"
    r"|.{4,}(?:ing|ed|ive|ation|ness|ment|able|ity|ally|ised|ware)s?"
)
_CONTRACTION = re.compile(r"(.+?)(n't|'[a-z]+)")
_SPELT_OUT = {"n't": "not", "'m": "am", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would", "'s": "is"}
_PRONOUNS = frozenset(["it", "he", "she", "that", "there", "here", "what", "who", "where", "how"])


def estimate_tables() -> Tables:
    label = "Preparing the word lists"
    work.report(label, 0, 4)
    dictionary, counted = {*frequencies.dictionary(), "a", "i", "0"}, counts.web_counts("bigrams")
    counted["can not"] /= 20  # The web corpus's tokenizer counted `cannot` under it.
    costs = _word_costs(dictionary, run_together={pair.replace(" ", "") for pair in counted} - dictionary)
    sayings = {word for word, cost in costs.items() if cost > RARE_WORD and _is_saying(word, counted)}
    costs = {word: cost for word, cost in costs.items() if word in dictionary or word not in sayings}
    work.report(label, 1, 4)
    classes, pairs, backoff = _pair_tables(counted)
    work.report(label, 2, 4)
    words, prefixes = list(costs), PREFIXES.split()
    common = dictionary | {word.replace("'", "") for word in words if _is_contraction(word)}
    names = np.array([word.isalpha() and not _is_common(word, common) for word in words])
    units = _units(list(costs.values())) & ~NAME | names * NAME
    trie = build_trie(words, units, [_classes_of(word, classes) for word in words])
    work.report(label, 3, 4)
    spelling = _spelling_table([word for word in words if word.isalpha()])
    return Tables(trie, build_trie(prefixes, _units([PREFIX_COST]), RARE), pairs, backoff, spelling)


def _word_costs(dictionary: set[str], run_together: set[str]) -> dict[str, float]:
    shares: dict[str, float] = defaultdict(float)
    for word, frequency in counts.everyday_frequencies().items():
        shares[word] += frequency
        if "'" in word:
            shares[word.replace("'", "")] += DROPPED_APOSTROPHE * frequency
    costs = {}
    for word, frequency in shares.items():
        if "0" not in word or frequency >= RAREST_WITH_DIGITS:
            costs[word] = -math.log(frequency)
            if word not in dictionary:
                costs[word] += FRAGMENT_COST.get(len(word), RUN_TOGETHER_COST * (word in run_together))
    costs = {word: cost for word, cost in costs.items() if word in dictionary or not _is_hashtag(word, costs)}
    return costs | {ending: -math.log(frequency) for ending, frequency in ENDINGS.items()}


def _is_hashtag(word: str, costs: Mapping[str, float]) -> bool:
    """Whether a long, rare entry is only common words run together, as `blacklivesmatter` is."""

    def is_phrase(rest: str, parts: int) -> bool:
        heads = (size for size in range(3, len(rest) + 1) if costs.get(rest[:size], math.inf) < COMMON_PART)
        return any(is_phrase(rest[size:], parts + 1) for size in heads) if rest else parts > 2

    if len(word) < MIN_HASHTAG or costs[word] < COMMON_PART or word.startswith(tuple(PREFIXES.split())):
        return False
    return is_phrase(word, 0)


def _is_saying(word: str, pairs: Mapping[str, float]) -> bool:
    """Whether it is three words or more that commonly follow one another, as `iloveyou` is."""

    def follows(last: str, rest: str, parts: int) -> bool:
        heads = (n for n in range(2, len(rest) + 1) if pairs.get(f"{last} {rest[:n]}", 0) > COMMON_PAIR)
        return any(follows(rest[:n], rest[n:], parts + 1) for n in heads) if rest else parts > 2

    return len(word) >= MIN_SAYING and any(follows(word[:n], word[n:], 1) for n in range(1, len(word)))


def _is_common(word: str, dictionary: set[str]) -> bool:
    """Whether it is an ordinary word, be it spelt the British way or newer than the dictionary."""
    american = word.replace("our", "or").replace("is", "iz") if len(word) > 5 else word
    return word in dictionary or american in dictionary or bool(_NEWER_WORD.fullmatch(word))


def _is_contraction(word: str) -> bool:
    stem, _, ending = word.partition("'")
    return ending == "t" or (bool(ending) and stem in _PRONOUNS | {"i", "you", "we", "they"})


def _classes_of(word: str, classes: Mapping[str, int]) -> int:
    if word in ENDINGS:
        return BOUND | NEUTRAL << CLASS_BITS | NEUTRAL
    entered, left = ("can", "not") if word == "cannot" else (word, word)
    if "'" in word and (parts := _CONTRACTION.fullmatch(word)):
        entered = parts[1]
        left = "their" if parts[2] == "'s" and entered not in _PRONOUNS else _SPELT_OUT.get(parts[2], word)
    return classes.get(entered, RARE) << CLASS_BITS | classes.get(left, RARE)


def _pair_tables(counted: Mapping[str, float]) -> tuple[dict[str, int], NDArray[np.int32], NDArray[np.int16]]:
    """A counted pair adds its pointwise mutual information. The others share what is left of their words."""
    web = counts.web_counts("unigrams")
    classes = {"0": NEUTRAL}
    rows = []
    for pair, frequency in counted.items():
        words = pair.split()
        if len(words) == 2 and all(word in web for word in words):
            rows.append([*(classes.setdefault(word, len(classes) + 1) for word in words), frequency])
    first, second, together = np.array(rows).T
    first, second = first.astype(int), second.astype(int)
    alone = np.array([1, *(web.get(word, 1) for word in classes)])

    paired = np.stack([np.bincount(side, together, len(alone)) for side in (first, second)], axis=1)
    unpaired = np.maximum(1 - paired / alone[:, None], MIN_UNPAIRED)
    typical = math.sqrt(1 - together.sum() / WEB_WORDS)
    backoff = -np.log(unpaired / typical)
    backoff[NEUTRAL] = 0
    information = np.log(together * WEB_WORDS / (alone[first] * alone[second]))
    added = np.where(
        information < 0, -information, np.minimum(-information, backoff[first, 0] + backoff[second, 1])
    )

    pairs = np.zeros((1 << SLOT_BITS, 2), np.int32)
    order = np.argsort(-together)
    for one, other, cost in np.stack([first, second, _units(PAIR_WEIGHT * added)], axis=1)[order].tolist():
        pairs[pair_slot(pairs, one, other)] = one << CLASS_BITS | other, cost
    size = np.log(np.maximum(paired, 1e-12) / math.sqrt(together.sum() * together.min()))
    return classes, pairs, _units(np.hstack([PAIR_WEIGHT * backoff, ABSENCE_WEIGHT * size])).astype(np.int16)


def _spelling_table(words: Sequence[str]) -> NDArray[np.uint8]:
    """A discounted character n-gram. Each word counts once, as new words resemble rare ones."""
    seen = np.zeros(SPELLING_WINDOW + 1)
    windows = np.zeros(len(words), np.int64)
    for column in symbol_rows(words).T:
        ended = (windows > 0) & (windows % (1 << BITS) == 0)
        windows = np.where(ended, windows, windows << BITS & SPELLING_WINDOW | column)
        seen += np.bincount(windows[~ended], minlength=len(seen))
    grams = seen.reshape((1 << BITS,) * SPELLING_ORDER)
    probability = np.array(1 / len(SYMBOLS))
    for dropped in reversed(range(SPELLING_ORDER)):
        count = grams.sum(axis=tuple(range(dropped)))
        kept = np.maximum(count - SPELLING_DISCOUNT, 0)
        total = count.sum(axis=-1, keepdims=True) + 1
        probability = (kept + (total - kept.sum(axis=-1, keepdims=True)) * probability) / total
    return np.minimum(_units(-np.log(probability)), 255).astype(np.uint8).ravel()


def _units(nats: Sequence[float] | NDArray[np.float64]) -> NDArray[np.int32]:
    return np.asarray(np.rint(NAT * np.asarray(nats)), np.int32)
