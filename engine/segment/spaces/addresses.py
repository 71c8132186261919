"""Addresses, and hashtags among other words, stay whole, even where words have run into their ends."""

import re
from collections.abc import Iterator

from engine.documents.edits import touches
from engine.english.text import Span
from engine.segment.lexicon.alphabet import Cuts, with_spaces

_ADDRESS = re.compile(
    r"""(?:(?:[Hh]ttps?|HTTPS?|s?ftp|file|ssh|git)://|www\.(?=[\w-]{1,63}\.[a-z]))[^\s<>"“”]*[\w/=#]"""
    r"""|@(?<=\w@)[\w-]{1,63}(?:\.[\w-]+)+"""
)
_HOST = re.compile(
    r"(?:\w+://|@)?(?:[\w-]+\.)+(?:com|org|net|edu|gov|co\.uk)(?=[A-Za-z]{2}|\.[A-Z]|[,;)?!][A-Za-z])"
)
_NEXT_SENTENCE = re.compile(r"[,)](?=[A-Za-z])|\.(?=[A-Z][a-z])")
_RUN_IN = re.compile(r"[^\W\d]:?\Z")
"""The end of a word that has run into an address."""
_MAILBOX = re.compile(r"[\w.+-]{1,64}\Z")
_BEFORE_MAILBOX = re.compile(r"(?is).*\b(?:at|to|e?mail|contact|is|or|from|via|on) ")
_HASHTAG = re.compile(r"#[^\W\d]\w{1,24}+(?![^\s#])")
"""One whose end is plain. A longer one has probably run into the next words."""
_OTHER_WORDS = re.compile(r"(?<![#\w.-])\w++(?![.-]\w)")
"""A word that is no part of a hashtag or a domain."""
_LETTERS = re.compile(r"[A-Za-z]*")


def keep_addresses(text: str, cuts: Cuts) -> list[Span]:
    """Take the cuts out of each address, set it off from words that touch it, and say where they all are."""
    spans = list(_find(text, cuts)) if "@" in text or "://" in text or "www." in text else []
    if "#" in text and _OTHER_WORDS.search(text):
        tags = (Span(*found.span()) for found in _HASHTAG.finditer(text))
        spans = sorted(spans + [tag for tag in tags if not touches(*tag, spans)])
    for start, end in spans:
        cuts[start + 1 : end] = False
        cuts[start] |= text[start - 1 : start].isalpha() and text[start - 1].isascii()
        cuts[end : end + 1] |= text[end : end + 1].isalpha()
    return spans


def _find(text: str, cuts: Cuts) -> Iterator[Span]:
    end = 0
    while found := _ADDRESS.search(text, end):
        start, floor, end = found.start(), end, found.end()
        host = _HOST.match(text, start, end)
        if host and _runs_on(text, cuts, host.end()) and "/" not in text[host.end() : end]:
            end = host.end()
        elif _RUN_IN.search(text, max(start - 2, 0), start) and (
            stop := _NEXT_SENTENCE.search(text, start, end)
        ):
            end = end if text[start] == "@" else stop.start()
        if text[start] == "@" and (mailbox := _MAILBOX.search(text, max(floor, start - 64), start)):
            among_words = end < found.end() or (
                mailbox.start() > 0 and not text[mailbox.start() - 1].isspace()
            )
            start = _mailbox_start(cuts, mailbox, among_words)
        yield Span(start, end)


def _runs_on(text: str, cuts: Cuts, end: int) -> bool:
    """Whether `.com` is followed by other words, and is not the start of `.community`."""
    letters = len(_LETTERS.findall(text[end : end + 64])[0])
    return not letters or bool(cuts[end - 2 : end + letters].any())


def _mailbox_start(cuts: Cuts, mailbox: re.Match[str], among_words: bool) -> int:
    """In `writetoann@…` the address begins after `to`. One that stands alone is taken as it is."""
    start, end = mailbox.span()
    lead = _BEFORE_MAILBOX.match(with_spaces(mailbox[0], cuts[start:end]))
    if lead and (among_words or lead[0].count(" ") > 2):
        return start + len(lead[0].replace(" ", ""))
    return start
