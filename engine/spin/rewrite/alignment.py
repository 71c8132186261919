"""Which words a rewrite keeps, drops and brings in."""

from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache

from engine.english.text import tokens
from engine.english.words import FUNCTION_WORDS, word_set

_STRAIGHT = str.maketrans("‘’“”", "''\"\"")
_LIGHT = FUNCTION_WORDS | word_set("very really just also quite too even now still one own")


def keys(text: str) -> list[str]:
    """The words and numbers of a text, in lower case."""
    return [plain(token.text).lower() for token in tokens(text) if token.kind != "punctuation"]


def plain(text: str) -> str:
    return text.translate(_STRAIGHT)


def is_content(key: str) -> bool:
    return key[:1].isalnum() and key.partition("'")[0] not in _LIGHT


@lru_cache(4096)
def lemmas(key: str) -> frozenset[str]:
    """The word itself, and each word that it can be a form of."""
    from lemminflect import getAllLemmas

    word = key.removesuffix("'s")
    return frozenset([word, *(lemma for found in getAllLemmas(word).values() for lemma in found)])


def are_related(first: str, second: str) -> bool:
    """Whether two words are forms of one, or share a root as "decide" and "decision" do."""
    root = max(4, min(len(first), len(second)) - 2)
    return not lemmas(first).isdisjoint(lemmas(second)) or first[:root] == second[:root]


def exchanged(old: str, new: str) -> tuple[list[str], list[str]]:
    """The words that only the old text has, and those that only the new one has."""
    before, after = Counter(keys(old)), Counter(keys(new))
    return list((before - after).elements()), list((after - before).elements())


def unrelated(words: Sequence[str], others: Sequence[str]) -> list[str]:
    """The content words that have no relative among the others."""
    return [
        word for word in words if is_content(word) and not any(are_related(word, each) for each in others)
    ]


def words_changed(old: str, new: str) -> int:
    """How many of the old words no longer stand in their order."""
    before = keys(old)
    matcher = SequenceMatcher(None, before, keys(new), autojunk=False)
    return len(before) - sum(block.size for block in matcher.get_matching_blocks())
