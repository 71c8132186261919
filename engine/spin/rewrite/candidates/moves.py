"""Candidates that need no writer: a clause, a time or an attribution moves to the sentence's other end.

A small writer that is asked to reorder a sentence drops part of it instead. These transformations keep every
word, and apply only where the rest is a single clause, so that what moves cannot attach to something else.
"""

import re
from collections.abc import Iterator

from engine.english.words import (
    BE,
    DETERMINERS,
    DO,
    FUNCTION_WORDS,
    HAVE,
    MODALS,
    NEGATIONS,
    PERSONS,
    PREPOSITIONS,
    SUBJECTS,
    word_set,
)
from engine.spin.lexicon import Tag, Words
from engine.spin.rewrite.alignment import Edit, is_content, keys
from engine.spin.rewrite.sources import Source

_ASIDE = "although|even though|even if|even after|whereas|despite|according to"
_CLAUSE = (
    rf"{_ASIDE}|if|unless|(?:mainly |mostly |partly |largely )?because|when|whenever|while|once|until|since"
    r"|(?:shortly |soon |just )?(?:after|before)|as soon as(?! possible| \w+ can)|as long as|in an attempt to"
    r"|in an effort to|by the time|during|thanks to|owing to|amid|following(?= the| an?\b| \w+s )"
)
_DAY = r"(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day(?: morning| afternoon| evening| night)?"
_MONTH = "January|February|March|April|May|June|July|August|September|October|November|December"
_SPAN = "week|weekend|month|year|night|morning|afternoon|evening|season|spring|summer|autumn|winter"
_TIME = (
    rf"(?:late |early )?on {_DAY}|in (?:{_MONTH})(?: \d{{4}})?|in \d{{4}}|on \d\d? (?:{_MONTH})(?: \d{{4}})?"
    rf"|(?:earlier |later |early )?(?:last|next|this) (?:{_SPAN})|yesterday(?: morning| afternoon| evening)?"
    r"|(?:a few|\w+) (?:day|week|month|year)s? (?:ago|later)"
    r"|for the first time(?: in a \w+| in \w+ years)?"
    r"|in the \w+ century|at the age of \d+|as a precaution|for now|so far|at first|in recent \w+s"
)
_SAYS = "said|says|say|added|warned|announced|confirmed|explained|admitted|insisted|stressed|found|argues?"
_SPEAKER = r"(?:[\w'’-]+ ){0,5}?[\w'’-]+"
_SUBJECT = r"(?:I|you|he|she|it|we|they|there|the|my|our|their|its|most|some|many|few)\b"

_LAST_CLAUSE = re.compile(
    rf".*, (?:but|and|so|yet) (?={_SUBJECT})|(?:However|Of course|Still|Even so|Unfortunately|As a result), "
)
"""What comes before a sentence's last main clause."""
_TRAILING = re.compile(
    r"(?P<main>[^,]+?(?:, (?:who|which|whose) [^,]+,[^,]+?)?)(?P<comma>,?) "
    rf"(?P<moved>(?:{_CLAUSE}) [^,]+|{_TIME})"
)
_LEADING = re.compile(rf"(?P<moved>(?i:{_CLAUSE}) [^,]+|(?i:{_TIME})), (?P<main>[^,]+)")
_SAID_FIRST = re.compile(rf"(?P<who>{_SPEAKER}) (?P<verb>{_SAYS})(?P<that> that)? (?P<what>.+)")
_SAID_LAST = re.compile(rf"(?P<what>.+), (?P<who>{_SPEAKER}) (?P<verb>{_SAYS})")
_COORDINATED = re.compile(rf"(?P<first>[^,]+), (?P<link>but|so) (?P<second>{_SUBJECT}[^,]+)")
_JOINT = re.compile(rf", (?P<link>and|but|so) (?P<subject>{_SUBJECT})")
_CONCEDED = re.compile(r"(?:Although|Even though) (?P<first>[^,]+), (?P<second>[^,]+)")
_UNMOVABLE = re.compile(r"""[;:()"“”—–*`\[]|\s['‘-]|[.?!]\s|[.?!]{2}""")

_JOINS = word_set(
    """and but or so yet that who whom whose which what where why how whether if unless because when while
    although though until since as than after before once"""
)
_EMBEDS = re.compile(
    rf"\b(?:{_SAYS}|told|tells?|thinks?|thought|knows?|knew|hop\w+|fears?|suggests?|claim\w*|expect\w*|promis\w+"
    r"|warn\w*|advis\w+|ask\w*|urg\w+|threaten\w*|accus\w+|den[iy]\w+|heard|means?|believes?|suspect|sure"
    r"|see|check\w*|wait\w*|wonder\w*|charged|reckon|guess|feels? like)\b"
)
_VERB_PHRASE = re.compile(
    r"\b(?!(?:need|needs|have|has|had|due|able|going|set|likely|allowed|permitted|back|up) )"
    r"\w+ to (?P<next>[a-z]+)"
    r"|\b(?:of|for|by|from|without|with) \w+ing\b"
)
_LINKS = word_set("however also still then now instead otherwise thus therefore even just not yes no")
_BOUND = word_set(
    "even long right immediately possibly ever especially weeks days years hours minutes months"
)
_ALSO_PREPOSITIONS = word_set("after before since until during following")
_OPENERS = word_set("most many several much few other people nobody everyone someone please police staff")
_THIRD_PERSONS = [word_set(forms) for forms in ("he him his", "she her", "it its", "they them their", "this")]
_FINITE = (BE | DO | HAVE | MODALS) - word_set("be been being having")
MIN_WORDS = 3
MAX_FRONTED = 12
"""Words. A longer clause keeps the reader waiting for the main one."""


def moves(source: Source, words: Words) -> Iterator[Edit]:
    """Each is an edit of the whole sentence but its last mark."""
    text = " ".join(source.text.split())
    if text[-1] not in ".!" or not text[0].isupper() or _UNMOVABLE.search(text):
        return
    if any(" " in source.text[start:end] and end == len(source.text) for start, end in source.locked):
        return
    whole, head = text[:-1], found[0] if (found := _LAST_CLAUSE.match(text)) else ""
    lowered = _lowered(whole, source, words)
    last = whole[len(head) :] if head else lowered
    fronted = last and _to_front(last)
    made = {
        "front": fronted and head + fronted,
        "back": _to_back(whole),
        "attribution": lowered and _attribution(lowered, words),
        "link": lowered and _relinked(whole, lowered),
    }
    for name, new in made.items():
        if new:
            yield Edit(0, len(source.text) - 1, new[0].upper() + new[1:], move=name)


def splits(source: Source) -> Iterator[Edit]:
    """A full stop between two main clauses, for `simple`."""
    for found in _JOINT.finditer(source.text):
        first, second = source.text[: found.start()], source.text[found.end() :]
        is_listed = "," in first and found["subject"].lower() not in SUBJECTS
        is_long = min(len(keys(first)), len(keys(second))) >= 2 * MIN_WORDS - 1
        if (
            is_long
            and not is_listed
            and not _UNMOVABLE.search(first)
            and _is_single(first, infinitives=True, conjunctions=True)
        ):
            opening = found["subject"] if found["link"] == "and" else found[0].removeprefix(", ")
            yield Edit(*found.span(), f". {opening[0].upper()}{opening[1:]}")


def _lowered(text: str, source: Source, words: Words) -> str | None:
    """The text as it would stand in mid-sentence; None if its first word may or may not be a name."""
    found = keys(text)
    if len(found) < MIN_WORDS:
        return None
    stem = found[0].partition("'")[0]
    tags = words.tags(stem)
    if stem == "i" or text[1].isupper():
        return text
    if not (tags or stem in FUNCTION_WORDS | _OPENERS):
        # The dictionary lacks many ordinary words, so only a second capital shows a name.
        return text if text.split()[1][0].isupper() and found[1] != "i" else None
    # "Grant left" and "Baker's side" may begin with a name, but not "Sales fell" or "House prices rose".
    may_be_subject = found[1] in _FINITE | _JOINS or words.tags(found[1]) & (
        Tag.PAST | Tag.THIRD | Tag.ADVERB
    )
    may_be_name = (may_be_subject and not tags & (Tag.PLURAL | Tag.GERUND)) or text[len(stem)] != " "
    if stem in (FUNCTION_WORDS | _OPENERS) - MODALS or (found[0] in source.free and not may_be_name):
        return text[0].lower() + text[1:]
    return None


def _to_front(body: str) -> str | None:
    if not (found := _TRAILING.fullmatch(body)):
        return None
    clause = re.sub(", .*,", "", found["main"])
    main, moved = keys(clause), keys(found["moved"])
    is_aside = bool(re.match(_ASIDE, found["moved"]))
    is_loose = is_aside or moved[0] in ("if", "unless")
    may_be_phrase = moved[0] in _ALSO_PREPOSITIONS and moved[1] not in SUBJECTS
    pronoun_later = _refers_back(moved[2:], main) and not _refers_back(moved[:2], main)
    if (
        not _is_single(clause, infinitives=is_loose, conjunctions=is_aside)
        or len(moved) > MAX_FRONTED
        or not {"but", "so"}.isdisjoint(moved)
        or (not {"and", "or"}.isdisjoint(moved[:-3]) and not is_aside)
        or (found["comma"] and not (is_aside or "because" in moved[:2]))
        or (_is_negated(main) and not is_loose)
        or (may_be_phrase and not MODALS.isdisjoint(moved))
        or (may_be_phrase and moved[0] == "before" and moved[1] not in DETERMINERS and moved[1][-3:] != "ing")
        or moved[0] == "until"
        or (len(main) > 1 and main[-2] in ("been", "be") and may_be_phrase)
        or (is_content(main[0]) and main[0] in moved)
        or main[-1] in _BOUND | FUNCTION_WORDS - PERSONS - {"up", "out", "off"}
        or (main[0] in ("it", "it's") and not is_loose and len(main) < 2 * MIN_WORDS)
        or pronoun_later
    ):
        return None
    return f"{found['moved']}, {found['main']}"


def _to_back(body: str) -> str | None:
    if not (found := _LEADING.fullmatch(body)):
        return None
    moved, main = found["moved"][0].lower() + found["moved"][1:], keys(found["main"])
    is_aside = bool(re.match(rf"(?:{_ASIDE}|since)\b", moved))
    if (
        not _is_single(found["main"], infinitives=not re.fullmatch(_TIME, moved), conjunctions=is_aside)
        or moved.startswith(("while", "following"))
        or ("because" in moved and _is_negated(main))
        or _refers_back(main, keys(moved))
    ):
        return None
    return f"{found['main']}{',' if is_aside else ''} {moved}"


def _attribution(body: str, words: Words) -> str | None:
    if not (found := _SAID_LAST.fullmatch(body) or _SAID_FIRST.fullmatch(body)):
        return None
    who, what = keys(found["who"]), keys(found["what"])
    has_verb = any(words.tags(key) & Tag.PAST for key in who if key in found["who"])
    if has_verb or (_JOINS | _FINITE | NEGATIONS | word_set("i we you to also")).intersection(who):
        return None
    if found.re is _SAID_LAST:
        is_plain = "," not in found["what"] and not _refers_back(who, what)
        return f"{found['who']} {found['verb']} that {found['what']}" if is_plain else None
    is_clause = found["that"] or (found["verb"][:2] == "sa" and not _FINITE.isdisjoint(what[1:5]))
    # What follows a comma may be the writer's own, and an early "that" shows where the report really starts.
    is_whole = "that" not in what[:3] and not re.search(r"\b(?:but|and that)\b|, ", found["what"])
    if not is_clause or not is_whole or what[0] in PREPOSITIONS:
        return None
    if _EMBEDS.search(found["what"].partition(" and ")[2]) or (what[0] == "it" and len(who) > 2):
        return None
    return f"{found['what']}, {found['who']} {found['verb']}"


def _relinked(body: str, lowered: str) -> str | None:
    """Coordination becomes subordination, or the reverse: "X, but Y" and "Although X, Y"."""
    if found := _CONCEDED.fullmatch(body):
        is_clause = not _FINITE.isdisjoint(keys(found["first"])) and not _refers_back(
            keys(found["first"]), keys(found["second"])
        )
        return f"{found['first']}, but {found['second']}" if is_clause else None
    if not (found := _COORDINATED.fullmatch(lowered)):
        return None
    first = keys(found["first"])
    is_statement = re.match(_SUBJECT, found["first"]) or not _FINITE.isdisjoint(first[1:4])
    if (
        not is_statement
        or not _is_single(found["first"], infinitives=True, conjunctions=True)
        or "sorry" in first
    ):
        return None
    return f"{'Although' if found['link'] == 'but' else 'Because'} {found['first']}, {found['second']}"


def _is_single(clause: str, infinitives: bool, conjunctions: bool) -> bool:
    """Whether a clause holds no other, to which a moved phrase might belong instead."""
    found = keys(clause)
    verb_phrases = [
        each for each in _VERB_PHRASE.finditer(clause) if each["next"] not in DETERMINERS | PERSONS
    ]
    return (
        len(found) >= MIN_WORDS
        and (_JOINS - {"and", "or", "than", "as"} if conjunctions else _JOINS).isdisjoint(found)
        and found[0] not in _LINKS | _JOINS
        and not {"only", "now"}.intersection(found)
        and (infinitives or not verb_phrases)
        and not _EMBEDS.search(clause)
        and (SUBJECTS - {"it", "you"}).isdisjoint(found[1:])
    )


def _is_negated(found: list[str]) -> bool:
    return any(key in NEGATIONS or key.endswith("n't") for key in found)


def _refers_back(later: list[str], earlier: list[str]) -> bool:
    """Whether a pronoun would come to stand before the noun that it means."""
    ours, theirs = ({key.partition("'")[0] for key in part} for part in (later, earlier))
    return any(forms & ours and not forms & theirs for forms in _THIRD_PERSONS)
