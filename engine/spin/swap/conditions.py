"""The conditions that a line of a word list puts on a word's neighbours, such as `>to` or `!<BE`."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from engine.english.words import (
    BE,
    DETERMINERS,
    DO,
    FUNCTION_WORDS,
    HAVE,
    MODALS,
    NEGATIONS,
    OBJECTS,
    OWNERS,
    PREPOSITIONS,
    QUESTION_WORDS,
    SPANS,
    SUBJECTS,
    word_set,
)
from engine.spin.analysis import Analysis
from engine.spin.lexicon import ADJECTIVES, NOUNS, Tag

REACH = 4
"""How many tokens `>>` and `<<` look at."""
PASSAGE = 80
"""How many tokens `@` looks at on each side."""

_LISTS = {
    "BE": BE,
    "DET": DETERMINERS,
    "DO": DO,
    "HAVE": HAVE,
    "MODAL": MODALS,
    "PERSON": OBJECTS,
    "PREP": PREPOSITIONS,
    "SPAN": SPANS,
    "WH": QUESTION_WORDS,
}
CLASSES = frozenset(_LISTS) | word_set(
    "ADJ CLAUSE END ING MORE NAME NEG NOUN NUM OBJ OWN PLURAL QUOTE START VERB"
)
_AUXILIARIES = BE | HAVE | DO | MODALS
_PLURALS = (("s", ""), ("es", ""), ("ies", "y"))
_CURRENCIES = frozenset("$£€¥")


def holds(frame: Sequence[str], analysis: Analysis, places: range) -> bool:
    """Whether the words at `places` meet every condition of a frame."""
    for condition in frame:
        negated, side, wanted = _parse(condition)
        if any(not wanted.isdisjoint(found) for found in _around(analysis, places, side)) == negated:
            return False
    return True


@cache
def _parse(condition: str) -> tuple[bool, str, frozenset[str]]:
    wanted = condition.lstrip("!<>@")
    return condition[0] == "!", condition.removesuffix(wanted).lstrip("!"), frozenset(wanted.split("|"))


def _around(analysis: Analysis, places: range, side: str) -> Iterator[Iterable[str]]:
    """The next token on one side; for a doubled sign, the next few within the sentence; or the passage."""
    if side == "@":
        yield analysis.keys[max(0, places.start - PASSAGE) : places.stop + PASSAGE]
        return
    for step in range(REACH if len(side) > 1 else 1):
        at = places.stop + step if side[0] == ">" else places.start - 1 - step
        if not analysis.key(at) or at + (side[0] == "<") in analysis.openings:
            yield {"START", "END"}
            return
        yield neighbour(analysis, at)


def neighbour(analysis: Analysis, at: int) -> set[str]:
    """A token, its singular, its American spelling and the classes that it belongs to."""
    if not (key := analysis.key(at)):
        return set()
    token, tags = analysis.tokens[at], 0 if key in FUNCTION_WORDS else analysis.words.tags(key)
    number = analysis.is_number(at) or key in _CURRENCIES
    name = token.text[0].isupper() and key not in FUNCTION_WORDS and not (tags and at in analysis.openings)
    tests = {
        "END": token.kind == "punctuation" and not number and key not in "\"“'‘(",
        "NUM": number,
        "QUOTE": key in '"“”',
        "PLURAL": tags & Tag.PLURAL,
        "VERB": tags & (Tag.THIRD | Tag.PAST | Tag.VERB) or key in _AUXILIARIES,
        "NAME": name,
        "NEG": key in NEGATIONS or key.endswith("n't"),
        "CLAUSE": key == "that" or key.split("'")[0] in SUBJECTS,
        "OBJ": name or number or key in DETERMINERS or key in OBJECTS,
        "OWN": key in OWNERS or (key.endswith("'s") and key[:-2] not in FUNCTION_WORDS),
        "NOUN": tags & (NOUNS | ADJECTIVES) or ("-" in key and token.kind == "word"),
        "ADJ": tags & (ADJECTIVES | Tag.PARTICIPLE | Tag.ADVERB),
        "MORE": tags & Tag.COMPARATIVE or key in ("more", "less", "fewer"),
        "ING": tags & Tag.GERUND or key in ("being", "having"),
    }
    american = analysis.words.american.get(key, key)
    found = {key, american}
    if tags & Tag.PLURAL:
        found |= {american.removesuffix(ending) + stem for ending, stem in _PLURALS if key.endswith(ending)}
    found |= {name for word in found for name in analysis.words.classes.get(word, ())}
    found |= {name for name, members in _LISTS.items() if key in members}
    return found | {name for name, passed in tests.items() if passed}
