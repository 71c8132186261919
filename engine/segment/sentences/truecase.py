"""Truecasing: the ways a bare word might be written, with capitals, and with the apostrophe it lost."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files

from engine.english.frequencies import dictionary
from engine.english.words import ABBREVIATIONS
from engine.segment.lexicon.alphabet import LATIN, fold
from engine.segment.lexicon.vocabulary import ExtendedLexicon

APOSTROPHE_RARITY = 5.0
"""A form with an apostrophe is tried unless it costs this many nats more than the word without."""
MAX_INITIALS = 5
MIN_HALF, MAX_COMPOUND = 3, 20
"""In letters."""
COMMON_HALF = 11.5
"""The most, in nats, that either half of a compound name costs."""

_BARE = re.compile(rf"(?=[{LATIN}])[\w{LATIN}]+(?:['’-][\w{LATIN}]+)*")
_ENDINGS = ("s", "t", "d", "m", "ll", "re", "ve")
_PRONOUN_I = re.compile(r"i(?:['’]\w+)?")


def is_bare(word: str) -> bool:
    """Whether it is a plain word whose writer gave it no capital."""
    return word.islower() and "_" not in word and bool(_BARE.fullmatch(word))


def capitalised(word: str) -> str:
    """As it would begin a sentence. `iPhone` stays."""
    return word[0].title() + word[1:] if word[1:2].islower() or word[1:] == word[1:].lower() else word


def usual_form(word: str, vocabulary: ExtendedLexicon) -> str:
    """The likeliest form inside a sentence, by the word lists alone."""
    entry = vocabulary.entry(word)
    if entry.name and (written := vocabulary.written.get(fold(word), "")).lower() == word:
        return written
    stem = re.split("['’]", word)[0]
    if stem in _names():
        return _names()[stem] + word[len(stem) :]
    # The lexicon counts a share of `don't` under `dont`, which is why that alone seems nearly as common.
    cost, spelling = min(_with_apostrophes(word, vocabulary), default=(entry.cost, word))
    if cost < entry.cost - 0.7:
        word = spelling
    stem = re.split("['’-]", word)[0]
    if _PRONOUN_I.fullmatch(word) or (word.startswith("o'") and word != "o'clock"):
        return _as_name(word)
    if not stem.isalpha() or not vocabulary.entry(stem).name or word.endswith(("n't", "n’t")):
        return word
    return stem.upper() + word[len(stem) :] if _is_initials(stem) else _as_name(word)


def possible_forms(
    word: str, vocabulary: ExtendedLexicon, spellings: Mapping[str, Sequence[str]], has_apostrophes: bool
) -> list[str]:
    """Every form worth a model's look. `spellings` has those that are tokens of the model's own.

    In a text that `has_apostrophes`, a word of the dictionary is taken to have lost none.
    """
    entry = vocabulary.entry(word)
    if (entry.name and fold(word) in vocabulary.written) or re.split("['’]", word)[0] in _names():
        return [usual_form(word, vocabulary)]
    variants = [word]
    variants += [
        form for cost, form in _with_apostrophes(word, vocabulary) if cost < entry.cost + APOSTROPHE_RARITY
    ]
    if has_apostrophes and word in dictionary() and word not in ("cant", "wont"):
        variants = [word]
    if entry.name and word.endswith("s") and len(word) > 3 and word.isalpha():
        variants.append(f"{word[:-1]}'s")
    forms = []
    for variant in variants:
        stem, ending = re.findall(r"([^'’]+)(.*)", variant)[0]
        cased = [stem, _as_name(stem), *spellings.get(stem, ())]
        if len(stem) <= MAX_INITIALS and vocabulary.entry(stem).name:
            cased.append(stem.upper())
        if vocabulary.entry(stem).name:
            cased += _compounds(stem, vocabulary)
        forms += [_as_name(variant)] if stem in ("i", "o") else [form + ending for form in cased]
    return list(dict.fromkeys(forms))


@cache
def _names() -> dict[str, str]:
    """Brands and initialisms that are always written one way, by their lower case."""
    text = (files("engine.segment") / "data/names.txt").read_text("utf-8")
    return {name.lower(): name for name in re.sub("#.*", "", text).split()}


def _compounds(word: str, vocabulary: ExtendedLexicon) -> list[str]:
    """A name as two words with a capital each, as in `SoundCloud`, at its likeliest cut."""
    halves = [
        (word[:cut], word[cut:]) for cut in range(MIN_HALF, min(len(word), MAX_COMPOUND) - MIN_HALF + 1)
    ]
    costs = {pair: max(vocabulary.entry(half).cost for half in pair) for pair in halves}
    best = min(costs, key=costs.__getitem__, default=None)
    return ["".join(map(capitalised, best))] if best and costs[best] < COMMON_HALF else []


def _with_apostrophes(word: str, vocabulary: ExtendedLexicon) -> list[tuple[float, str]]:
    forms = [f"{word.removesuffix(ending)}'{ending}" for ending in _ENDINGS if word[1:].endswith(ending)]
    if word.startswith("o") and len(word) > 4:
        forms.append(f"o'{word[1:]}")
    entries = ((vocabulary.entry(form), form) for form in forms)
    return [(entry.cost, form) for entry, form in entries if entry.known]


def _as_name(word: str) -> str:
    if word.startswith(("mc", "o'")) and len(word) > 4 and word != "o'clock":
        return word[:2].capitalize() + word[2:].capitalize()
    return capitalised(word)


def _is_initials(word: str) -> bool:
    return word not in ABBREVIATIONS and (len(word) == 2 or not re.search("[aeiouy]", fold(word)))
