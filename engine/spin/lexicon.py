"""What the spinner knows about words, read from the cache that `build_lexicon` fills."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from engine.resources import Resources
from engine.spin.tags import SOURCE, SWAPS, WORDS
from engine.spin.tags import Tag as Tag

FORMAT = 3
NEGATIVE_PREFIXES = ("un", "in", "im", "il", "ir", "dis", "non", "non-", "mis", "anti-", "de")


NOUNS = Tag.NOUN | Tag.PLURAL
VERBS = Tag.VERB | Tag.THIRD | Tag.PAST | Tag.PARTICIPLE | Tag.GERUND
ADJECTIVES = Tag.ADJECTIVE | Tag.COMPARATIVE | Tag.SUPERLATIVE


class Sense(NamedTuple):
    """One line of a word list."""

    part: str
    tier: int
    """How far its close swaps can be trusted, as a `Tier`."""
    heads: list[str]
    close: list[str]
    loose: list[str]
    frame: list[str]


class Words:
    """Parts of speech, spellings and opposites. All words are in lower case."""

    def __init__(self, resources: Resources) -> None:
        stored = _load(resources, WORDS)
        self._tags: dict[str, int] = stored["tags"]
        self._contrasts: dict[str, list[list[int]]] = stored["contrasts"]
        self.classes: dict[str, list[str]] = stored["classes"]
        """The lines of classes.txt that each word stands in."""
        self.british: dict[str, str] = stored["british"]
        self.american = {british: american for american, british in self.british.items()}

    def tags(self, word: str) -> int:
        """The `Tag`s that a word can have; none for an unknown word."""
        return self._tags.get(word) or self._tags.get(self.american.get(word, ""), 0)

    def contrast(self, first: str, second: str) -> bool:
        """Whether two words are opposites ("rose", "fell") or siblings ("north", "south")."""
        first, second = sorted((self.american.get(word, word) for word in (first, second)), key=len)
        if second.endswith(first) and second.removesuffix(first) in NEGATIVE_PREFIXES:
            return True
        if second.endswith("less") and first.removesuffix("ful") == second.removesuffix("less"):
            return True
        ours, theirs = self._contrasts.get(first, []), self._contrasts.get(second, [])
        return any(a[0] == b[0] and a[1] != b[1] for a in ours for b in theirs)


class Thesaurus:
    """The swaps, by inflected form in American spelling."""

    def __init__(self, resources: Resources) -> None:
        stored = _load(resources, SWAPS)
        self._senses = [Sense(*fields) for fields in stored["senses"]]
        self._forms: dict[str, dict[str, dict[str, str]]] = stored["forms"]
        self._index: dict[str, list[tuple[int, str, int]]] = stored["index"]
        self.fixed = frozenset(stored["fixed"])

    def senses(self, form: str) -> Iterator[tuple[Sense, str, Tag]]:
        """Each line that lists a form, with the form's lemma and tag there."""
        for number, lemma, tag in self._index.get(form, ()):
            yield self._senses[number], lemma, Tag(tag)

    def inflect(self, lemma: str, part: str, tag: Tag) -> str | None:
        return self._forms[part][lemma].get(str(tag.value))


def _load(resources: Resources, name: str) -> Any:
    return json.loads((resources.get(_folder) / name).read_bytes())


def _folder(resources: Resources) -> Path:
    def build(folder: Path) -> None:
        from engine.spin import build_lexicon

        build_lexicon.build(folder)

    lists = sorted(SOURCE.iterdir(), key=lambda file: file.name)
    digest = hashlib.sha256(b"".join(file.read_bytes() for file in lists)).hexdigest()[:12]
    return resources.built(f"spin/words-{FORMAT}-{digest}", build)
