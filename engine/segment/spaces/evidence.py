"""What speaks for and against splitting one chunk of a text that has spaces."""

import math
import re
from functools import cache
from itertools import pairwise

from engine.segment.lexicon.alphabet import LATIN
from engine.segment.lexicon.costs import WordEntry
from engine.segment.lexicon.tables import FUNCTION_WORD
from engine.segment.lexicon.vocabulary import ExtendedLexicon

USUAL_CUT, OTHER_CUT = 1.1, 2.8
"""What a cut must gain for each nat of surprisal at a lost space: in a usual pair of words, or not."""
NAME_THRESHOLD = 2.5
"""Added for what is written like a name or a brand."""
KNOWN_WORD, RAREST_KNOWN = 3.0, 17.5
"""Taken from the gain of splitting a word that the lexicon has at this cost or less."""
AT_MARK = 7.0
"""What a space gains where a stop, a digit or a capital shows the join, and a common word is beside it."""
COMMON_WORD = 10.0
ENGLISH_LETTER, FOREIGN = 1.8, 3.0
"""The most that English costs per letter, and the penalty of each nat beyond it."""
PLAIN_IN_PAIR, PLAIN_BESIDE_FUNCTION_WORD, PLAIN_ANYWHERE = 5.0, 14.0, 20.0
"""The gain that no coined word reaches: with a function word in a usual pair, with one at all, or without."""
CAPITALISED = 7.0
"""Added to those for a chunk that may be a name."""

_WORD = re.compile(rf"(?!(?<=['’])s\b)[{LATIN}]+(?:['’](?:t|d|m|ll|re|ve)\b)?")
_MARKS = ".,;:?!()[]\"'“”‘’"
_BRAND = re.compile(r"\W*[A-Z]\w*[A-Z]|[a-z]+[A-Z][a-z]+[A-Z]")


class SplitScorer:
    """It remembers the words it has looked up, so keep it for one text only."""

    def __init__(self, vocabulary: ExtendedLexicon) -> None:
        self._entry = cache(vocabulary.entry)
        self._lexicon = vocabulary.lexicon

    def foreignness(self, text: str) -> float:
        """How little the text is like English."""
        words = [word for word in _WORD.findall(text) if word.islower()]
        cost = sum(self._entry(word).cost for word in words) / max(sum(len(word) + 1 for word in words), 1)
        return FOREIGN * max(cost - ENGLISH_LETTER, 0)

    def weigh(self, pieces: list[str]) -> tuple[float, float]:
        """What splitting a chunk into these pieces gains, and its threshold."""
        chunk = "".join(pieces)
        if len(pieces) == 3 and pieces[1] == "-" and pieces[0][-1].isalnum() and pieces[2][0].isalnum():
            return 0, OTHER_CUT  # As in "must-have".
        whole = [self._entry(word) for word in _WORD.findall(chunk)]
        words = [[self._entry(word) for word in _WORD.findall(piece)] for piece in pieces]
        gain = sum(entry.cost for entry in whole) - sum(entry.cost for entries in words for entry in entries)
        threshold = 0.0
        for (left, right), (before, after) in zip(pairwise(pieces), pairwise(words), strict=True):
            gained, usual = self._join(left, right, before[-1:], after[:1])
            gain, threshold = gain + gained, threshold + (USUAL_CUT if usual else OTHER_CUT)
        threshold /= math.sqrt(max(len(pieces) - 1, 1))  # Spaces are often lost several at a time.
        if len(pieces) < 4 and len(whole) == 1 and chunk.strip(_MARKS).removesuffix("'s").isalpha():
            like_name = chunk.removesuffix("'s").istitle() or bool(_BRAND.match(chunk))
            with_function_word = any(entry.cost < FUNCTION_WORD for entries in words for entry in entries)
            gain -= KNOWN_WORD * (whole[0].known and whole[0].cost < RAREST_KNOWN)
            threshold += NAME_THRESHOLD * like_name / (1 + 3 * with_function_word)
        return gain, threshold

    def could_be_coined(self, pieces: list[str], gain: float) -> bool:
        """Whether a chunk may be a brand, a compound or a technical term, which are made of words too.

        Those seldom hold a function word or a stop.
        """
        needed = PLAIN_ANYWHERE if "".join(pieces).islower() or len(pieces) > 3 else math.inf
        for left, right in pairwise(pieces):
            before = [self._entry(word) for word in _WORD.findall(left)[-1:]]
            after = [self._entry(word) for word in _WORD.findall(right)[:1]]
            usual = self._join(left, right, before, after)[1]
            if not (left[-1].isalpha() and right[0].islower()):
                if usual:
                    return False
            elif any(entry.cost < FUNCTION_WORD for entry in before + after):
                needed = min(needed, PLAIN_IN_PAIR if usual else PLAIN_BESIDE_FUNCTION_WORD)
        return gain < needed + CAPITALISED * (not pieces[0].islower())

    def _join(
        self, left: str, right: str, before: list[WordEntry], after: list[WordEntry]
    ) -> tuple[float, bool]:
        """What one cut gains beyond its words' own costs, and whether a lost space there would be usual."""
        if left[-1].isalpha() and right[0].isalpha() and before and after:
            first, second, lexicon = before[0], after[0], self._lexicon
            gain = -lexicon.link(first.left, second.entered)
            if left[-1].islower() and right[0].isupper():
                usual = left.islower() and len(left) > 1 and first.cost < FUNCTION_WORD
                return gain + (AT_MARK if usual else AT_MARK / 2), usual
            whole_words = all(len(piece) > 1 or piece in "aAiI" for piece in (left, right))
            return gain, whole_words and lexicon.counted(first.left, second.entered)
        if left[-1].isalnum() and right[0].isalnum():
            word, beside = (left, before) if left[-1].isalpha() else (right, after)
            usual = len(word) > 1 and any(entry.cost < FUNCTION_WORD for entry in beside)
        else:
            left, right = left.rstrip('"”'), right.lstrip('"“') or right
            stop = left[-1:] in ",;.?!" and left[-2:-1] not in ",.?!" and len(left) > 2
            opens = left.islower() and (right[0].isupper() or left.endswith(","))
            usual = (
                stop and right[0].isalpha() and (opens or any(entry.cost < COMMON_WORD for entry in after))
            )
        return (AT_MARK if usual else AT_MARK / 2), usual
