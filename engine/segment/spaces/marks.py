"""Spaces around punctuation. The rules read a draft in which the words are already apart."""

import re
from collections.abc import Iterator

import numpy as np

from engine.english.words import HYPHENATED_PREFIXES
from engine.segment.lexicon.alphabet import LATIN, Cuts, Offsets, is_plain, with_spaces
from engine.segment.spaces.alternative import Alternative

SUFFIXES = (
    "com|org|net|edu|gov|io|co|uk|ac|de|fr|ca|au|eu|tv|fm|dev|app|ai|info|biz|xyz|nl|nz|ru|jp|br|cn|"
    "txt|pdf|docx?|xlsx?|pptx?|csv|json|xml|html?|css|js|py|md|exe|zip|jpe?g|png|gif|mp[34]"
)
"""What follows the dot of a domain or a file's name."""
_EMOJI = "\u2600-\u27bf\u2b50\ufe0f\U0001f000-\U0001faff"
_SPACED_SCRIPTS = "\u0370-\u06ff\u0900-\u0dff"
_BEGINS = rf"[{LATIN}0-9(\[“‘$£€¥#{_EMOJI}]"

# Each match ends where a space goes. All start with the mark itself, so that letters are passed quickly.
_SPACE_AFTER = re.compile(
    rf"""
      [,;](?<![0-9].)(?={_BEGINS}) | ,(?![0-9])(?={_BEGINS})
    | ,(?<=[0-9]{{4}},)(?=[0-9]) | ,(?=[0-9]{{4}}\b)          # a year is no part of a longer number
    | :(?<=[{LATIN})”"]:)(?={_BEGINS}) | :(?<=[0-9]:)(?=[{LATIN}])
    | [?!…%)\]”](?<=\S.)(?={_BEGINS})
    | \.(?<=[^\s0-9]\.)(?<!\b[{LATIN}]\.)(?=[0-9])
    | \.(?<=\S\.)(?![0-9]|(?:{SUFFIXES})\b)(?={_BEGINS})
        (?!(?<=\b[{LATIN}]\.)[{LATIN}](?:\.|(?<=[A-Z])\b(?<![AI]))) (?!(?<=Ph\.)D)     # U.S., e.g.
        (?!(?<=\b[A-Z]\.[A-Z]\.)[AI]\b)                       # U.S.A
    | &(?<=[a-z]{{2}}&)(?=[{LATIN}]{{2}})(?![a-z]+;)
    | [{_EMOJI}](?=[{LATIN}]) | [{_SPACED_SCRIPTS}](?<=[{_SPACED_SCRIPTS}]{{2}})(?=[A-Za-z]{{2}})
    """,
    re.VERBOSE,
)
_SPACE_BEFORE = re.compile(
    rf"""
      [(\[“‘](?<=[{LATIN}0-9].)(?!e?s\)|[)\]])
    | [$£€¥](?<=[a-z0-9].)(?=[0-9]) | \#(?<=[{LATIN}0-9]{{2}}.)(?=\w)
    | &(?<=[a-z]{{2}}&)(?=[{LATIN}]{{2}})(?![a-z]+;)
    | [{_EMOJI}](?<=[{LATIN}].) | [{_SPACED_SCRIPTS}](?<=[A-Za-z]{{2}}.)(?=[{_SPACED_SCRIPTS}])
    """,
    re.VERBOSE,
)
_QUOTE = re.compile(r"""["\n]|['’](?!(?<=\w.)\w)""")
_ELISION = re.compile(r"(?<=\b[OoDdLl].)|(?<=[^\W\d]{2}in.)")
_POSSESSIVE = re.compile(r"(?<=\w\.).\s?s\b")
"""Of an abbreviation, as in `Inc.'s`."""
_HYPHEN = re.compile(r"[-–](?<=[^\s–-].)(?=[^\s–-])")
_COMPOUND = re.compile(r"[\w-]*")
_AFTER_DASH = re.compile(
    r"a|an|the|and|but|or|which|who|whose|that|as|with|including|is|are|was|were|has|have|had|will|would|"
    r"could|can|it|its|he|she|they|we|i|you|his|her|their|this|if|when|while|not|for|from|at|such|so|despite"
)
_HALF_SPACED_DASH = re.compile(
    rf"[-–](?:(?<=\s.)(?P<after>)(?=[{LATIN}]{{3}})"
    rf"|(?<=[{LATIN}].)(?= (?!and|or)(?:{_AFTER_DASH.pattern})\b))"
)
_NEVER_BEFORE_DASH = HYPHENATED_PREFIXES | {"al", "re", "sub", "well"}
DASH_COST = 2.0
"""How much rarer a dash is than a hyphen, or the other way round before a word like `but`."""


def space_marks(text: str, cuts: Cuts) -> list[Alternative]:
    """Add the spaces around marks to `cuts`, and return the other readings of hyphens."""
    if is_plain(text):
        return []
    draft = with_spaces(text, cuts)
    places = np.arange(len(text)) + cuts.cumsum()
    spaces = [mark.end() for mark in _SPACE_AFTER.finditer(draft)]
    spaces += [mark.start() for mark in _SPACE_BEFORE.finditer(draft)]
    cuts[places.searchsorted(spaces)] = True
    for at, opens in _quotes(text, draft, places):
        _space_quote(text, cuts, at, opens)
    for mark in _HALF_SPACED_DASH.finditer(draft):
        cuts[places.searchsorted(mark.start() + (mark.lastgroup == "after"))] = True
    alternatives = []
    for at, is_dash in _hyphens(draft):
        at = int(places.searchsorted(at))
        cuts[at : at + 2] = is_dash
        alternatives.append(Alternative(at - 1, at + 2, () if is_dash else (at, at + 1), DASH_COST))
    return alternatives


def _quotes(text: str, draft: str, places: Offsets) -> Iterator[tuple[int, bool | None]]:
    """Each straight quote, and whether it opens or closes. None marks the apostrophe of `O'Hara`."""
    marks = list(_QUOTE.finditer(draft))
    paired, later = [], set[str]()
    for mark in reversed(marks):
        paired.append(mark[0] in later)
        later = set() if mark[0] == "\n" else later | {mark[0]}
    inside: set[str] = set()
    for mark, has_partner in zip(marks, reversed(paired), strict=True):
        sign, at = mark[0], int(places.searchsorted(mark.start()))
        before, after = text[at - 1 : at], text[at + 1 : at + 2]
        if sign == "\n":
            inside.clear()
        elif sign != '"' and _ELISION.match(draft, mark.end()):
            yield at, False if before == "n" else None
        elif sign != '"' and sign not in inside and _POSSESSIVE.match(draft, mark.start()):
            yield at, None
        else:
            if not before.strip() or before in "([":
                opens = bool(after.strip()) or sign not in inside
            elif sign in inside or sign == "’" or after in ",.;:?!)" or after.isspace():
                opens = False
            elif sign == "'":
                opens = has_partner and before != "s"
            else:
                opens = has_partner or not (before.isdigit() or (before in ",?!" and after.islower()))
            (inside.add if opens else inside.discard)(sign)
            yield at, opens


def _space_quote(text: str, cuts: Cuts, at: int, opens: bool | None) -> None:
    before, after = text[at - 1 : at], text[at + 1 : at + 2]
    if opens and before.strip() and before not in "([\"'“":
        cuts[at] = True
    if after:
        cuts[at + 1] = opens is False and (after.isalnum() or after in "([$£€") and after < "\u2e80"


def _hyphens(draft: str) -> Iterator[tuple[int, bool]]:
    """Each hyphen that might be a dash, and whether it probably is."""
    for mark in _HYPHEN.finditer(draft):
        at = mark.start()
        left = _COMPOUND.findall(draft[max(at - 30, 0) : at][::-1])[0][::-1]
        right = _COMPOUND.findall(draft[at + 1 : at + 30])[0]
        if left.lower() in _NEVER_BEFORE_DASH or (left[-1:].isdigit() and right[:1].isdigit()):
            continue
        beside_mark = draft[at - 1] in '")”,' or draft[at + 1] in '"(“'
        is_dash = beside_mark or bool(_AFTER_DASH.fullmatch(right.lower()) and "-" not in left)
        if is_dash or "-" not in left + right:
            yield at, is_dash
