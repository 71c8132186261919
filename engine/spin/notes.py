"""What a reply says about the parts of a text that stayed as they were."""

from collections.abc import Sequence

from engine.spin.analysis import Analysis
from engine.spin.results import DEFAULT_RATES, Draft, Order

NOT_ENGLISH = "This does not look like English, and I cannot do that in its language, so it is unchanged."
NOTHING_SAFE = "I found nothing that I could safely change. Names, numbers, quotations and code always stay."
NO_MISTAKES = "I found no mistakes."
ONLY_SPELLING = "I can check only spelling, spacing and capitals here, and not grammar."
SMALL_STYLE = "Nothing changed. Try a style with more text."
LOW_RATE = "Nothing changed this time. Try a higher rate."
NOT_DONE = "I could not do that without changing something else, so the text is as it was."
_WANTED = {"standard": "rewrite", "simple": "way to make {} simpler", "shorter": "way to shorten {}"}


def note(analysis: Analysis, drafts: Sequence[Draft], order: Order) -> str:
    if analysis.foreign:
        return NOT_ENGLISH
    if not order.rate:
        return ""
    failed = sum(bool(draft.problems) for draft in drafts)
    stayed = sum(not draft.versions[0] for draft in drafts)
    part = "it" if failed == len(drafts) else "a part of it" if failed == 1 else f"{failed:,} parts of it"
    if order.to:
        return f"I could not translate {part}." if failed or not drafts else ""
    if order.instruction:
        return NOT_DONE if stayed == len(drafts) else ""
    if order.mode == "correct":
        return _corrected(analysis, drafts, order, part if failed else "")
    if order.mode in ("formal", "casual") and failed:
        that = "it" if part == "it" else "that"
        return f"I found no safe way to make {part} more {order.mode}, so I only corrected {that}."
    return _reworded(order, stayed, len(drafts))


def _corrected(analysis: Analysis, drafts: Sequence[Draft], order: Order, unread: str) -> str:
    """Only a text that was read whole is said to have no mistakes."""
    if not drafts:
        return "I found no words to check. Links and code always stay."
    if order.method != "rewrite":
        return ONLY_SPELLING
    if unread:
        return f"I could not check the grammar of {unread}{'' if order.language else ', only the spelling'}."
    if analysis.skipped:
        return "I left out what does not look like English."
    return "" if any(draft.versions[0] for draft in drafts) else NO_MISTAKES


def _reworded(order: Order, stayed: int, total: int) -> str:
    is_light = order.rate < DEFAULT_RATES[order.method] and order.mode == "standard"
    if stayed == total:
        if order.mode not in _WANTED and total:
            return f"It reads as {order.mode} already."
        return LOW_RATE if is_light else SMALL_STYLE if order.method == "trigram" else NOTHING_SAFE
    if not stayed or order.method != "rewrite" or order.mode not in _WANTED:
        return ""
    count = f"{stayed:,} of {total:,} sentences stayed as {'it was' if stayed == 1 else 'they were'}"
    reason = _WANTED[order.mode].format("it" if stayed == 1 else "them")
    return f"{count}." if is_light else f"{count}: I found no safe {reason}."
