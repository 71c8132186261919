"""Aligns a candidate with its sentence, and cuts the difference into edits that can be judged one by one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from engine.english.text import Token, tokens
from engine.english.words import FUNCTION_WORDS, word_set
from engine.spin.rewrite.sources import Source

_STRAIGHT = str.maketrans("‘’“”", "''\"\"")
_LIGHT = FUNCTION_WORDS | word_set("very really just also quite too even now still one own")


@dataclass(frozen=True, slots=True)
class Edit:
    """The sentence's characters from `start` to `end` become `new`."""

    start: int
    end: int
    new: str
    log_probs: tuple[float, ...] = ()
    """The writer's, for each token of `new` and the one after it. Only a local writer gives them."""
    votes: int = 1
    """How many candidates made it."""
    move: str = ""
    """The name of the rule that made it, if the writer did not."""
    crowded: bool = False
    """Whether it was only ever made within a few characters of another edit, on which it may depend."""
    adapted: bool = False
    """Whether the writer made it with its adapter."""

    def applied(self, text: str) -> str:
        return text[: self.start] + self.new + text[self.end :]


class Option(NamedTuple):
    edit: Edit
    risk: float
    """The judge's probability that this edit alone makes the sentence wrong."""


class Hunk(NamedTuple):
    """A run of differing tokens: their places in the sentence and in the candidate."""

    old: range
    new: range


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


def split(source: Source, candidate: str, joined: bool = True) -> Iterator[tuple[Edit, range]]:
    """The edits that turn a sentence into a candidate, each with its span in the candidate.

    Args:
        joined: Make one edit of the differences that seem to depend on each other.
    """
    old, new = tokens(source.text), tokens(candidate)
    before, after = ([plain(token.text) for token in side] for side in (old, new))
    opcodes = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    hunks = [Hunk(range(a, b), range(c, d)) for tag, a, b, c, d in opcodes if tag != "equal"]
    lowered = [word.lower() for word in before], [word.lower() for word in after]
    for hunk in _join(hunks, *lowered, near=joined):
        (start, end), (first, last) = _reach(source.text, old, hunk.old), _reach(candidate, new, hunk.new)
        if source.text[start : start + 1].isspace() and candidate[first : first + 1].isspace():
            start, first = end - len(source.text[start:end].lstrip()), min(last, first + 1)
        if source.text[start:end][-1:].isspace() and candidate[first:last][-1:].isspace():
            end, last = start + len(source.text[start:end].rstrip()), last - 1
        text = candidate[first:last].replace("'", "’") if "’" in source.text else candidate[first:last]
        yield Edit(start, end, text), range(first, last)


def _reach(text: str, found: Sequence[Token], places: range) -> tuple[int, int]:
    """All that lies between the tokens on either side of some places."""
    start = found[places.start - 1].end if places.start else 0
    return start, found[places.stop].start if places.stop < len(found) else len(text)


def _join(hunks: list[Hunk], old: list[str], new: list[str], near: bool) -> list[Hunk]:
    """Merges the two ends of a move with all between them, and if `near`, neighbours too."""
    joined: list[Hunk] = []
    for hunk in hunks:
        tied = (at for at, earlier in enumerate(joined) if _is_move(earlier, hunk, old, new))
        at = next(tied, len(joined))
        if near and joined and _are_entangled(joined[-1], hunk, old, new):
            at = min(at, len(joined) - 1)
        first = joined[at] if at < len(joined) else hunk
        joined[at:] = [Hunk(range(first.old.start, hunk.old.stop), range(first.new.start, hunk.new.stop))]
    return joined


def _is_move(first: Hunk, second: Hunk, old: list[str], new: list[str]) -> bool:
    return any(
        are_related(old[gone], new[come])
        for one, other in ((first, second), (second, first))
        for gone in one.old
        for come in other.new
        if is_content(old[gone]) and is_content(new[come])
    )


def _are_entangled(first: Hunk, second: Hunk, old: list[str], new: list[str]) -> bool:
    """Whether neighbours need each other, as in "allows us to" and "lets us". Two substitutions do not."""

    def substitutes(hunk: Hunk) -> bool:
        return any(is_content(old[at]) for at in hunk.old) and any(is_content(new[at]) for at in hunk.new)

    between = old[first.old.stop : second.old.start]
    return len(between) <= 2 and between != [","] and not (substitutes(first) and substitutes(second))
