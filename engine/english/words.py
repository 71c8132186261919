"""Closed classes of words, sentence-final punctuation, and the small rules that go with them."""

import re


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


NEGATIONS = word_set("no not never none nor neither cannot nothing nobody nowhere without")
MODALS = word_set("can could may might must shall should will would ought")
NUMBERS = word_set(
    """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million
    billion trillion dozen hundreds thousands millions billions trillions dozens half twice"""
)
ORDINALS = word_set("first second third fourth fifth sixth seventh eighth ninth tenth")
SPANS = word_set(
    """second seconds minute minutes hour hours day days week weeks fortnight month months quarter quarters
    year years decade decades century centuries"""
)
"""Units of time."""
OWNERS = word_set("my your his her its our their")
"""Possessive determiners."""
DETERMINERS = OWNERS | word_set("the a an this these those some any each every another such both all no")
SUBJECTS = word_set("i you he she it we they there")
"""Subject pronouns."""
OBJECTS = word_set("me you him her us them it myself yourself himself herself ourselves themselves itself")
"""Object and reflexive pronouns."""
PARTICLES = word_set("up out off down away back over around along aside apart forward together through ahead")
PREPOSITIONS = word_set(
    """of to in on at by for with from into onto about as against upon over under between among through
    towards toward across after before during without within than like"""
)
BE = word_set(
    "be is are am was were been being isn't aren't wasn't weren't it's that's i'm we're they're you're"
)
HAVE = word_set("have has had having haven't hasn't hadn't i've we've they've you've")
DO = word_set("do does did don't doesn't didn't")
QUESTION_WORDS = word_set("what why how whether where when who which")
CONJUNCTIONS = word_set("and or but if so that because while since until though although unless")
FUNCTION_WORDS = frozenset().union(
    BE,
    CONJUNCTIONS,
    DETERMINERS,
    DO,
    HAVE,
    MODALS,
    NEGATIONS,
    PARTICLES,
    OBJECTS,
    PREPOSITIONS,
    QUESTION_WORDS,
    SPANS,
    SUBJECTS,
    word_set("whose whom then go"),
)
TITLES = word_set("mr mrs ms dr prof st mt rev gen gov sen rep lt col sgt capt")
"""Abbreviations that stand before a name, and so never end a sentence."""
ABBREVIATIONS = TITLES | word_set(
    """sr jr vs e.g i.e cf a.m p.m u.s u.k u.n d.c ph.d inc ltd co corp dept ave blvd approx vol fig jan feb
    aug sep sept oct nov dec"""
)
"""In lower case, without the last stop."""
HYPHENATED_PREFIXES = word_set("anti co e ex mid multi non post pre pro self semi vice")
"""Prefixes that usually keep their hyphen."""

STOPS = (".", "?", "!", "…")
"""Sentence-final punctuation."""
CLOSERS = "\"'”’)]"
"""The closing quotes and brackets that may follow it."""

_VOWEL_SOUND = re.compile(
    r"(?!uni(?![mn]|de)|unani|u[bkrst][aeiou]|eu|ew|one\b|once)[aeiou]|h(?:our|onest|ono|eir)"
)


def lookup_form(word: str) -> str:
    """A word as word lists spell it: in lower case, with a straight apostrophe."""
    return word.lower().replace("’", "'")


def article_for(word: str) -> str:
    """The indefinite article that goes before `word`."""
    return "an" if _VOWEL_SOUND.match(word.lower()) else "a"
