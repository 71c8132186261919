"""Which parts of a text have lost spaces at all.

A search will find words inside any name, foreign word or identifier. So in a text that has spaces, a chunk
between them is split only if that gains enough over the chunk as written. The more chunks prove to have run
together, the less is enough.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from string import punctuation

import numpy as np

from engine import work
from engine.documents.edits import Change, apply
from engine.english.text import Span
from engine.segment.lexicon.alphabet import Cuts, is_plain, with_spaces
from engine.segment.lexicon.vocabulary import ExtendedLexicon
from engine.segment.spaces.evidence import SplitScorer
from engine.segment.spaces.marks import SUFFIXES

PRIOR_DAMAGED, PRIOR_CHUNKS = 0.04, 6
SUSPECT_SHARE = 0.04
"""The least share of chunks that is expected to be damaged, in a text that is being repaired."""
PLAINLY_DAMAGED = 0.007
"""The share that must plainly be, before a repair splits what could be a name or a rare word."""
PLAIN_TO_MODEL = 6.5
"""In nats: how much the model must prefer such a split for it to be plain."""
LONGEST_WORD = 30
MAX_SURPRISAL = 6.0
WIDESPREAD = 0.4
"""The share of damaged chunks past which domains are split too."""
ALL_CODE = 12.0
"""The context penalty if every chunk around had the signs of code."""
NEIGHBOURS = 8
SAMPLE = 120
"""How many characters of a long chunk are weighed."""

_CHUNK = re.compile(r"\S+")
_CODE = re.compile(
    r"""[=_{}<>\\|`^~*]|::|\(\)|\w\(['"]|\.\w+\(|\w\[[\w'"]{,3}\]|\b[bfr]['"]\w{3}|^--\w|^\.?/|^\W?[$@][A-Za-z]"""
)
_MAYBE_CODE = re.compile(r"[A-Za-z](?=[./(:][a-z])|[0-9](?=[A-Za-z][0-9])|[A-Za-z](?=[0-9][A-Za-z][0-9])")
_TAG = re.compile(rf"\W{{,3}}(?:#\w+|[\w.-]{{1,63}}\.(?:{SUFFIXES}))\W*")
_ASIDE = re.compile(r"\((?:[A-Za-z]\d?[<=>≤≥]-?[\d.]+[,;]?)+\)|\[[1-9]\d{,2}\](?=[,.]?[A-Za-z]{2})")
"""A paper's `(p<0.05)` or `[12]`, which has the signs of code and is none."""
_IDENTIFIER = re.compile(r"\w+")

Judge = Callable[[list[Change]], list[float]]
"""How much a model prefers each change, in nats. It may answer for only the first few, or for none."""


@dataclass(frozen=True, slots=True)
class _SplitCandidate:
    """A chunk that the search would split."""

    span: Span
    gain: float
    threshold: float
    """The gain that a split needs, in nats for each nat of surprisal at a lost space."""
    penalty: float
    """Context penalty: the share by which the threshold rises among code or another language."""
    could_be_coined: bool


def keep_damaged(
    text: str, cuts: Cuts, vocabulary: ExtendedLexicon, addresses: list[Span], repair: Judge | None
) -> list[Span]:
    """Take the cuts out of every chunk that is right as it stands, and return the other chunks.

    A `repair` may be run on sound text, so there a name or a rare word gets the benefit of the doubt.
    """
    if is_plain(text):
        return [Span(0, len(text))]
    chunks = [Span(*chunk.span()) for chunk in _CHUNK.finditer(text)]
    lines = map(str.split, text.splitlines())
    if all(len(line) < 2 or all(map(_TAG.fullmatch, line)) for line in lines):
        words = apply(text, (Change(start, end, "", " " * (end - start)) for start, end in addresses))
        damaged = [span for span in chunks if not _is_code(words[slice(*span)], alone=True)]
    else:
        damaged = _weigh(text, cuts, chunks, vocabulary, repair)
    allowed = np.zeros_like(cuts)
    for start, end in damaged:
        allowed[start + 1 : end] = True
        if text[start:end].islower() and _TAG.fullmatch(text, start, end):  # A domain's dots end no sentence.
            allowed[start + 1 : end] = [mark != "." for mark in text[start : end - 1]]
    cuts &= allowed
    return damaged


def _is_code(chunk: str, alone: bool) -> bool:
    """Whether the signs of code are dense. An identifier given by itself is there to be split."""
    sample = _ASIDE.sub(" ", chunk[: 4 * SAMPLE])
    doubtful = len(_MAYBE_CODE.findall(sample))
    if alone and (_TAG.fullmatch(chunk) or (_IDENTIFIER.fullmatch(chunk) and doubtful < 2)):
        return False
    signs = 4 * len(_CODE.findall(sample)) + (doubtful * (doubtful > 1) if alone else 2 * doubtful)
    return 10 * signs > len(sample)


def _surprisal(share: float) -> float:
    """The surprisal of a lost space, in nats, when this share of the chunks has lost one."""
    return min(math.pow(max(math.log(WIDESPREAD / share), 0), 1.5) / 2.2, MAX_SURPRISAL)


def _weigh(
    text: str, cuts: Cuts, chunks: list[Span], vocabulary: ExtendedLexicon, repair: Judge | None
) -> list[Span]:
    def split(span: Span) -> list[str]:
        part = slice(span.start, min(span.end, span.start + SAMPLE))
        return with_spaces(text[part], cuts[part]).split()

    cuts_before = [0, *cuts.cumsum().tolist()]
    code = np.array([_is_code(text[slice(*span)], alone=False) for span in chunks])
    code_overall = code.mean()
    evidence, candidates, tags = SplitScorer(vocabulary), [], []
    for index, span in enumerate(chunks):
        if cuts_before[span.end] == cuts_before[span.start + 1]:
            continue
        work.checkpoint()
        if _TAG.fullmatch(text[slice(*span)]):
            if "#" not in text[slice(*span)]:
                tags.append(span)
        elif not code[index]:
            around = slice(max(index - NEIGHBOURS, 0), index + NEIGHBOURS + 1)
            gain, threshold = evidence.weigh(split(span))
            penalty = ALL_CODE * (code[around].mean() + code_overall) / 2
            if gain > 0:
                start, end = chunks[around][0].start, chunks[around][-1].end
                part = slice(max(start, span.start - SAMPLE), min(end, span.start + SAMPLE))
                penalty += evidence.foreignness(with_spaces(text[part], cuts[part]))
            coined = bool(repair) and evidence.could_be_coined(split(span), gain)
            candidates.append(_SplitCandidate(span, gain, threshold, penalty, coined))
    if repair:
        candidates = _without_coinages(text, cuts, candidates, len(chunks), repair)
    damaged, share = _damaged(candidates, len(chunks), SUSPECT_SHARE if repair else 0)
    spans = [each.span for each in damaged]
    return sorted(spans + tags) if share > WIDESPREAD else spans


def _without_coinages(
    text: str, cuts: Cuts, candidates: list[_SplitCandidate], chunks: int, judge: Judge
) -> list[_SplitCandidate]:
    """What may be a name or a rare word is not split if the text repeats it, or shows no plainer damage."""
    uses = Counter(chunk.strip(punctuation) for chunk in text.split())
    likely = [
        each
        for each in _damaged(candidates, chunks, SUSPECT_SHARE)[0]
        if not each.could_be_coined or uses[text[slice(*each.span)].strip(punctuation)] < 2
    ]
    short = (each for each in likely if each.span.end - each.span.start <= LONGEST_WORD)
    asked = [slice(*each.span) for each in sorted(short, key=lambda each: not each.could_be_coined)]
    answers = judge([Change(at.start, at.stop, text[at], with_spaces(text[at], cuts[at])) for at in asked])
    gains = defaultdict(float, zip((at.start for at in asked), answers, strict=False))
    likely = [each for each in likely if gains[each.span.start] >= 0]
    plain = [each for each in likely if not each.could_be_coined or gains[each.span.start] > PLAIN_TO_MODEL]
    return likely if len(plain) >= PLAINLY_DAMAGED * chunks else plain


def _damaged(
    candidates: list[_SplitCandidate], chunks: int, min_share: float
) -> tuple[list[_SplitCandidate], float]:
    """The chunks to split, and the share of damaged ones that agrees with that."""
    damaged: list[_SplitCandidate] = []
    while True:
        share = (len(damaged) + PRIOR_DAMAGED) / (chunks + PRIOR_CHUNKS)
        surprisal = _surprisal(max(share, min_share))
        found = [each for each in candidates if each.gain > each.threshold * surprisal * (1 + each.penalty)]
        if len(found) <= len(damaged):
            return damaged, share
        damaged = found
