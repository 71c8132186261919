"""Expands the word lists in lists/ into every inflected form and both spellings, once, for the cache."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from breame.data.spelling_constants import AMERICAN_ENGLISH_SPELLINGS
from lemminflect import getAllInflections
from lemminflect.codecs.InflectionLUCodec import InflectionLUCodec
from lemminflect.config import inflection_lu_fn
from wordfreq import zipf_frequency

from engine.spin.tags import SOURCE, SWAPS, WORDS, Tag

PARTS = {"nouns": "NOUN", "verbs": "VERB", "adjectives": "ADJ", "adverbs": "ADV", "phrases": ""}
RARER = {True: 1.9, False: 2.8}
"""How many powers of ten rarer than its lemma a plural, or another form, may be."""
_TAGS = {
    "NN": Tag.NOUN,
    "NNS": Tag.PLURAL,
    "VB": Tag.VERB,
    "VBZ": Tag.THIRD,
    "VBD": Tag.PAST,
    "VBN": Tag.PARTICIPLE,
    "VBG": Tag.GERUND,
    "JJ": Tag.ADJECTIVE,
    "JJR": Tag.COMPARATIVE,
    "JJS": Tag.SUPERLATIVE,
    "RB": Tag.ADVERB,
}
_BASE = {"NOUN": Tag.NOUN, "VERB": Tag.VERB, "ADJ": Tag.ADJECTIVE, "ADV": Tag.ADVERB, "": Tag.PHRASE}
_LINE = re.compile(r"([a-z' ,-]+)([=:~])([A-Za-z' ,-]*)(?:/([A-Za-z' ,-]*))?(?:;(.*))?")

# Pairs whose American form is a British word too, with a meaning of its own.
_SHARED = re.compile(
    r"(check|draft|program|curb|tire|story|stories|meter|practice|license|disk|inquir|ass|filter|vise|ton|jail"
    r"|gram|mat|annex|ax|burned|learned|dreamed|leaned|leaped|smelled|spelled|spilled|spoiled|judgment|philter)"
)
_BRITISH = {word: british for word, british in AMERICAN_ENGLISH_SPELLINGS.items() if not _SHARED.match(word)}
_BRITISH |= {"practiced": "practised", "practicing": "practising"}
_BRITISH_FORMS = frozenset(_BRITISH.values())


def build(folder: Path) -> None:
    senses: list[Any] = []
    forms: dict[str, dict[str, dict[Tag, str]]] = {part: {} for part in PARTS.values()}
    index: dict[str, list[tuple[int, str, Tag]]] = defaultdict(list)
    for name, part in PARTS.items():
        for line in lines(name):
            if not (found := _LINE.fullmatch(line)):
                raise ValueError(f"{name}.txt has a malformed line: {line}")
            heads, close, loose = (_listed(found[group]) for group in (1, 3, 4))
            for lemma in heads + close + loose:
                forms[part][lemma] = inflect(lemma, part)
                for tag, form in forms[part][lemma].items():
                    index[form].append((len(senses), lemma, tag))
            senses.append((part, "=:~".index(found[2]), heads, close, loose, (found[5] or "").split()))
    fixed = [phrase for line in lines("fixed") for phrase in _listed(line)]
    swaps = {"senses": senses, "forms": forms, "index": index, "fixed": fixed}
    (folder / SWAPS).write_text(json.dumps(swaps), encoding="utf-8")
    words = {"tags": _tags(index), "contrasts": _contrasts(), "classes": _classes(), "british": _BRITISH}
    (folder / WORDS).write_text(json.dumps(words), encoding="utf-8")


def lines(name: str) -> Iterator[str]:
    text = (SOURCE / f"{name}.txt").read_text(encoding="utf-8")
    return (line for line in text.splitlines() if line and not line.startswith("#"))


@cache
def inflect(lemma: str, part: str) -> dict[Tag, str]:
    """A word's or phrase's forms. A verb phrase inflects its first word, and a noun phrase its last."""
    forms = {_BASE[part]: lemma}
    words = lemma.split()
    if part in ("ADV", "") or (part == "ADJ" and len(words) > 1):
        return forms
    at = 0 if part == "VERB" or "of" in words else len(words) - 1
    found = getAllInflections(words[at], part)
    for name, spellings in ({"VBN": found.get("VBD", ())} | found).items():
        if name in _TAGS and (form := _usual(words[at], spellings, plural=name == "NNS")):
            forms.setdefault(_TAGS[name], " ".join([*words[:at], form, *words[at + 1 :]]))
    return forms


def _usual(lemma: str, spellings: Sequence[str], plural: bool) -> str | None:
    """The first American form that people really use: no "quitted", and no "informations"."""
    spellings = [form for form in spellings if _is_plain(form, lemma)]
    used = {form: zipf_frequency(form, "en") for form in spellings if not (plural and form == lemma)}
    least = max(zipf_frequency(lemma, "en") - RARER[plural], max(used.values(), default=0) - 1)
    common = [form for form, frequency in used.items() if frequency >= least]
    return min(common, key=lambda form: form in _BRITISH_FORMS, default=None)


def _is_plain(form: str, lemma: str) -> bool:
    """Whether a form is spelt like its lemma and suits both dialects."""
    return form.count("-") == lemma.count("-") and " " not in form and form != "gotten"


def _listed(text: str | None) -> list[str]:
    return [item.strip() for item in (text or "").split(",") if item.strip()]


def _every_form(lemma: str) -> Iterator[tuple[str, Tag]]:
    found = getAllInflections(lemma)
    for name, spellings in ({"VBN": found.get("VBD", ())} | found).items():
        if name in _TAGS:
            yield from ((form, _TAGS[name]) for form in spellings if name != "NNS" or form != lemma)


def _tags(index: dict[str, list[tuple[int, str, Tag]]]) -> dict[str, int]:
    """The parts of speech that each English word can be."""
    tags: dict[str, int] = defaultdict(int)
    for lemma in InflectionLUCodec.load(inflection_lu_fn):
        if lemma.islower():
            for form, tag in _every_form(lemma):
                tags[form] |= tag
    for form, entries in index.items():
        for _, _, tag in entries:
            tags[form] |= tag
    return tags


def _classes() -> dict[str, list[str]]:
    classes: dict[str, list[str]] = defaultdict(list)
    for line in lines("classes"):
        name, _, members = line.partition(":")
        for word in members.split():
            classes[word].append(name)
    return classes


def _contrasts() -> dict[str, list[tuple[int, int]]]:
    """For each form, the lines of contrasts.txt that it stands in and its side in each."""
    places: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for number, line in enumerate(lines("contrasts")):
        for side, lemmas in enumerate(line.split("|")):
            forms = {form for lemma in lemmas.split() for form, _ in _every_form(lemma)}
            for form in sorted(forms.union(lemmas.split())):
                places[form].append((number, side))
    return places
