"""A text as the methods see it: its tokens, its sentences, and which words may change."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import chain

from engine.english.text import Token, tokens
from engine.english.words import FUNCTION_WORDS, NUMBERS, STOPS, TITLES, lookup_form, word_set
from engine.spin import guards
from engine.spin.lexicon import NOUNS, Words

MAX_SENTENCE = 64
"""In tokens. Longer ones are cut, which keeps the model's time linear in the text."""
ENGLISH = 0.62
"""The share of a sentence's words, names aside, that must be in the dictionary. 0 takes any language."""
ROUGH_ENGLISH = 0.3
"""The same, where shorthand and misspellings are expected."""
MIN_TELLING = 7
"""There, fewer words than this tell nothing by being unknown."""

_EMPHASIS = frozenset("*_~")
_HYPHENS, _APOSTROPHES = frozenset("-‐‑"), frozenset("'’")
_STOP = re.compile(f"[{''.join(STOPS)}]+")
_BREAK = re.compile(r"\n\s*\n|\u2029")
_FOREIGN = word_set(
    """der das ist ich ein eine und nicht sind wir sie le les est une un et du des je nous el los una que
    il che het een zijn och att jag"""
)
"""Small words of the languages that share most spellings with English. Each outweighs one that is known."""


class Analysis:
    def __init__(
        self,
        text: str,
        words: Words,
        keep: Sequence[str] = (),
        protect: Sequence[tuple[int, int]] = (),
        seams: Sequence[int] = (),
        english: float = ENGLISH,
        locks: guards.Locks = "figures",
    ) -> None:
        self.text = text
        self.words = words
        self.tokens = [token for token in tokens(text) if token.text not in _EMPHASIS]
        self.keys = [lookup_form(token.text) for token in self.tokens]
        self._seams = sorted(seams)
        self.sentences = list(self._sentences())
        self.openings = {sentence.start for sentence in self.sentences}

        self._locked = bytearray(len(text))
        foreign = [sentence for sentence in self.sentences if not self._is_english(sentence, english)]
        self.foreign = 2 * sum(map(len, foreign)) > len(self.tokens)
        """Whether most of the text is in another language."""
        self.skipped = len(foreign)
        """How many sentences are in another language."""
        spans = [(0, len(text))] if self.foreign else [self.span(sentence) for sentence in foreign]
        for start, end in chain(spans, protect, guards.protected(text, keep, locks)):
            self._locked[start:end] = b"\1" * len(self._locked[start:end])

        self._terms = dict(guards.terms(text))

        british = sum(key in words.american for key in self.keys) + text.count("£")
        american = sum(key in words.british for key in self.keys)
        self.british = None if british == american else british > american
        """Which spelling the text uses, if it shows."""

    def span(self, places: range) -> tuple[int, int]:
        return self.tokens[places[0]].start, self.tokens[places[-1]].end

    def gap(self, at: int) -> str:
        """What lies between a token and the one before it."""
        return self.text[self.tokens[at - 1].end if at else 0 : self.tokens[at].start]

    def key(self, at: int) -> str:
        """The token in lower case, or nothing beyond the text's ends."""
        return self.keys[at] if 0 <= at < len(self.keys) else ""

    def phrase(self, places: range) -> str:
        """Some tokens in lower case."""
        return " ".join(self.keys[places.start : places.stop])

    def is_free(self, at: int) -> bool:
        """Whether a token is an ordinary word that nothing protects."""
        token = self.tokens[at]
        if (
            token.kind != "word"
            or any(self._locked[token.start : token.end])
            or guards.is_fixed(self.keys[at])
            or token.start in self._terms
        ):
            return False
        before, after = self.text[token.start - 1 : token.start], self.text[token.end : token.end + 1]
        if before in _HYPHENS or after in _HYPHENS or self._may_be_unit(at) or self._joins(at):
            return False
        if after in _APOSTROPHES:  # "kids'" must not become "children'".
            return False
        return token.text.islower() or self._opens_sentence(at)

    def locked(self, start: int, end: int) -> list[tuple[int, int]]:
        """The protected spans between two offsets, counted from the first."""
        return [found.span() for found in re.finditer(b"\1+", self._locked[start:end])]

    def terms(self, start: int, end: int) -> tuple[str, ...]:
        """The technical terms between two offsets."""
        return tuple(self.text[at : self._terms[at]] for at in range(start, end) if at in self._terms)

    def is_number(self, at: int) -> bool:
        return self.tokens[at].kind == "number" or self.keys[at] in NUMBERS

    def is_whole(self, places: range) -> bool:
        """Whether tokens are in one format, with one plain space between each two."""
        start, end = self.span(places)
        seamless = bisect_right(self._seams, start) >= bisect_left(self._seams, end)
        return seamless and all(self.gap(at) == " " for at in places[1:])

    def spell(self, phrase: str) -> str | None:
        """An American phrase in the text's spelling; None if that matters and the text does not show it."""
        british = " ".join(self.words.british.get(word, word) for word in phrase.split())
        if self.british is None and british != phrase:
            return None
        return british if self.british else phrase

    def _may_be_unit(self, at: int) -> bool:
        reach = 2 if self.keys[at].removesuffix("s") in guards.UNITS else 1
        tags = self.words.tags(self.keys[at])
        counted = any(
            self.is_number(near) or self.keys[near] == "per" for near in range(max(0, at - reach), at)
        )
        return counted and bool(tags & NOUNS or not tags)

    def _joins(self, at: int) -> bool:
        """Whether a small word holds a name, date or range together: "Isle of the Dead", "5 to 7"."""

        def is_held(step: int) -> bool:
            near = at + step
            if self.key(near) in FUNCTION_WORDS:
                near += step
            if self.key(near) in FUNCTION_WORDS or not self.key(near):
                return False
            return self.is_number(near) or self.tokens[near].text[0].isupper()

        return self.keys[at] in FUNCTION_WORDS and is_held(-1) and is_held(1)

    def _opens_sentence(self, at: int) -> bool:
        """Whether a capital is there only because the sentence begins."""
        text, following = self.tokens[at].text, self.tokens[at + 1 : at + 2]
        in_name = any(token.text[0].isupper() and token.text != "I" for token in following)
        return at in self.openings and text == text.capitalize() and not in_name

    def _sentences(self) -> Iterator[range]:
        """Rough sentences. A wrong cut only shortens a context, so Punkt would not repay its import."""
        start = 0
        for at in range(1, len(self.tokens)):
            if at - start == MAX_SENTENCE or self._breaks(at, self.tokens[at]):
                yield range(start, at)
                start = at
        if self.tokens:
            yield range(start, len(self.tokens))

    def _breaks(self, at: int, token: Token) -> bool:
        gap = self.gap(at)
        if _BREAK.search(gap):
            return True
        last = at - 2 if self.keys[at - 1] in "\"”'’)" else at - 1
        stopped = _STOP.fullmatch(self.key(last)) and self.key(last - 1) not in TITLES
        return bool(gap and stopped and not token.text[0].islower())

    def _is_english(self, sentence: range, share: float) -> bool:
        plain = [
            self.keys[at].split("'")[0].split("-")[-1]
            for at in sentence
            if self.tokens[at].kind == "word" and not self.tokens[at].text[0].isupper()
        ]
        known = sum(
            word in FUNCTION_WORDS or guards.is_fixed(word) or (len(word) > 2 and self.words.tags(word) > 0)
            for word in plain
        )
        foreign = sum(word in _FOREIGN or not word.isascii() for word in plain)
        is_too_short = share <= ROUGH_ENGLISH and len(plain) < MIN_TELLING and not foreign
        return not share or is_too_short or known - foreign >= share * len(plain)
