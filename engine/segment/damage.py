"""Which parts of a text have lost spaces at all.

A search will find words inside any name, foreign word or identifier. So in a text that has spaces, each chunk
between them is split only if that beats the chunk as written by enough. The more chunks prove to have run
together, the less is enough.
"""

import math
import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from engine.segment.alphabet import LATIN, Cuts, with_spaces
from engine.segment.punctuation import SUFFIXES
from engine.segment.vocabulary import Vocabulary
from engine.text import Span

COUNTED_CUT, OTHER_CUT = 0.9, 2.6
"""The nats that a cut must gain for each nat of surprise at a lost space: in a usual pair of words, or another."""
CUT_AT_MARK = 7.0
"""What a space after a comma or a stop gains, when a common word follows."""
COMMON = 9.5
FUNCTION_WORD = 6.5
"""The most that such words cost."""
NAME_COST = 5.0
"""Against splitting what is written like a name or a brand."""
PRIOR_DAMAGED, PRIOR_CHUNKS = 0.03, 4
WIDESPREAD = 0.4
"""The share of damaged chunks past which hashtags, domains and the like are split too."""
SAMPLE = 120
"""How many characters of a long chunk are weighed."""

_CHUNK = re.compile(r"\S+")
_WORD = re.compile(rf"[{LATIN}]+(?:['’][{LATIN}]+)*|[0-9]+")
_CODE = re.compile(r"[=_{}<>\\|`^~*]|::|\(\)|\(['\"]|\w\[|^--?\w|^\.?/|^\W?[$@]\w*[a-z]")
_MAYBE_CODE = re.compile(r"[A-Za-z][./(:][a-z]|[a-z]/\w|[0-9][A-Za-z]+[0-9]|[a-z][0-9]+[a-z]")
_TAG = re.compile(rf"\W*(?:#\w+|[\w.-]+\.(?:{SUFFIXES}))\W*")
_IDENTIFIER = re.compile(r"\w+")
_BRAND = re.compile(r"\W*[A-Z]\w*[a-z][A-Z]|\W*[A-Z]{2}")


@dataclass(frozen=True, slots=True)
class _Case:
    """The case for splitting one chunk."""

    span: Span
    gain: float
    burden: float
    """How many times over the gain must cover the surprise."""


def confine(text: str, cuts: Cuts, vocabulary: Vocabulary) -> list[Span]:
    """Take the cuts out of every chunk that is right as it stands, and return the other chunks."""
    if text.isascii() and text.encode().isalpha():
        return [Span(0, len(text))]
    chunks = [Span(*chunk.span()) for chunk in _CHUNK.finditer(text)]
    if all(len(line.split()) < 2 or all(map(_TAG.fullmatch, line.split())) for line in text.splitlines()):
        damaged = [span for span in chunks if not _is_code(text[slice(*span)], alone=True)]
    else:
        damaged = _weigh(text, cuts, chunks, vocabulary)
    allowed = np.zeros_like(cuts)
    for start, end in damaged:
        allowed[start + 1 : end] = True
    cuts &= allowed
    return damaged


def _is_code(chunk: str, alone: bool) -> bool:
    """Whether the signs of code are dense. An identifier given by itself is there to be split."""
    if alone and (_IDENTIFIER.fullmatch(chunk) or _TAG.fullmatch(chunk)):
        return False
    doubtful = len(_MAYBE_CODE.findall(chunk))
    signs = 4 * len(_CODE.findall(chunk)) + (doubtful if doubtful > 1 else 0 if alone else 3 * doubtful)
    return 10 * signs > len(chunk)


def _weigh(text: str, cuts: Cuts, chunks: list[Span], vocabulary: Vocabulary) -> list[Span]:
    before = np.concatenate([[0], cuts.cumsum()]).tolist()
    cases, tags, code = [], [], 0
    for span in (span for span in chunks if before[span.end] > before[span.start + 1]):
        chunk = text[slice(*span)]
        if _TAG.fullmatch(chunk):
            tags.append(span)
        elif _is_code(chunk, alone=False):
            code += 1
        else:
            sample = chunk[:SAMPLE]
            split = with_spaces(sample, cuts[span.start : span.start + len(sample)]).split()
            cases.append(_Case(span, *_evidence(sample, split, vocabulary)))
    damaged: list[Span] = []
    while True:
        share = (len(damaged) + PRIOR_DAMAGED) / (len(chunks) + PRIOR_CHUNKS)
        # Where there is code, much that looks run together is a name from it.
        surprise = min(-math.log(share), 6) + 4 * code / (code + len(damaged) + 1)
        found = [case.span for case in cases if case.gain > case.burden * surprise]
        if len(found) <= len(damaged) * 1.05:
            return sorted(found + tags) if share > WIDESPREAD else found
        damaged = found


def _evidence(chunk: str, split: list[str], vocabulary: Vocabulary) -> tuple[float, float]:
    """What splitting gains, and its burden. Pieces that are not words themselves gain nothing."""
    whole, lexicon = _WORD.findall(chunk), vocabulary.lexicon
    pieces = [[vocabulary.entry(word) for word in _WORD.findall(piece)] for piece in split]
    gain = sum(vocabulary.entry(word).cost for word in whole)
    gain -= sum(entry.cost for entries in pieces for entry in entries)
    burden = 0.0
    for (left, right), (ending, starting) in zip(pairwise(split), pairwise(pieces), strict=True):
        if not ending or not starting:
            burden += OTHER_CUT
        elif not (left[-1].isalnum() and right[0].isalnum()):
            plain = left[-1] in ",;.?!" and len(left) > 2 and starting[0].cost < COMMON
            gain += CUT_AT_MARK if plain else CUT_AT_MARK / 2
            burden += COUNTED_CUT
        else:
            first, second = ending[-1], starting[0]
            gain -= lexicon.link(first.left, second.entered)
            marked = (
                first.cost < FUNCTION_WORD and len(left) > 1 and left.islower() and not right[0].islower()
            )
            gain += CUT_AT_MARK * marked
            usual = lexicon.counted(first.left, second.entered) and _whole_word(left) and _whole_word(right)
            burden += COUNTED_CUT if usual or marked else OTHER_CUT
    if len(split) < 4 and (
        _BRAND.match(chunk) or (chunk[0].isupper() and pieces[0] and pieces[0][0].cost > FUNCTION_WORD)
    ):
        gain -= NAME_COST
    return gain, burden if len(split) < 4 else burden * 2 / math.sqrt(len(split))


def _whole_word(piece: str) -> bool:
    return len(piece) > 1 or piece in "aAI"
