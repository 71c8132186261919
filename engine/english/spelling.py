"""Which of the words that people write are misspellings, and which are common.

A frequency list holds "definately" as well as "definitely". A listed word is taken for a misspelling if no
dictionary has it, and a typical mistake makes it from a far commoner word.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from engine.english.frequencies import commonest, dictionary
from engine.english.words import lookup_form, word_set
from engine.resources import Resources

if TYPE_CHECKING:
    from engine.styles.stored import OpenStyle

VERSION = 3
VOWELS = "aeiouy"
COMMON = 5e-6
"""The frequency of about the ten-thousandth word."""
MIN_SOURCE_FREQUENCY = 5e-7
"""Rarer words are too seldom misspelt for the list to show it."""
MIN_SHORT_FREQUENCY = 1e-3
"""The same for short words, whose letters in another order are mostly abbreviations."""
MIN_RATIO = 15
"""How many times commoner a word is than its misspelling."""
MIN_LETTERS, MIN_LETTERS_FOR_VOWELS = 5, 7
"""A short word with a letter fewer, or with another vowel, is more often another word."""
MAX_NAME_LETTERS = 8
MIN_SKELETON = 5
"""Consonants that a word must have for them alone to identify it."""
RUN_TOGETHER = word_set("alot aswell atleast eachother everytime incase infact noone ofcourse")

_CONTRACTION = re.compile(r"\w+n't|\w+'ve|(?:i|you|he|she|it|we|they|who|what|that|there|here|where|how)'\w+")


class Spelling:
    def __init__(self, resources: Resources) -> None:
        folder = resources.built(f"predict/spelling-{VERSION}", _build)
        tables = json.loads((folder / "words.json").read_bytes())
        self.common = frozenset(tables["common"])
        self._misspelt: dict[str, str] = tables["misspelt"]
        self._names = frozenset(tables["names"])

    def is_misspelt(self, word: str) -> bool:
        """With a capital, "Moore" is a name. Without, it is "more"."""
        key = lookup_form(word)
        return key in self._misspelt and not (word.istitle() and key in self._names)

    def correction(self, key: str) -> str:
        """The word that `key` is a misspelling of, if it is one."""
        return self._misspelt.get(key, "")

    def is_english(self, style: "OpenStyle") -> bool:
        """Whether half of the style's commonest words are common in English."""
        return not style.trained or style.derived(self._is_english)

    def _is_english(self, style: "OpenStyle") -> bool:
        top = [word for word, _ in style.model.top((), 100)]
        return 2 * len(self.common.intersection(top)) >= len(top)


def _build(folder: Path) -> None:
    from engine.english.pronunciation import headwords

    frequencies = {word: share for word, share in commonest() if re.fullmatch("[a-z]+('[a-z]+)?", word)}
    known = dictionary()
    pronounced = headwords()
    by_skeleton = defaultdict(list)
    for word in frequencies:
        if len(skeleton := _skeleton(word)) >= MIN_SKELETON and word not in pronounced:
            by_skeleton[skeleton].append(word)

    misspelt, names = dict.fromkeys(sorted(RUN_TOGETHER), ""), set()
    for word, frequency in frequencies.items():  # The commonest first.
        if frequency < MIN_SOURCE_FREQUENCY or word in misspelt:
            continue
        if _CONTRACTION.fullmatch(word):
            bare = word.replace("'", "")
            for wrong in (bare, *(f"{bare[:at]}'{bare[at:]}" for at in range(1, len(bare)))):
                if 0 < frequencies.get(wrong, 0) < frequency and not (wrong in known and wrong in pronounced):
                    misspelt.setdefault(wrong, word)
        if "'" in word or (len(word) < MIN_LETTERS and frequency < MIN_SHORT_FREQUENCY):
            continue
        alike = [(wrong, False) for wrong in by_skeleton.get(_skeleton(word), ()) if wrong[-1] == word[-1]]
        for wrong, could_be_name in (*_mistakes(word), *alike):
            if not 0 < frequencies.get(wrong, 0) < min(frequency / MIN_RATIO, COMMON):
                continue
            if wrong in known or re.sub("is(?=e|ing|ation)", "iz", wrong) in known:  # Or its American form.
                continue
            misspelt.setdefault(wrong, word)
            short = len(wrong) <= MAX_NAME_LETTERS
            if could_be_name and wrong in pronounced and (short or word not in known):
                names.add(wrong)
    common = [word for word, frequency in frequencies.items() if frequency >= COMMON]
    tables = {"common": common, "misspelt": misspelt, "names": sorted(names)}
    (folder / "words.json").write_text(json.dumps(tables), encoding="utf-8")


def _mistakes(word: str) -> Iterator[tuple[str, bool]]:
    """The usual ways to misspell a word, and whether each also makes names from words."""
    for at, letter in enumerate(word[1:], 1):
        head, tail = word[:at], word[at + 1 :]
        if tail:
            yield head + tail[0] + letter + tail[1:], False
        if len(word) < MIN_LETTERS:
            continue
        yield head + letter + letter + tail, True
        if len(word) > MIN_LETTERS:
            yield head + tail, True
        if tail and letter not in VOWELS:
            yield f"{head}e{letter}{tail}", True
            yield head + letter + letter + _undoubled(tail), True
        if len(word) >= MIN_LETTERS_FOR_VOWELS:
            for alike in (VOWELS, "cs"):
                yield from ((head + other + tail, True) for other in alike if letter in alike)


def _skeleton(word: str) -> str:
    """The first letter and the consonants, which poor spellers seldom get wrong."""
    return word[0] + re.sub("[aeiou]", "", _undoubled(word)[1:])


def _undoubled(word: str) -> str:
    return re.sub(r"(.)\1", r"\1", word)
