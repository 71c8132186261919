"""Stops and capitals for text that has its spaces. Whatever capitals and punctuation it has are kept."""

import re
from collections.abc import Sequence
from itertools import islice

from engine.resources import Resources
from engine.segment.lexicon.tables import FUNCTION_WORD
from engine.segment.lexicon.vocabulary import ExtendedLexicon
from engine.segment.sentences.paragraphs import with_paragraphs
from engine.segment.sentences.punctuate_counts import punctuate_by_counts
from engine.segment.sentences.words import SpacedWord, paragraphs_of

MIN_WORDS = 6
SAMPLE_WORDS = 400
"""How much of a text decides whether it needs sentences."""
WORDS_PER_STRAY_STOP = 120
MAX_CAPITALISED = 0.3
"""The share of words with a capital, past which a text is a title or a list of names."""
MAX_HEADING_WORDS = 10

_TAG = re.compile(r"[#@]\w+|\S*(?:://|www\.|\w@\w)\S*|[\w-]+(?:\.[\w-]{2,})+(?:/\S*)?")
"""A hashtag, a handle or an address."""
_CODE = re.compile(r"[={}_]|\w\(")
_LETTERS = re.compile(r"(?<!\S)\S*(?:://|\w@\w)\S*|[#@]\w+|(\S+)")


def lacks_sentences(text: str, vocabulary: ExtendedLexicon) -> bool:
    """Whether this is English prose of a sentence or more, with next to no stops of its own."""
    sample = re.match(rf"(?:\s*+\S++){{,{SAMPLE_WORDS}}}", text)
    paragraphs = paragraphs_of(sample[0] if sample else "")
    words = [word for words in paragraphs for word in words if not _TAG.fullmatch(word.text)]
    if len(words) < MIN_WORDS or max(len(line.split()) for line in text.splitlines()) < MIN_WORDS - 1:
        return False
    if sum(word.ends_sentence for word in words) > len(words) // WORDS_PER_STRAY_STOP:
        return False
    plain = " ".join(word.text for word in words)
    capitalised = sum(word.text.istitle() and word.text != "I" for word in words)
    if _CODE.search(plain) or capitalised > MAX_CAPITALISED * len(words):
        return False
    common = sum(word.text.isalpha() and vocabulary.entry(word.text).cost < FUNCTION_WORD for word in words)
    return common > len(words) / 5


def restore_sentences(
    resources: Resources, text: str, vocabulary: ExtendedLexicon, use_model: bool, add_paragraphs: bool
) -> str:
    paragraphs = paragraphs_of(_in_lower_case(text))
    bodies = [words[: _body_length(words, alone=len(paragraphs) == 1)] for words in paragraphs]
    if use_model:
        from engine.segment.sentences.neural import punctuate_by_models

        restored = punctuate_by_models(resources, [body for body in bodies if body], vocabulary)
    else:
        restored = (word for body in bodies if body for word in punctuate_by_counts(body, vocabulary))
    written = []
    for words, body in zip(paragraphs, bodies, strict=True):
        done = list(islice(restored, len(body)))
        if add_paragraphs:
            done = with_paragraphs(done, "\r\n" if "\r\n" in text[:10_000] else "\n")
        written += [word.written for word in (*done, *words[len(body) :])]
    return "".join(written) + text[len(text.rstrip()) :]


def _in_lower_case(text: str) -> str:
    """Text that is all capitals says nothing by them. Addresses and hashtags stay as they are."""
    if not "".join(_LETTERS.findall(text)).isupper():
        return text
    return _LETTERS.sub(lambda found: found[0].lower() if found[1] else found[0], text)


def _body_length(words: Sequence[SpacedWord], alone: bool) -> int:
    """How many of a paragraph's words form sentences: none of a heading, and not its closing hashtags."""
    titled = all(not word.bare or len(word.text) <= 3 for word in words) and not words[0].bare
    if titled and not alone and len(words) <= MAX_HEADING_WORDS:
        return 0
    length = len(words)
    while length and (words[length - 1].text.startswith("#") or not re.search(r"\w", words[length - 1].text)):
        length -= 1
    return length if not any(word.closing for word in words[length:]) else len(words)
