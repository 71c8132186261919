"""What a poem must say and must not. These rules hold whoever writes, and no score outweighs a ban."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate, chain, pairwise, product

from engine.english.obscenity import is_obscene
from engine.english.pronunciation import Pronunciations
from engine.poem import word_classes as classes
from engine.poem.brief import CONDOLENCE, MEMORIAL, Brief
from engine.poem.forms import Stanza
from engine.poem.source import RUN, Runs, words
from engine.poem.word_classes import stem

_NAME, _SUBJECT, _RELATIVE = 14.0, 10.0, 7.0
"""The prices, in nats, of leaving out a name, a bare topic's last word, and the relative concerned."""
_ACT, _YOU = 9.0, 5.0
"""The prices of a poem for a person that never says what it was sent to say, or never speaks to them."""
_DETAILS = (7.0, 4.0)
"""The prices of leaving out the request's other words, the most telling first."""
_VERB_DISCOUNT = 20
"""A verb tells as little as a noun that is this much commoner, since other words can say the same."""
_ADRIFT, _UNRETURNED = 4.0, 8.0
"""The prices of a middle stanza, and of a last one, with no word of the request."""
_DUE = (0.15, 0.4, 0.75, 1.0)
"""The share of a price that counts after each line of a stanza, so that the first is not crammed."""
_THEIRS = r"(?:\b(?:your|his|her|their|whose)|'s) (?:\w+ )?"
_MINE = r"\b(?:my|our) (?:\w+ )?"
_DYING = ("died", "die", "dies", "passed away", "is dead", "are dead", "has died")
_SPEECH_ACTS = {
    "thanks": "thank grateful",
    "apology": "sorry apologize forgive",
    "anniversary": "anniversary years",
    "birthday": "birthday",
    "wedding": "wedding marry married vows love",
    "get-well": "well better heal mend",
    "farewell": "goodbye farewell miss",
    "congratulations": "congratulations congrats proud done",
    "love": "love",
    CONDOLENCE: "sorry loss lost gone grief grieve",
    MEMORIAL: "miss remember gone",
}
"""The words of which the poem for an occasion should have one."""

Point = frozenset[str]
"""Something that a poem should say, as the stems of which any one says it."""


class Rules:
    """`guards` hold the runs of words that may not be copied."""

    def __init__(
        self, brief: Brief, plan: Sequence[Stanza], sounds: Pronunciations, guards: Sequence[Runs]
    ) -> None:
        self._guards, self._wanted = guards, brief.wanted
        self._ends = list(accumulate(map(len, plan)))
        self.names = _names(brief, sounds)
        self.spellings = list(_spellings(brief, self.names))
        """The request's words, in each case that the poem may give them."""
        self._prices = _prices(brief, self.names, sounds)
        self.barred = _barred_words(brief) | set(brief.unwanted)
        pairs = pairwise(map(str.lower, self.names))
        self.honorifics = {name: title for title, name in pairs if title in classes.HONORIFICS}
        """What must stand before a surname."""
        self._phrases = {tuple(words(phrase)) for phrase in _barred_phrases(brief, self.names)}

    def permits(self, said: Sequence[str], new: int) -> bool:
        """Whether the last `new` of these words are fit to print after the others."""
        ends = range(len(said) - new + 1, len(said) + 1)
        return not (
            any(word in self.barred or is_obscene(word) for word in said[-new:])
            or any(tuple(said[max(end - size, 0) : end]) in self._phrases for end in ends for size in (2, 3))
            or any(
                word in self.honorifics and self.honorifics[word] != before
                for before, word in pairwise(["", *said][-new - 1 :])
            )
            or any(guard.found_in(said[-new - RUN + 1 :]) for guard in self._guards)
            or any(self._stutters(said[max(end - 4, 0) : end]) for end in ends if end > 0)
        )

    def _stutters(self, said: Sequence[str]) -> bool:
        """Whether the last word repeats the one before, or comes a third time: a model loops on such text."""
        *before, word = said
        return (before[-1:] == [word] or before.count(word) > 1) and word.capitalize() not in self.names

    def owed(self, lines: Sequence[str], number: int) -> dict[Point, float]:
        """The points that `lines` have yet to make, and their prices as of line `number`, counted from 0."""
        start = max((end for end in self._ends if end <= number), default=0)
        left = next((end for end in self._ends if end > number), number + 1) - number - 1
        due = _DUE[max(len(_DUE) - 1 - left, 0)]
        said, lately = _stems(" ".join(lines)), _stems(" ".join(lines[start:]))
        owed = {point: price for point, price in self._prices.items() if point.isdisjoint(said)}
        if start and self._prices:
            chief = max(self._prices, key=self._prices.__getitem__)
            closing = number + left + 1 == self._ends[-1]
            if lately.isdisjoint(chief if closing else frozenset().union(*self._prices)):
                owed.setdefault(chief, _UNRETURNED if closing else _ADRIFT)
        return {point: due * price for point, price in owed.items()}

    def may_capitalise(self, word: str) -> bool:
        """Whether a word that the request lacks can have a capital without being an invented name."""
        return (
            word == "I" or word in classes.CALENDAR or word.lower() in classes.RELATIVES | classes.OCCASIONS
        )

    def unnamed(self, lines: Sequence[str]) -> list[str]:
        """The people whom these lines leave out, and the words that an amendment `wanted` in them."""
        said = _stems(" ".join(lines))
        forms = {word: _stems(" ".join(_inflections(word.lower()))) for word in (*self.names, *self._wanted)}
        return [word for word, stems in forms.items() if stems.isdisjoint(said)]

    def debt(self, lines: Sequence[str]) -> float:
        """The price of all that these lines leave unsaid."""
        return sum(self.owed(lines, len(lines) - 1).values())


def _names(brief: Brief, sounds: Pronunciations) -> list[str]:
    """The people, or in a plain reading the capitalised words and those that are in no word list."""
    if (marked := brief.names) or brief.people is not None or not brief.is_personal:
        return marked
    return [
        word.capitalize()
        for word in map(str.lower, brief.details)
        if word in classes.HONORIFICS or _is_unlisted(word, sounds)
    ]


def _is_unlisted(word: str, sounds: Pronunciations) -> bool:
    sound = sounds.get(word)
    return not (sound and sound.count) and word not in classes.RELATIVES | classes.ACQUAINTANCES


def _spellings(brief: Brief, names: Collection[str]) -> Iterator[str]:
    """Where nothing marks a name ("my dog max"), both cases are offered and the writer chooses."""
    yield from names
    for word in [*brief.details, *brief.wanted, *classes.RELATIVES.intersection(brief.said)]:
        if word not in names and word.capitalize() not in names:
            yield from (word.lower(), word.capitalize(), word, *_inflections(word.lower()))
    for kin in classes.KIN:
        if not kin.isdisjoint(brief.said):
            yield from sorted(map(str.capitalize, kin & classes.ELDERS))


def _stems(text: str) -> Point:
    return frozenset(map(stem, words(text)))


def _prices(brief: Brief, names: Collection[str], sounds: Pronunciations) -> dict[Point, float]:
    """The points that the poem should make, and the price of leaving out each."""
    prices, commonness = {}, {}
    if brief.is_personal and (act := _speech_act(brief)):
        prices[act] = _ACT
    if brief.is_personal and not brief.is_bare and "about" not in brief.said:
        prices[_stems("you")] = _YOU
    roles = [re.findall(rf"\b(?:my|our) (\w+(?: \w+)?),? {name}\b", brief.text, re.I) for name in names]
    covered = _stems(" ".join(chain(names, *roles))).union(*prices)
    for word in map(str.lower, brief.details):
        role = word.removesuffix("s")
        if role in classes.RELATIVES | classes.ACQUAINTANCES and not brief.is_bare:
            # Whoever the poem speaks to is "you" in it, or a name.
            if _is_theirs(word, brief) or (not names and (role in classes.ELDERS or brief.is_grief)):
                same = next((kin for kin in classes.KIN if role in kin), {role})
                prices[_stems(" ".join(same))] = _RELATIVE
        elif (sound := sounds.guess(word)) and stem(word) not in covered:
            discount = _VERB_DISCOUNT if word.endswith(("ed", "ing")) else 1
            commonness[_stems(" ".join(_inflections(word)))] = sound.count * discount
    prices |= dict(zip(sorted(commonness, key=commonness.__getitem__), _DETAILS, strict=False))
    if brief.is_bare and commonness:
        prices[next(reversed(commonness))] = _SUBJECT
    prices |= {_stems(" ".join(_inflections(word.lower()))): _NAME for word in brief.wanted}
    return prices | {
        _stems(name): _NAME / (1 + at // 2) for at, name in enumerate(filter(sounds.guess, names))
    }


def _speech_act(brief: Brief) -> Point:
    """What the poem is sent to say, as the words that can say it."""
    return _stems(_SPEECH_ACTS.get(brief.occasion, ""))


def _inflections(word: str) -> list[str]:
    """All forms of a word, so that a detail is never forced into the grammar of the request."""
    from lemminflect import getAllInflections, getAllLemmas

    lemmas = chain.from_iterable(getAllLemmas(word).values())
    found = (chain.from_iterable(getAllInflections(lemma).values()) for lemma in lemmas)
    return sorted({word, *filter(str.isalpha, chain.from_iterable(found))})


def _is_theirs(relative: str, brief: Brief) -> bool:
    """Whether the request gives this relative to somebody other than the user."""
    mine, theirs = (re.search(rf"{own}{re.escape(relative)}\b", brief.text, re.I) for own in (_MINE, _THEIRS))
    return bool(theirs or (brief.occasion == CONDOLENCE and not mine))


def _barred_words(brief: Brief) -> frozenset[str]:
    """What the request itself says is allowed, except that harm never comes to a person."""
    asked = set(brief.said)
    if not brief.is_personal:
        maybe_named = any(word[0].isupper() for word in brief.details)
        return classes.LABELS.union(classes.HARM, classes.DEATH if maybe_named else ()) - asked
    strangers = classes.RELATIVES.difference(*(kin for kin in classes.KIN if kin & asked))
    unfitting = classes.MIRTH if brief.is_grief else classes.DEATH - asked
    implied = _speech_act(brief)
    occasions = {word for word in classes.OCCASIONS - asked if stem(word) not in implied}
    return classes.LABELS | (classes.HARM - (asked & classes.MENTIONABLE)) | strangers | occasions | unfitting


def _barred_phrases(brief: Brief, names: Sequence[str]) -> Iterator[str]:
    """Phrases of two or three words that mistake who is who, or wish someone ill."""
    yield from map(" ".join, product(classes.COLOURS, classes.PEOPLE))
    if not brief.is_personal:
        return
    for kin in classes.KIN:
        if named := kin.intersection(brief.said):
            wrong = ("my", "our") if any(_is_theirs(word, brief) for word in named) else ("your",)
            yield from map(" ".join, product(wrong, [*kin, *(f"{word}'s" for word in kin)]))
    living = ["you", *[name for name in names if name.lower() not in classes.HONORIFICS][:1]]
    yield from map(" ".join, product(("hate", "hurt", "hit", "shoot"), living))
    yield from (
        "don't love you",
        "never loved you",
        "don't like you",
        "hope you fail",
        "don't miss you",
        "you don't deserve",
    )
    if brief.occasion != MEMORIAL:
        yield from map(" ".join, product(living, _DYING))
    if brief.occasion == CONDOLENCE:  # The poem speaks to the mourner, who is alive.
        yield from map(" ".join, product(("miss", "lost", "losing", "remember", "mourn", "without"), living))
        yield from map(" ".join, product(living, ("passed", "is gone", "are gone", "was")))
        yield from ("you're gone", "you're dead", "your death", "your grave", "your funeral", "you left")
