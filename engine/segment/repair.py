"""Closing the stray spaces that PDF extraction and OCR leave inside words. The thresholds are set by hand."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from engine import work
from engine.documents.edits import Change, apply
from engine.english.frequencies import dictionary
from engine.resources import Resources
from engine.segment import preference
from engine.segment.lexicon.alphabet import LATIN, with_spaces
from engine.segment.lexicon.vocabulary import ExtendedLexicon

MIN_GAIN = 3.0
"""In nats: how much likelier the joined word must be than its two parts, if one of them is no word."""
MIN_GAIN_OF_WORDS = 8.0
"""The same if both are words, as in `be cause`, when there is no model to ask."""
MIN_MODEL_GAIN = 5.0
"""The same by the language model, in context."""
COMMON_WORD = 11.0
"""In nats. A shorter piece than `MIN_RARE_WORD` that costs more is no word, whatever a word game allows."""
MIN_RARE_WORD = 5
MAX_JOINED_COST = 17.5

_PIECE = re.compile(rf"(?<![\w/@.])[{LATIN}]++(?![\w/@])")
_LETTER_SPACED = re.compile(rf"(?<![\w'’])[{LATIN}](?: [{LATIN}](?![\w'’])){{2,}}+")
_LIGATURE = re.compile(rf"(?<!\w)[{LATIN}]++ (?:ff[il]?|f[il]) [{LATIN}]++")
_POSSESSOR = re.compile(r"\w['’´]")
_BEFORE_MARK = re.compile(r"(?<=\w\w) ++(?=[,;]\s|\.(?:\s++[A-Z]|\s*+\Z))")
_WIDE_SPACE = re.compile(r"(?<=[a-z,] ) (?=[A-Za-z])")


class _Join(NamedTuple):
    at: int
    """The offset of the space."""
    gain: float
    sure: bool


def close_spaces(resources: Resources, text: str, vocabulary: ExtendedLexicon, use_model: bool) -> str:
    text = _LIGATURE.sub(lambda found: _with_ligature(found[0], vocabulary), text)
    text = _LETTER_SPACED.sub(lambda found: _unspaced(found[0], vocabulary), text)
    text = _WIDE_SPACE.sub("", _BEFORE_MARK.sub("", text))
    joins = list(_joins(text, vocabulary))
    unsure = sorted((join for join in joins if not join.sure), key=lambda join: -join.gain)
    chosen = [join for join in joins if join.sure]
    gains = preference.gains(resources, text, [_closing(join) for join in unsure]) if use_model else []
    chosen += [join for join, gain in zip(unsure, gains, strict=False) if gain > MIN_MODEL_GAIN]
    chosen += [join for join in unsure[len(gains) :] if join.gain > MIN_GAIN_OF_WORDS]
    return _closed(text, chosen)


def close_plain_spaces(text: str, vocabulary: ExtendedLexicon) -> str:
    """Only those that leave no doubt."""
    return _closed(text, [join for join in _joins(text, vocabulary) if join.sure])


def _closed(text: str, joins: list[_Join]) -> str:
    return apply(text, map(_closing, sorted(joins)))


def _closing(join: _Join) -> Change:
    return Change(join.at, join.at + 1, " ", "")


def _with_ligature(pieces: str, vocabulary: ExtendedLexicon) -> str:
    """A ligature is often set off on both sides, as in `di ffi cult`. It joins either side, or both."""
    left, middle, right = pieces.split(" ")
    readings = [[left + middle + right], [left, middle + right], [left + middle, right]]
    spelt = [
        words for words, at in zip(readings, (0, 1, 0), strict=True) if words[at].lower() in dictionary()
    ]
    return " ".join(
        min(spelt, key=lambda words: sum(vocabulary.entry(word).cost for word in words), default=[pieces])
    )


def has_stray_spaces(text: str, vocabulary: ExtendedLexicon) -> bool:
    spaced = any(_unspaced(found[0], vocabulary) != found[0] for found in _LETTER_SPACED.finditer(text))
    return spaced or any(join.sure for join in _joins(text, vocabulary))


def _unspaced(letters: str, vocabulary: ExtendedLexicon) -> str:
    """`o f f i c e` as the words that it spells. `a b c` spells none, and stays."""
    from engine.segment.spaces.search import Viterbi

    joined = letters.replace(" ", "")
    words = with_spaces(joined, Viterbi(joined, vocabulary, per_word=1, margin=0).cuts).split()
    entries = [vocabulary.entry(word) for word in words]
    spelt = all(
        entry.known and (not entry.name or len(word) > 4) for word, entry in zip(words, entries, strict=True)
    )
    return " ".join(words) if spelt and max(map(len, words)) > 2 else letters


def _joins(text: str, vocabulary: ExtendedLexicon) -> Iterator[_Join]:
    """The spaces that may be stray. Of two beside one piece, only the likelier is given."""
    held: _Join | None = None
    held_end = 0
    for left, right in pairwise(_PIECE.finditer(text)):
        if text[left.end() : right.start()] != " " or not (join := _weigh(text, left, right, vocabulary)):
            continue
        work.checkpoint()
        if held and held_end != left.end():
            yield held
            held = None
        if not held or (join.sure, join.gain) > (held.sure, held.gain):
            held, held_end = join, right.end()
    if held:
        yield held


def _weigh(text: str, left: re.Match[str], right: re.Match[str], vocabulary: ExtendedLexicon) -> _Join | None:
    first, second = left[0], right[0]
    joined = first + second
    follows_apostrophe = _POSSESSOR.fullmatch(text, max(left.start() - 2, 0), left.start())
    are_initials = len(joined) == 2 and joined.isupper()
    if follows_apostrophe or are_initials or not (joined.islower() or joined.istitle() or joined.isupper()):
        return None
    whole = vocabulary.entry(joined)
    if not whole.known or whole.cost > MAX_JOINED_COST:
        return None
    parts = [vocabulary.entry(first), vocabulary.entry(second)]
    gain = (
        parts[0].cost + parts[1].cost + vocabulary.lexicon.link(parts[0].left, parts[1].entered) - whole.cost
    )
    are_words = all(_is_word(piece, part.cost) for piece, part in zip((first, second), parts, strict=True))
    if gain < MIN_GAIN or (are_words and whole.name and not first.istitle()):
        return None
    is_ordinary = not whole.name or not all(part.known and part.cost < MAX_JOINED_COST for part in parts)
    return _Join(left.end(), gain, sure=not are_words and is_ordinary and gain > MIN_GAIN_OF_WORDS)


def _is_word(piece: str, cost: float) -> bool:
    if len(piece) == 1:
        return piece in "aAI"
    return cost < COMMON_WORD or (len(piece) >= MIN_RARE_WORD and piece.lower() in dictionary())
