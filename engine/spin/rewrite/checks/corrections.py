"""The rules of `correct`: an edit may mend spelling, inflection, small words and punctuation alone."""

from collections.abc import Iterator
from difflib import SequenceMatcher, get_close_matches
from itertools import pairwise

from engine.english.frequencies import dictionary
from engine.english.text import words
from engine.english.words import BE, DO, HAVE, NUMBERS, PREPOSITIONS, SPANS, word_set
from engine.spin import guards
from engine.spin.rewrite.alignment import Edit, are_related, keys, plain
from engine.spin.rewrite.checks import rules
from engine.spin.rewrite.checks.rules import Rewrite, Rule
from engine.spin.rewrite.features import zipf
from engine.spin.rewrite.sources import Source

MIN_LIKENESS = 0.6
"""Of a misspelling to its word, as the share of their letters that match."""
MIN_SLIP_LIKENESS = 0.85
"""The same for a slip that made another real word, as "sad" for "said"."""
MIN_TITLE = 6
"""A shorter line with no full stop is taken for a heading, and gets none."""
_SMALL = BE | DO | HAVE | PREPOSITIONS - {"without", "before", "after", "against"}
_SMALL |= word_set("a an the this these that those it there and but so since who whom which what more most")
_CONFUSIONS = """their there they're | to too | then than | its it's | your you're | whose who's | lose loose
    affect effect | affects effects | were where we're | weather whether | accept except | quiet quite
    advice advise | of off have | life live | much many | less fewer | though thought through | form from
    now know | hole whole | right write | good well | i me | principal principle | peace piece | here hear
    by buy | sight site | week weak | it them | you your"""
_CONFUSED = [word_set(group) for group in _CONFUSIONS.split("|")]


def mends_only(rewrite: Rewrite) -> bool:
    """Every word that comes or goes is a small one, or a form or respelling of one on the other side."""
    removed, added = rewrite.removed, rewrite.added
    if "".join(removed).replace("'", "").replace("-", "") == "".join(added).replace("'", "").replace("-", ""):
        return True
    repeated = {first for first, second in pairwise(keys(rewrite.old)) if first == second}
    pairs = [(gone, come) for gone in removed for come in added if _mends(rewrite, gone, come)]
    return all(key in _SMALL | repeated or key in (gone for gone, _ in pairs) for key in removed) and all(
        key in _SMALL or key in (come for _, come in pairs) for key in added
    )


def respellings(source: Source, edit: Edit) -> Iterator[Edit]:
    """Each misspelt word of an edit with the new one most like it, for when the edit fails as a whole."""
    for token in words(source.text[edit.start : edit.end]):
        for new in get_close_matches(token.text, [each.text for each in words(edit.new)], 1, MIN_LIKENESS):
            if new != token.text and token.text.lower() not in dictionary():
                yield Edit(edit.start + token.start, edit.start + token.end, new)


def _mends(rewrite: Rewrite, gone: str, come: str) -> bool:
    known = rewrite.words
    if come in (known.american.get(gone), known.british.get(gone)) or gone in NUMBERS:
        return False
    if any({gone, come} <= group for group in _CONFUSED) or gone.replace("'", "") == come.replace("'", ""):
        return True
    if gone.endswith(("n't", "nt")) and come.endswith("n't"):
        return {gone, come} <= DO | BE | HAVE | {"dont", "doesnt", "didnt"}
    if not rewrite.is_known(gone):
        is_name = f" {gone.capitalize()}" in plain(rewrite.old) or not rewrite.is_known(come)
        is_commoner = zipf(come) > zipf(gone) + 1
        return not is_name and is_commoner and SequenceMatcher(None, gone, come).ratio() >= MIN_LIKENESS
    if known.contrast(gone, come) or any(
        guards.is_fixed(key) or key in rules.PERSONS for key in (gone, come)
    ):
        return are_related(gone, come) and {gone, come} <= SPANS
    is_slip = zipf(come) > zipf(gone) and SequenceMatcher(None, gone, come).ratio() >= MIN_SLIP_LIKENESS
    return is_slip or are_related(gone, come)


def keeps_marks(rewrite: Rewrite) -> bool:
    """Brackets, quotation marks and symbols stay, and so do capitals that were typed."""
    old, new = (plain(text).rstrip(".?! ") for text in (rewrite.old, rewrite.new))
    is_heading = rewrite.old[-1].isalnum() and len(keys(old)) < MIN_TITLE and not old.islower()
    symbols = [
        [each for each in text if not (each.isalnum() or each in " \n\r,.;'-?")] for text in (old, new)
    ]
    capitals = [
        word for word in old.split()[1:] if word[0].isupper() and word.lower() in set(new.split()) - _SMALL
    ]
    return symbols[0] == symbols[1] and not capitals and not (is_heading and rewrite.new[-1] == ".")


CORRECT: tuple[Rule, ...] = (rules.keeps_locked, keeps_marks, mends_only)
