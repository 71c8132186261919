"""Tokens and sentences with offsets. Offsets count code points."""

import re
import unicodedata
from functools import cache
from typing import Any, Literal, NamedTuple, cast

import regex

from engine.english.words import ABBREVIATIONS
from engine.work import loading

Kind = Literal["word", "number", "url", "email", "handle", "punctuation"]

EDGE = "\n"
"""The key that stands for the start and for the end of a line."""


class Token(NamedTuple):
    text: str
    start: int
    end: int
    kind: Kind


class Span(NamedTuple):
    start: int
    end: int


# No token holds white space, so text may be cut at any space and its pieces tokenized apart.
# Chinese is written without spaces, so each ideograph counts as a word.
_LETTER = r"[\p{L}--\p{Han}]"
_INNER = r"[[\p{L}\p{M}\p{Nd}\u00ad\u200c\u200d]--\p{Han}]"
_KINDS: dict[Kind, str] = {
    "url": r"""(?:[Hh][Tt][Tt][Pp][Ss]?://|[Ww]{3}\.)[^\s\p{Cc}<>"“”]*[^\s\p{Cc}<>"“”'’.,;:!?)\]]"""
    r"""|(?<![\w-])(?:[A-Za-z0-9-]{1,63}+\.){1,4}(?:com|org|net|edu|gov|co\.uk)\b"""
    r"""(?![@-])(?:/(?:[^\s\p{Cc}<>"“”]*[\w/])?)?""",
    "email": r"\w[\w.+-]{0,63}+@[\w-]{1,63}+(?:\.[\w-]{1,63}+)+",
    "handle": r"(?<!\w)(?:@\w|#\p{L})\w*",
    "word": rf"(?:[A-Za-z]\.){{2,}}|{_LETTER}{_INNER}*+(?:['’‐-]{_LETTER}{_INNER}*+)*|\p{{Han}}",
    "number": rf"\p{{Nd}}++(?:[.,:/]\p{{Nd}}++)*{_INNER}*",
    "punctuation": r"\.{2,}|-{2,}|[!?]+|\p{RI}{1,2}"
    r"|[^\s\p{Cc}\p{Cf}\p{M}\p{RI}](?:[\p{M}\p{Emoji_Modifier}]|\u200d\p{So})*",
}
_PLAIN_WORD = r"""[A-Za-z]++(?=[,.!?:;")]{0,4}\s)"""
"""A short cut for the commonest case."""

_MAX_WORD_LENGTH = 64
_CLEAN_WORD = re.compile(r"(?!.*?(.)\1\1)[A-Za-z]++(?:['-][A-Za-z]++)*+")
_STRETCHED = re.compile(r"([^\W\d_])\1{2,}")
_ROMAN = re.compile(r"[IVXivx]+")
_PLAIN = str.maketrans("‘’“”„«»‐–", '\'\'"""""-—', "\u00ad")
_PARAGRAPH = re.compile(r"\S(?:.|\n(?![^\S\n]*\n))*+")


def tokens(text: str) -> list[Token]:
    """All of the text but its white space and invisible characters, in order."""
    return [Token(found[0], *found.span(), cast(Kind, found.lastgroup)) for found in _token().finditer(text)]


def words(text: str) -> list[Token]:
    return [token for token in tokens(text) if token.kind == "word"]


def spellings(text: str) -> list[str]:
    """The tokens as written, and each newline. This is `tokens` for when only speed matters."""
    return _spelling().findall(text)


def form(token: str) -> str:
    """One token cleaned, but in its own letter case."""
    if len(token) <= _MAX_WORD_LENGTH and _CLEAN_WORD.fullmatch(token):
        return token
    kind = cast("regex.Match[str]", _token().match(token)).lastgroup
    if kind not in ("word", "punctuation"):
        return f"<{kind}>"
    if not token.isascii():
        token = unicodedata.normalize("NFC", token).translate(_PLAIN)
    if kind == "punctuation":
        return {"..": "…", "--": "—"}.get(token[:2], token[0])
    word = _unstretched(token)
    return word if len(word) <= _MAX_WORD_LENGTH else "<long>"


def forms(text: str) -> list[str]:
    return [form(token) for token in spellings(text) if token != EDGE]


def keys(text: str) -> list[str]:
    """The text's tokens as models index them: cleaned and in lower case.

    Numbers, addresses and handles become `<number>`, `<url>`, `<email>` and `<handle>`. Quotes are
    straightened, accents composed, and stretched letters cut to two. A run of letters too long to be
    a word becomes `<long>`.
    """
    return [form.lower() for form in forms(text)]


def key(token: str) -> str:
    """The key of one token, or of the start of a word."""
    return "".join(keys(token))


def is_word(key: str) -> bool:
    return key[:1].isalpha()


def _unstretched(word: str) -> str:
    return _STRETCHED.sub(r"\1\1", word) if _STRETCHED.search(word) and not _ROMAN.fullmatch(word) else word


@cache
def _token() -> "regex.Pattern[str]":
    return regex.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _KINDS.items()), regex.V1)


@cache
def _spelling() -> "regex.Pattern[str]":
    return regex.compile("|".join([r"\n", _PLAIN_WORD, *_KINDS.values()]), regex.V1)


def paragraphs(text: str) -> list[Span]:
    """Where the text between blank lines lies."""
    return [Span(*found.span()) for found in _PARAGRAPH.finditer(text)]


def sentences(text: str) -> list[Span]:
    """Where each sentence lies, without the space around it. A blank line always ends one."""
    spans: list[Span] = []
    for first, last in paragraphs(text):
        for start, end in _punkt().span_tokenize(text[first:last]):
            span = Span(first + start, first + end)
            if spans and spans[-1].end == span.start:  # Punkt cuts a final "?!" in two.
                span = Span(spans.pop().start, span.end)
            spans.append(span)
    return spans


@cache
@loading()
def _punkt() -> Any:
    """NLTK's Punkt with a list of abbreviations in place of its trained data, which is a download."""
    from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

    parameters = PunktParameters()
    parameters.abbrev_types.update(ABBREVIATIONS)
    return PunktSentenceTokenizer(parameters)
