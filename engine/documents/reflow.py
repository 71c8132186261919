"""Unwrapping: joins the lines and words that a page's width broke, and mends ligatures and accents.

Blank lines, headings, list items, tables and verse keep their breaks. The thresholds are set by hand.
"""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

from engine.english.frequencies import dictionary, frequency
from engine.english.words import CLOSERS, HYPHENATED_PREFIXES, STOPS

FULL_LINE = 0.8
"""The share of the usual width that a line and the next word must fill, if the width broke the line."""
FULL_LAST_LINE = 0.9
"""The same where the line ends a sentence, and so may end a paragraph."""
MIN_WIDTH, MAX_WIDTH = 45, 160
"""In characters. Narrower lines may be verse or an address, and wider ones are paragraphs."""
ESTABLISHED_WORD, KNOWN_WORD = 2e-6, 2e-8
"""Frequencies: that of a newer word that is surely written closed, and the least of a name or rare word."""

ACCENTS = dict(
    zip(
        "`´ˆ˜¯˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
"""Each accent that stands alone, and its combining form."""

_LIGATURE = re.compile("[\ufb00-\ufb06]")
_ACCENT = f"[{''.join(ACCENTS).replace('`', '')}]"
_LOOSE_ACCENTS = re.compile(rf"(?<!\w)(?=\w*+{_ACCENT}|\w*?[ˆˇ])(?:\w|{_ACCENT})++")
_ELISION = re.compile(r"(?i)\w{,2}´|.*(?:´(?:s|t|d|m|ll|re|ve)|s´)$")
"""An acute that is typed for an apostrophe."""
_SOFT_HYPHEN = re.compile(r"\u00ad(?:[ \t]*+\r?\n[ \t]*+(?=\S))?")
_LINE = re.compile(r"[^\s](?:[^\r\n]*[^\s])?")
_ITEM = re.compile(r"(?:[-–—*+]|\(?(?:\d{1,2}(?:\.\d{1,2})*|[a-z]|[ivx]{1,4})[.)]|\[\d{1,3}\])\s")
_BULLET = re.compile(r"[•◦▪▫●○■□‣⁃·✓✔➢►\ue000-\uf8ff]|#{1,6}\s")
_COLUMNS = re.compile(r"\t|\S {3,}\S|\.{5}|[{};]$(?<![a-z];)")
_BROKEN_WORD = re.compile(r"(?<![^\W\d_])([^\W\d_]++)[-‐]$")
_BREAK = re.compile(r"\w[-‐]\w|\d–\d")
_FIRST_WORD = re.compile(r"[^\W\d_]*")
_WORDS = re.compile(r"[^\W\d_]++(?:-[^\W\d_]++)?")


def reflowed(text: str, join_lines: bool = True) -> str:
    text = _SOFT_HYPHEN.sub("", _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text))
    text = _LOOSE_ACCENTS.sub(lambda found: _accented(found[0]), text)
    parts, done, spellings = [], 0, set(_WORDS.findall(text.lower()))
    for upper, lower in _wrapped(text) if join_lines else ():
        line = _join(upper[0], lower[0], spellings)
        parts += [text[done : upper.start()], line]
        done = lower.start()
    return "".join([*parts, text[done:]])


def needs_reflow(text: str) -> bool:
    return bool(_LIGATURE.search(text) or any(_wrapped(text)))


def _accented(word: str) -> str:
    """TeX's accents come out of a PDF before their letters or after them. In `it´s`, one is an apostrophe."""

    def spelt(pattern: str, order: str) -> str:
        combining = re.sub(pattern, order, word.replace("ı", "i")).translate(str.maketrans(ACCENTS))
        return unicodedata.normalize("NFC", combining)

    readings = [spelt(rf"({_ACCENT})(\w)", r"\2\1"), spelt("^", "")]
    readings = [each for each in readings if each.isalpha() and max(each) < "\u0180"]
    if known := [each for each in readings if frequency(each)]:
        return max(known, key=frequency)
    return readings[0] if readings and not _ELISION.match(word) else word


def _wrapped(text: str) -> Iterator[tuple[re.Match[str], re.Match[str]]]:
    """The pairs of lines between which only the page's width made a break."""
    lines = list(_LINE.finditer(text))
    pairs = [
        (upper, lower) for upper, lower in pairwise(lines) if _is_next_line(text[upper.end() : lower.start()])
    ]
    lengths = sorted(len(upper[0]) for upper, lower in pairs if _runs_on(upper[0], lower[0]))
    if not lengths:
        return
    width = lengths[len(lengths) * 3 // 4]
    items = {line.start() for line in lines if _ITEM.match(line[0])}
    in_list, last = False, None
    for upper, lower in pairs:
        in_list = upper.start() in items if upper is not last else in_list
        last, finished = lower, _is_finished(upper[0])
        filled = (len(upper[0]) + 1 + len(lower[0].split(maxsplit=1)[0])) / width
        if _BULLET.match(lower[0]) or (
            lower.start() in items and (in_list or finished or filled < FULL_LINE)
        ):
            in_list = True
        elif _COLUMNS.search(upper[0]) or _COLUMNS.search(lower[0]):
            continue
        elif (lower[0][0].islower() and not finished) or _is_broken(upper[0], lower[0]):
            if filled > FULL_LINE / 2:
                yield upper, lower
        elif filled > (FULL_LAST_LINE if finished else FULL_LINE) and len(upper[0]) <= MAX_WIDTH:
            yield upper, lower


def _is_finished(line: str) -> bool:
    return line[-8:].rstrip(CLOSERS).endswith((*STOPS, ":"))


def _is_broken(upper: str, lower: str) -> bool:
    """Whether a line ends inside a word, a compound or a range of numbers."""
    return bool(_BREAK.fullmatch(f"{upper[-2:]}{lower[0]}"))


def _is_next_line(gap: str) -> bool:
    return len(gap.replace("\r\n", "\n").replace("\r", "\n").split("\n")) == 2


def _runs_on(upper: str, lower: str) -> bool:
    """Whether a sentence plainly goes on from one line to the next."""
    if _is_finished(upper) or _COLUMNS.search(upper) or _ITEM.match(lower):
        return False
    if _is_broken(upper, lower):
        return True
    if lower[0].islower():
        return upper.count(" ") > 1
    return (
        MIN_WIDTH <= len(upper) <= MAX_WIDTH
        and upper.rsplit(maxsplit=1)[-1].islower()
        and upper[-1].isalpha()
    )


def _join(upper: str, lower: str, spellings: set[str]) -> str:
    """The upper line as it goes before the lower."""
    last = upper.rsplit(maxsplit=1)[-1]
    if "://" in last or last.startswith("www."):
        goes_on = last.endswith(("/", "-", "_", "=")) and lower[0].isalnum() and _is_path(lower)
        return upper if goes_on else f"{upper} "
    if len(last) < 2 or not last.endswith(("-", "‐", "–", "—", "/")):
        return f"{upper} "
    left, right = _BROKEN_WORD.search(last), _FIRST_WORD.findall(lower[:64])[0]
    if left and right and _is_one_word(left[1], right, spellings):
        return upper[:-1]
    suspended = right in ("and", "or") and not lower.startswith(f"{right}-")  # "pre- and post-war"
    return f"{upper} " if suspended else upper


def _is_path(line: str) -> bool:
    first = line.split(maxsplit=1)[0].rstrip(".,;:)")
    return not first.isalpha()


def _is_one_word(left: str, right: str, spellings: set[str]) -> bool:
    """Whether the hyphen between two parts is the typesetter's. The text's own spelling elsewhere decides."""
    if right[0].isupper() and not left.isupper():
        return left in ("Mc", "Mac")
    is_name, left, right = left.istitle(), left.lower(), right.lower()
    whole = left + right
    if (f"{left}-{right}" in spellings) != (whole in spellings):
        return whole in spellings
    if whole in dictionary() or frequency(whole) >= ESTABLISHED_WORD:
        return True
    if left in HYPHENATED_PREFIXES and frequency(right) >= ESTABLISHED_WORD and len(right) > 3:
        return False
    if is_name and frequency(whole) >= 10 * KNOWN_WORD:
        return True
    both_words = min(frequency(left), frequency(right)) >= (KNOWN_WORD if right in dictionary() else 1)
    return not (both_words and (left in dictionary() or frequency(left) >= ESTABLISHED_WORD))
