"""Step two, check: what a rewrite may never do, whoever wrote it and whatever the judge thinks."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from engine.english.obscenity import is_obscene
from engine.english.text import tokens
from engine.english.words import BE, DO, FUNCTION_WORDS, HAVE, NUMBERS, SPANS, article_for, word_set
from engine.spin import guards
from engine.spin.lexicon import NOUNS, Tag, Thesaurus, Words
from engine.spin.rewrite.alignment import exchanged, is_content, keys, lemmas, plain, unrelated
from engine.spin.rewrite.sources import Source


def _classes(lines: str) -> dict[str, str]:
    """Each word, with the first of its class."""
    groups = [group.split() for group in re.split(r"[|\n]", lines) if group.strip()]
    return {word: group[0] for group in groups for word in group}


LOGIC = _classes(
    """if | unless | whether | until till | except | provided providing | otherwise | instead | or
    before prior beforehand | after following afterwards | despite spite | against | than
    but although though however yet whereas nevertheless nonetheless | again | already | even | ever
    only solely exclusively merely just simply | too overly excessively | both | either | least
    all every each everyone everybody everything entire whole | some several | few | ago
    most majority mostly mainly largely primarily predominantly chiefly
    still remain remains remained continue continues continued
    north northern | south southern | east eastern | west western"""
)
"""Conditions, order in time and quantifiers. A word may give way only to another of its class."""
HEDGES = _classes(
    """probably likely | unlikely | possibly perhaps maybe | possible possibility potential
    allegedly alleged | reportedly | apparently | seem seems seemed appear appears appeared
    suggest suggests suggested indicate indicates indicated | claim claims claimed | tend tends tended
    expect expects expected | anticipate anticipates anticipated | nearly almost virtually practically
    always | usually generally normally typically | often frequently | sometimes occasionally
    rarely seldom | hardly barely scarcely | daily | weekly | monthly | annual annually yearly | regularly
    hope hopes hoped hoping | plan plans planned planning intend intends intended | aim aims aimed
    consider considers considered considering | reported | known | accused | charged"""
)
PERSONS = _classes(
    """i me my mine myself | we us our ours ourselves | you your yours yourself | he him his himself
    she her hers herself | they them their theirs themselves"""
)
_AUXILIARIES = BE | DO | HAVE | word_set("a an the this that these those")
_BARE_INFINITIVE = word_set("help let")
_SPATIAL = word_set("in on at to by for from with of across over under through into onto between")
_FINITE = _classes("is has does | are have do | was | were | had did")
_BOUND = re.compile(
    r"\b(?:(?P<near>about|around|approximately|roughly|in the region of|close to)"
    r"|(?P<most>up to|within|at most|as \w+ as)|(?P<more>over|above|more than)"
    r"|(?P<less>under|below|less than|fewer than))"
    rf" (?:an? )?(?:[$£€]?\d|(?:{'|'.join(sorted(NUMBERS | SPANS))}|third|quarter)\b)",
    re.IGNORECASE,
)
_DATED = re.compile(rf"\b(?:last|next|this) (?:{'|'.join(sorted(SPANS | guards.TIMES))}|weekend|spring)\b")
_BEFORE_NAME = re.compile(r"\b([a-z]+) (?=[A-Z][a-z])")
_OPENING = re.compile(r"(?:^|[.?!]\s+)\W*$")
_SYMBOL = re.compile(r"[^\w\s,.;'-]|_|\.{2,}|--")


@dataclass(frozen=True)
class Rewrite:
    """A sentence and what it would become, with what the rules ask about them."""

    source: Source
    old: str
    new: str
    words: Words
    thesaurus: Thesaurus

    @cached_property
    def removed(self) -> list[str]:
        return exchanged(self.old, self.new)[0]

    @cached_property
    def added(self) -> list[str]:
        return exchanged(self.old, self.new)[1]

    def is_known(self, key: str) -> bool:
        parts = key.partition("'")[0].split("-")
        return all(part in FUNCTION_WORDS or part in PERSONS or self.words.tags(part) for part in parts)


Rule = Callable[[Rewrite], bool]


def broken(rewrite: Rewrite, rules: Sequence[Rule]) -> str | None:
    """The name of the first rule that a rewrite breaks."""
    return next((rule.__name__ for rule in rules if not rule(rewrite)), None)


def keeps_locked(rewrite: Rewrite) -> bool:
    """Quotations, numbers, addresses, code and `keep` words stand as they were, as often as they did."""
    old, new = (" ".join(text.split()) for text in (rewrite.old, rewrite.new))
    for start, end in rewrite.source.locked:
        locked = " ".join(rewrite.source.text[start:end].split()).rstrip(".,;:?!")
        pattern = rf"(?<!\w){re.escape(locked)}(?!\w)"
        if locked and (len(re.findall(pattern, old)), old.count(locked)) != (
            len(re.findall(pattern, new)),
            new.count(locked),
        ):
            return False
    return True


def keeps_symbols(rewrite: Rewrite) -> bool:
    """Questions stay questions, and no bracket, quotation mark or markup comes or goes."""
    before, after = (Counter(_SYMBOL.findall(plain(text))) for text in (rewrite.old, rewrite.new))
    return before == after and (rewrite.old[-1] == ".") == (rewrite.new[-1] == ".")


def removes_only_free_words(rewrite: Rewrite) -> bool:
    """No name, number, unit, negation or modal verb goes. A first word that no dictionary has is a name."""
    first = keys(rewrite.old)[0]
    return all(
        key in rewrite.source.free and (key != first or rewrite.is_known(key)) for key in rewrite.removed
    )


def adds_only_plain_words(rewrite: Rewrite) -> bool:
    """Nor does one come in; or an invented or obscene word, an opposite, or the other dialect's spelling."""
    words, british = rewrite.words, rewrite.source.british
    other_dialect = words.british if british else words.american if british is False else {}
    return not any(
        guards.is_fixed(key)
        or not rewrite.is_known(key)
        or is_obscene(key)
        or key in other_dialect
        or any(words.contrast(gone, key) or words.american.get(gone) == key for gone in rewrite.removed)
        for key in rewrite.added
    )


def keeps_names(rewrite: Rewrite) -> bool:
    """The names are the same, each with its capitals and in one piece."""
    runs = [names(text) for text in (rewrite.old, rewrite.new)]
    return all(
        name in plain(text)
        for found, text in zip(runs, (rewrite.new, rewrite.old), strict=True)
        for name in found
    )


def keeps_logic(rewrite: Rewrite) -> bool:
    return _tally(rewrite.removed, LOGIC) == _tally(rewrite.added, LOGIC)


def keeps_hedges(rewrite: Rewrite) -> bool:
    """Nor does a figure become more or less exact."""
    bounds = [
        Counter(found.lastgroup for found in _BOUND.finditer(text)) for text in (rewrite.old, rewrite.new)
    ]
    return bounds[0] == bounds[1] and _tally(rewrite.removed, HEDGES) == _tally(rewrite.added, HEDGES)


def keeps_people(rewrite: Rewrite) -> bool:
    """Nobody comes in or drops out: no "he" for "she", and no "we" for "I"."""
    return set(_tally(keys(rewrite.old), PERSONS)) == set(_tally(keys(rewrite.new), PERSONS))


def adds_no_people(rewrite: Rewrite) -> bool:
    """A new sentence may begin with "they", but nobody gains a gender."""
    return set(_tally(rewrite.added, PERSONS)) <= {"they", *_tally(keys(rewrite.old), PERSONS)}


def keeps_roles(rewrite: Rewrite) -> bool:
    """Names, numbers and people keep their order, so that none takes another's part."""

    def anchors(text: str) -> list[str]:
        found = (PERSONS.get(key.partition("'")[0], key) for key in keys(text))
        return list(dict.fromkeys(key for key in found if key in shared))

    old, new = (
        {PERSONS.get(key.partition("'")[0], key) for key in keys(text)} for text in (rewrite.old, rewrite.new)
    )
    shared = {
        key for key in old & new if key in PERSONS or (key not in rewrite.source.free and is_content(key))
    }
    return anchors(rewrite.old) == anchors(rewrite.new)


def keeps_terms(rewrite: Rewrite) -> bool:
    """A compound such as "interest rate" stays whole, and so do "last month" and a title before a name."""
    dated = (found[0] for found in _DATED.finditer(rewrite.old.lower()))
    titles = (word for word in _BEFORE_NAME.findall(rewrite.old) if rewrite.words.tags(word) == Tag.NOUN)
    if not all(each in rewrite.new.lower() for each in dated) or not set(titles).isdisjoint(rewrite.removed):
        return False
    before, after = keys(rewrite.old), " ".join(keys(rewrite.new))
    pairs = (
        f"{first} {second}" for first, second in pairwise(before) if is_content(first) and is_content(second)
    )
    return all(pair in after for pair in pairs if {pair, pair.removesuffix("s")} & rewrite.thesaurus.fixed)


def says_something_new(rewrite: Rewrite) -> bool:
    """More changes than tense, number, articles or commas, which alter the sense or nothing."""
    gone, come = (
        [key for key in side if key not in _AUXILIARIES] for side in (rewrite.removed, rewrite.added)
    )
    return any(all(lemmas(key).isdisjoint(lemmas(other)) for other in come) for key in gone)


def is_balanced(rewrite: Rewrite) -> bool:
    """Content is exchanged, and not simply added or dropped."""
    lost, gained = unrelated(rewrite.removed, rewrite.added), unrelated(rewrite.added, rewrite.removed)
    return bool(rewrite.added) and abs(len(lost) - len(gained)) <= (2 if lost and gained else 1)


def drops_no_clause(rewrite: Rewrite) -> bool:
    """Whether a word or two is mere padding is for the judge to say. More than that never is."""
    lost, gained = unrelated(rewrite.removed, rewrite.added), unrelated(rewrite.added, rewrite.removed)
    return len(lost) <= 2 * len(gained) + 2 and len(gained) <= len(lost) + 2


def keeps_frames(rewrite: Rewrite) -> bool:
    """What the rest of the sentence hangs on stays: degree, voice, a lone preposition, and "help us go"."""
    removed, added, tags = rewrite.removed, rewrite.added, rewrite.words.tags

    def compares(found: list[str]) -> bool:
        return any(key in ("more", "less") or tags(key) & Tag.COMPARATIVE for key in found)

    is_lone = not any(map(is_content, removed + added))
    return not (
        (compares(removed) and not compares(added))
        or ("been" in removed and BE.isdisjoint(added))
        or ("be" in added and BE.isdisjoint(removed) and keys(rewrite.new)[-1] == "be")
        or (is_lone and not _SPATIAL.isdisjoint(removed))
        or any(not _BARE_INFINITIVE.isdisjoint(lemmas(key)) for key in removed)
    )


def keeps_agreement(rewrite: Rewrite) -> bool:
    """No auxiliary gives way to one of another tense or number, nor a noun before one to the other number."""
    gone, come = (set(_tally(side, _FINITE)) for side in (rewrite.removed, rewrite.added))
    if gone and come and gone != come:
        return False
    subjects = [
        [rewrite.words.tags(noun) & NOUNS for noun, verb in pairwise(keys(text)) if verb in _FINITE]
        for text in (rewrite.old, rewrite.new)
    ]
    return len(subjects[0]) != len(subjects[1]) or all(
        old & new or not (old and new) for old, new in zip(*subjects, strict=True)
    )


def is_well_formed(rewrite: Rewrite) -> bool:
    """It opens in the same case, and has no new stutter, stray comma or "a" for "an"."""

    def slips(text: str) -> int:
        articles = re.findall(r"\b([Aa]n?) (?=([a-z]+))", text)
        wrong = sum(article.lower() != article_for(word) for article, word in articles)
        return wrong + len(re.findall(r"(?i:\b(\w+) \1\b)|[,;] ?[,.;?!]|\s[,.]|^\W|[.?!] [a-z]", text))

    return rewrite.old[0].islower() == rewrite.new[0].islower() and slips(rewrite.new) <= slips(rewrite.old)


def repeats_nothing(rewrite: Rewrite) -> bool:
    """No content word comes in that the sentence has elsewhere."""
    counts = Counter(keys(rewrite.new))
    return all(counts[key] == 1 for key in rewrite.added if is_content(key))


def names(text: str) -> set[str]:
    """The runs of capitalised words, but for a sentence's first word."""
    runs: list[list[int]] = []
    for token in tokens(text):
        if (
            token.text[0].isupper()
            and not _OPENING.search(text, 0, token.start)
            and token.text[:2] not in ("I", "I'", "I’")
        ):
            if runs and runs[-1][1] + 1 == token.start:
                runs[-1][1] = token.end
            else:
                runs.append([token.start, token.end])
    return {plain(text[start:end]).removesuffix("'s") for start, end in runs}


def _tally(found: Sequence[str], classes: dict[str, str]) -> Counter[str]:
    return Counter(classes[word] for key in found if (word := key.partition("'")[0]) in classes)


MOVED: tuple[Rule, ...] = (keeps_locked, keeps_symbols, keeps_names, is_well_formed)
FACTS: tuple[Rule, ...] = (
    *MOVED,
    keeps_logic,
    removes_only_free_words,
    adds_only_plain_words,
    keeps_hedges,
    keeps_frames,
    keeps_roles,
)
STANDARD: tuple[Rule, ...] = (
    *FACTS,
    keeps_people,
    keeps_agreement,
    keeps_terms,
    repeats_nothing,
    is_balanced,
    says_something_new,
)
RESHAPED: tuple[Rule, ...] = (*FACTS, adds_no_people, keeps_terms, drops_no_clause)
"""For the modes that split sentences and drop padding."""
