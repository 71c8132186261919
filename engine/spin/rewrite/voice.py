"""Puts back what a writer changes by habit and not by intent: dialect, typography and line breaks."""

import re
from collections.abc import Iterator
from itertools import permutations

from engine.documents.edits import Change, apply, difference
from engine.english.words import STOPS
from engine.spin.lexicon import Words
from engine.spin.rewrite.alignment import lemmas, plain
from engine.spin.rewrite.sentences import Source

_WORD = re.compile(r"[^\W\d_]+")
_UNLISTED = {
    "whilst": "while",
    "amongst": "among",
    "amidst": "amid",
    "kerb": "curb",
    "mum": "mom",
    "maths": "math",
}
"""British forms that breame lacks."""
_SMALL_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_DOTTED = re.compile(r"(?i)\b(mrs?|ms|dr|st|prof)\.|(?<=\d) ?([ap])\.?m\b(?:\.(?!\s*$|\s+(?-i:[A-Z])))?")


def in_own_voice(source: Source, candidate: str, words: Words) -> str:
    """The candidate as the source's author would have typed it."""
    if (old := source.text) == candidate:
        return old
    spellings = {_american(word.lower()): word.lower() for word in _WORD.findall(old)}
    own = set(_WORD.findall(old.lower()))

    def respelt(found: re.Match[str]) -> str:
        word = found[0].lower()
        if word in own:
            return found[0]
        dialect = words.british if source.british else words.american if source.british is False else {}
        new = spellings.get(_american(word)) or dialect.get(word)
        return found[0] if not new else new.capitalize() if found[0].istitle() else new

    text = _WORD.sub(respelt, _with_own_abbreviations(old, candidate))
    text = _with_own_numbers(old, text)
    text = re.sub(r"(?<=\w)'(?=\w)", "’", text) if re.search(r"\w’\w", old) else text
    for locked in source.locked:
        if found := re.search(r"\s+".join(map(re.escape, plain(locked).split())), plain(text)):
            text = text[: found.start()] + locked + text[found.end() :]
    return apply(old, _meant(difference(old, text)))


def as_fragment(old: str, new: str) -> str:
    """A heading or a part of a sentence gains no capital and no full stop."""
    first = next(iter(_WORD.findall(new)), "")
    if old[0].islower() and new.startswith(first) and first != "I" and first not in _WORD.findall(old):
        new = new[:1].lower() + new[1:]
    if not old.rstrip("\"'”’)]").endswith(STOPS) and new.endswith("."):
        new = new[:-1] + (old[-1] if old[-1] in ",;:" else "")
    return new


def _meant(changes: list[Change]) -> Iterator[Change]:
    for change in changes:
        old, new = (re.sub(r"\s+", " ", plain(text)) for text in (change.old, change.new))
        if old != new or change.new.count("\n") > change.old.count("\n"):
            yield change


def _with_own_abbreviations(old: str, new: str) -> str:
    """ "Mr" and "3pm" keep their stops and spaces, or their lack of them."""
    own = {(found[1] or found[2]).lower(): found[0].rstrip(".") for found in _DOTTED.finditer(old)}
    bare = set(_WORD.findall(old))

    def restored(found: re.Match[str]) -> str:
        if found[1]:
            return found[1] if found[1] in bare and found[1].lower() not in own else found[0]
        if not (time := own.get(found[2].lower())):
            return found[0]
        return time + "." * ("." in time and not new.startswith(".", found.end()))

    return _DOTTED.sub(restored, new)


def _with_own_numbers(old: str, new: str) -> str:
    """A small number stays in figures, or in words."""
    for number, word in enumerate(_SMALL_NUMBERS, 2):
        forms = {word: rf"(?<![\w-]){word}\b", str(number): rf"(?<![\w.,:$£€-]){number}(?![\w%]|[.,:]\d)"}
        for (own, mine), (_, other) in permutations(forms.items()):
            if re.search(mine, old) and not re.search(mine, new) and not re.search(other, old):
                new = re.sub(other, own, new, count=1)
    return new


def _american(word: str) -> str:
    """One spelling for all of a word's: "practise", "learnt", "towards" and "whilst" are no mistakes."""
    from breame.spelling import get_american_spelling
    from lemminflect import getAllInflections

    if word.endswith("t"):
        pasts = (getAllInflections(lemma, "VERB").get("VBD", ()) for lemma in lemmas(word) - {word})
        word = next((past for both in pasts for past in both if word in both and past.endswith("ed")), word)
    word = _UNLISTED.get(word, word.removesuffix("s") if word.endswith("wards") else word)
    return str(get_american_spelling(word))
