"""The brief: what a poem is to be. This is the plain reading of what the user typed; `reading` adds to it."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

from engine.english.obscenity import is_obscene
from engine.english.words import word_set
from engine.poem.forms import FORMS
from engine.poem.source import spellings, words
from engine.poem.word_classes import (
    ACQUAINTANCES,
    ARTICLES,
    CALENDAR,
    FRAMING,
    FUNCTION,
    HONORIFICS,
    LINKS,
    RELATIVES,
    UNFINISHED,
)

MAX_TITLE_WORDS, MAX_TITLE_CHARACTERS = 8, 60
_MAX_BYTES = 400
"""Of UTF-8, which bounds the tokens in any script."""
_MAX_AMENDED = 240
"""The characters of a request that are read beside its amendments."""
_MAX_BARE_WORDS = 5
TOPIC, CONDOLENCE, MEMORIAL = "topic", "condolence", "memorial"
"""Occasions. A condolence speaks to the mourner, and a memorial of the dead."""
GRIEF = (CONDOLENCE, MEMORIAL)

_FORM_NAMES = " ".join(FORMS)
_FORM = r"sonnet|haiku|limerick|couplet|quatrain|ballad|acrostic|(?:blank|free)(?= verse)"
_ASKING = re.compile(
    rf"""(?:(?:hi|hey|please|pls|(?:can|could|would|will)\ (?:you|u)|i\ (?:want|need|would\ like)|i'?d\ like
            |write|make|compose|do|give)(?:\ me|\ us)?,?\ )*
        (?:(?:an?\ )?(?:[\w-]+\ ){{0,3}}?(?:poem|(?:{_FORM})(?:\ verse|\ poem)?)
           |something(?:\ \w+)?(?=\ about|\ for)|(?=about\ ))
        (?:\ ?(?:about|on|of|spelling|that\ spells|(?=for\ |to\ ))\ ?(?:the\ (?:word|name)\ )?|:\ |$)""",
    re.I | re.X,
)
_ASKED_FORM = re.compile(rf"\b({_FORM})\b", re.I)
_NUMBERS = {"two": 2, "four": 4, "six": 6, "eight": 8, "ten": 10, "twelve": 12, "sixteen": 16, "twenty": 20}
_ASKED_LINES = re.compile(
    rf"\b(\d+|{'|'.join(_NUMBERS)})[ -]line(?:s(?= long| about| on \w+$| for|,|$)|(?= \w* ?(?:poem|verse)))",
    re.I,
)
_COURTESY = re.compile(r"[ ,]+(?:please|pls|plz|thx)\W*$", re.I)
_PLEAS = word_set(
    f"hi hey please pls u want need would i'd write make compose give poem verse something {_FORM_NAMES}"
)
_ABBREVIATED = re.compile(rf"\b({'|'.join(sorted(HONORIFICS))})\.", re.I)
_NUMERAL = re.compile(r"\d\w*")
_CLAUSE_END = re.compile(r"(?<=\w{4})[.,;:!?] ")
_SUGGESTIONS = word_set("""
    apples birches brook clover dusk embers fog frost geese hay lantern maples meadow moonlight moss owl
    pasture pines pond porch rain shadows sparrows swallows thaw thunder twilight violets window woods
""")


@dataclass(frozen=True, slots=True)
class Brief:
    text: str
    """The request as typed, cut to a length that the writer can read."""
    subject: str
    """The request without its "write me a poem about"."""
    form: str | None
    lines: int | None
    """The form and length that the request's own words ask for, if any."""
    occasion: str = TOPIC
    """A kind of poem in the bank."""
    people: tuple[str, ...] | None = None
    """The words that name people and pets, as the poem is to spell them. None if nobody has told."""
    gist: str = ""
    """The request as the writer put it, saying who speaks to whom."""
    wanted: tuple[str, ...] = ()
    unwanted: tuple[str, ...] = ()
    """Words that an amendment brings in, and takes out."""

    @classmethod
    def read(cls, typed: str, seed: int) -> "Brief":
        """A missing subject is replaced by one that the seed picks. Obscene words are left out."""
        text = cleaned(typed)
        asking = found[0] if (found := _ASKING.match(text)) else ""
        subject = _COURTESY.sub("", text[len(asking) :]).strip(" .,;:!?\"'“”‘")
        if not (subject := subject or _nouns(asking)):
            subject = Random(seed).choice(sorted(_SUGGESTIONS))
            text = text if set(words(text)) - FUNCTION - _PLEAS else subject
        form = _ASKED_FORM.search(asking)
        return cls(text, subject, form[1].lower() if form else asked_form(text), asked_lines(text))

    def amended(self, changes: Sequence[str]) -> "Brief":
        """With the latest of these changes read after it. Its subject stays."""
        told = "; ".join([self.text[:_MAX_AMENDED], *changes[-3:]])
        return replace(Brief.read(told, 0), subject=self.subject) if changes else self

    @property
    def title(self) -> str:
        """The subject in title case, cut short. The writer finds a better one unless `is_bare`."""
        return title_case(self.subject)

    @property
    def title_words(self) -> list[str]:
        """The title's words that mean something, in lower case."""
        return [word.removesuffix("'s") for word in words(self.title) if word not in FUNCTION]

    @property
    def is_bare(self) -> bool:
        """Whether the subject is a mere topic, such as "first snow", and so a title already."""
        return len(self.subject.split()) <= _MAX_BARE_WORDS and not self.is_personal

    @property
    def is_grief(self) -> bool:
        return self.occasion in GRIEF

    @property
    def is_personal(self) -> bool:
        """Whether the poem is for or about someone that the user knows."""
        is_known = not (RELATIVES | ACQUAINTANCES).isdisjoint(self.said)
        return self.occasion not in (TOPIC, "funny", "pet") or bool(self.people) or is_known

    @property
    def said(self) -> list[str]:
        """The request's words in lower case, without possessive endings, typed or not ("my sons first")."""
        said = (word.removesuffix("'s") for word in words(self.text))
        return [word[:-1] if word.endswith("s") and word[:-1] in RELATIVES else word for word in said]

    @property
    def details(self) -> list[str]:
        """The subject's words that mean something, spelt as typed."""
        typed = (
            word.removesuffix("'s")
            for word in spellings(_NUMERAL.sub("", self.subject if self.is_bare else self.text))
        )
        meant = [word for word in dict.fromkeys(typed) if word.lower() not in FUNCTION]
        if self.is_bare:
            return meant
        return [word for word in meant if word.lower() not in FRAMING]

    @property
    def names(self) -> list[str]:
        """The people, or else the details whose capital no sentence's start or title's case explains."""
        if self.people is not None:
            return list(self.people)
        if self.text.istitle() or self.text.isupper():
            return []
        inside = re.findall(r"(?<=[^.!?] )\w+", _ABBREVIATED.sub(r"\1", self.text))
        return [word for word in self.details if word[0].isupper() and word in set(inside) - CALENDAR]

    @property
    def acrostic(self) -> str:
        """What an acrostic spells: a word in capitals or quotes, a name, or else the whole subject."""
        marked = re.search(
            r"\b(?:that spells|spelling|to spell)(?: out)?(?: the word)? (\w+)"
            r"|[\"“](.+?)[\"”]|\b([A-Z]{2,})\b",
            "".join(self.text.partition(self.subject)[:2]),  # Not what an amendment adds.
        )
        if marked and not self.text.isupper():
            return marked[1] or marked[2] or marked[3]
        if recipient := re.match(r"(?:for|to) (?:my )?(\w+)", self.subject, re.I):
            return [*self.names, recipient[1]][0]
        return self.subject if len(self.subject.split()) <= _MAX_BARE_WORDS else [*self.names, self.title][0]


def cleaned(typed: str) -> str:
    """On one line, cut to a length that the writer can read, and without obscene words."""
    cut = typed.strip()[:_MAX_BYTES].encode(errors="ignore")[:_MAX_BYTES].decode(errors="ignore")
    typed = unicodedata.normalize("NFC", cut).replace("’", "'")
    parts = ("".join(filter(str.isprintable, part)) for part in typed.split())
    return " ".join(part for part in parts if part and not any(map(is_obscene, words(part))))


def _nouns(asking: str) -> str:
    """The subject that stands before the form, as in "a winter poem"."""
    from lemminflect import getAllLemmas

    said = (word for word in spellings(asking) if word.lower() not in FUNCTION | _PLEAS)
    kinds = {word: set(getAllLemmas(word.lower())) or {"NOUN"} for word in said if "line" not in word}
    return " ".join(word for word, own in kinds.items() if "NOUN" in own and "ADJ" not in own)


def asked_form(text: str) -> str | None:
    found = re.search(rf"(?:^|\b(?:as|in|into|it|try) )(?:an? )?({_FORM})\b", text, re.I)
    return found[1].lower() if found else None


def asked_lines(text: str) -> int | None:
    found = _ASKED_LINES.search(text)
    return (_NUMBERS.get(found[1].lower()) or int(found[1])) if found else None


def title_case(phrase: str) -> str:
    parts = phrase.split()
    if len(parts) > MAX_TITLE_WORDS or len(phrase) > MAX_TITLE_CHARACTERS:
        parts = _CLAUSE_END.split(phrase)[0].split()[:MAX_TITLE_WORDS]
        while len(parts) > 1 and (
            parts[-1].lower() in UNFINISHED or len(" ".join(parts)) > MAX_TITLE_CHARACTERS
        ):
            parts.pop()
    small = ARTICLES | LINKS
    cased = (part if at and part in small else part[0].upper() + part[1:] for at, part in enumerate(parts))
    return " ".join(cased)[:MAX_TITLE_CHARACTERS].rstrip(" ,;:")
