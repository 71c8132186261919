"""The words that one request knows: the lexicon's, the operator's list, and those of a trained style."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from heapq import nlargest
from typing import TYPE_CHECKING

from engine.errors import UnavailableError
from engine.files import File
from engine.resources import Resources
from engine.segment.lexicon.alphabet import LATIN, SPELLABLE, fold
from engine.segment.lexicon.costs import WordCosts, WordEntry
from engine.segment.lexicon.tables import NAME, NAT
from engine.segment.lexicon.trie import Trie, build_trie
from engine.styles import Style, builtin
from engine.styles.names import normal
from engine.styles.store import StyleStore

if TYPE_CHECKING:
    from engine.styles.stored import OpenStyle

LISTED_COST = 9.0
"""A listed word is taken to be about as common as `garden`."""
SHORT_WORD_COST = 1.5
"""Added for each letter under four, since a short entry turns up by chance inside other words."""
STYLE_WORDS = 50_000
STYLE_SHARE = 0.3
"""How much of the user's text is expected to be like their style's."""

_WORD = re.compile(rf"[0-9]*[{LATIN}][{LATIN}0-9]*(?:['’][{LATIN}]+)*")


class ExtendedLexicon:
    """The lexicon and some added words. `costs` has them as they are written, each with its cost in nats."""

    def __init__(self, lexicon: WordCosts, costs: Mapping[str, float]) -> None:
        self.lexicon = lexicon
        self._costs = {
            word: max(cost, LISTED_COST + SHORT_WORD_COST * max(4 - len(word), 0))
            for word, cost in costs.items()
            if SPELLABLE.fullmatch(fold(word))
        }
        self.written = {fold(word): word for word in sorted(self._costs, key=self._costs.__getitem__)[::-1]}
        """How each added word is written, by its folded form."""

    @cached_property
    def trie(self) -> Trie:
        costs = [round(NAT * self._costs[word]) & ~NAME for word in self.written.values()]
        return build_trie(list(self.written), costs, 0)

    def entry(self, word: str) -> WordEntry:
        entry = self.lexicon.entry(word)
        if self.written and (added := self.written.get(fold(word))):
            return replace(entry, cost=min(entry.cost, self._costs[added]), known=True)
        return entry

    def with_style(self, style: "OpenStyle") -> "ExtendedLexicon":
        counts = style.model.vocabulary()
        total = sum(counts.values())
        costs = {
            style.model.cased(word): math.log(total / counts[word] / STYLE_SHARE)
            for word in nlargest(STYLE_WORDS, counts, key=counts.__getitem__)
        }
        return ExtendedLexicon(self.lexicon, costs | self._costs)


def open_vocabulary(resources: Resources, style: Style | str | None) -> ExtendedLexicon:
    """Built-in styles add nothing, as the lexicon already knows their kind of English."""
    listed = resources.get(_listed)
    name = style.name if isinstance(style, Style) else style
    if _is_built_in(name) if name else resources.get(_default_is_built_in):
        return listed
    from engine.styles.cache import open_style

    opened = open_style(resources, style)
    return opened.derived(listed.with_style) if opened.trained else listed


def _is_built_in(name: str) -> bool:
    """A trained style may have taken the name `chat`."""
    return normal(name) in builtin.STYLES and normal(name) != builtin.CHAT


def _default_is_built_in(resources: Resources) -> bool:
    name = resources.settings.styles.default
    return normal(name) in builtin.STYLES and not StyleStore(resources.settings).find(Style(name))


def read_word_list(text: str) -> list[str]:
    """Every word outside a `#` comment, whatever separates them. Numbers, such as counts, are passed over."""
    return _WORD.findall(re.sub(r"#(?!\w).*", "", text))


def _listed(resources: Resources) -> ExtendedLexicon:
    words = []
    if path := resources.settings.segment.word_list:
        try:
            text = File(name=path.name, data=path.read_bytes()).text()
        except OSError as error:
            raise UnavailableError(
                f"Could not read the word list {path.name}: {error.strerror}. Check `segment.word_list`."
            ) from error
        words = read_word_list("\n".join(text.splitlines()))
    return ExtendedLexicon(resources.get(WordCosts), dict.fromkeys(words, LISTED_COST))
