"""The next word, the rest of a half-typed one, a phrase, the end of the sentence, or a reply.

prediction   the result's types, and the `Method` protocol
neural/      the default method
ngrams       the methods `kneser-ney` and `backoff`
caret        where the word goes, and with what capitals
typos        what the typed letters may stand for
personal     learns a user's own phrases
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import assert_never, get_args

from engine.english.obscenity import is_obscene
from engine.english.spelling import Spelling
from engine.english.words import FUNCTION_WORDS, lookup_form
from engine.errors import InputError
from engine.predict.caret import Caret
from engine.predict.personal import Archives
from engine.predict.prediction import (
    MAX_ENDINGS,
    MAX_PERSONAL,
    MAX_TOP,
    Method,
    Prediction,
    Query,
    Ranked,
    Suggestion,
)
from engine.predict.typos import Typed
from engine.resources import Resources
from engine.settings import PredictMethod
from engine.styles import Style

PERSONAL_SHARE = 0.26
"""The probability set aside for each personal word. Over a quarter assures a place in the top three."""
ENDING_STARTS = 5
"""How many of the likeliest words may begin an ending."""
MIN_WHOLE_SHARE = 0.01
"""A last word is taken as whole if it has this share of the probability of all that it may stand for."""


def predict(
    resources: Resources,
    text: str,
    *,
    style: Style | str | None = None,
    top: int = 3,
    partial: bool = False,
    phrase: bool = False,
    endings: bool = False,
    method: PredictMethod | None = None,
    session: str | None = None,
    personal: Sequence[str] = (),
) -> Prediction:
    """Suggest up to `top` words to follow `text`.

    Args:
        partial: Complete or correct the word that `text` ends in.
        phrase: Also suggest two or more words, if they are likely enough.
        endings: Also suggest up to three ways to finish the sentence. With `partial`, each begins with the
            last word: as it was typed if it looks whole, and otherwise completed.
        session: Names whoever is typing. The model's reading of their text is kept for their next call.
        personal: Up to three words or phrases to put among the first three, as `learn` finds them.
    """
    if not 1 <= top <= MAX_TOP:
        raise InputError(f"`top` must be from 1 to {MAX_TOP}.")
    caret = Caret.at_end(text, partial)
    chosen, note = _open(resources, caret, style, method, session)
    ranked = chosen.words(max(top, ENDING_STARTS) if endings else top)
    goes_on = endings and caret.typed and not _is_half_typed(resources, caret, method, lambda: ranked[:3])
    ranked = [pair for pair in ranked if pair[0] != caret.typed] or ranked

    is_decent = _obscenity_filter(resources)
    own = [caret.fit(words) for words in personal[:MAX_PERSONAL] if words.strip() and is_decent(words)]
    whole = {words.partition(" ")[0]: words for words in own}
    if whole:
        ranked = _promote(ranked, list(whole))
    next_words = ""
    if phrase and ranked:
        next_words = next((words for words in own if " " in words), "") or chosen.phrase(*ranked[0])
    finished = []
    if goes_on:
        rest = [words.partition(" ")[2] for words in own if words.startswith(f"{caret.typed} ")]
        after = predict(
            resources, text, style=style, endings=True, method=method, session=session, personal=rest
        )
        finished = [f"{caret.typed} {ending}" for ending in after.endings]
    elif endings:
        starts = [(whole.get(word, word), probability) for word, probability in ranked[:ENDING_STARTS]]
        finished = _with_own(chosen.endings(starts), own)
    return Prediction(
        words=[Suggestion(*pair) for pair in ranked[:top]],
        before=caret.before,
        note=note,
        phrase=caret.with_apostrophes(next_words),
        endings=[caret.with_apostrophes(ending) for ending in finished],
    )


def is_half_typed(
    resources: Resources,
    text: str,
    *,
    style: Style | str | None = None,
    method: PredictMethod | None = None,
    session: str | None = None,
) -> bool:
    """Whether the last word of `text` looks unfinished or mistyped, so that `partial` would suit it."""
    caret = Caret.at_end(text, partial=True)
    return bool(caret.typed) and _is_half_typed(
        resources, caret, method, lambda: _open(resources, caret, style, method, session)[0].words(3)
    )


def _is_half_typed(
    resources: Resources, caret: Caret, method: PredictMethod | None, best_three: Callable[[], Ranked]
) -> bool:
    spelling, typed = resources.get(Spelling), caret.prefix
    if _method_name(resources, method) != "neural" and typed in spelling.common:
        return spelling.is_misspelt(caret.typed)  # Counts know too few words to doubt a common one.
    ranked = best_three()
    words = {lookup_form(word): probability for word, probability in ranked}
    if words.get(typed, 0) >= MIN_WHOLE_SHARE * sum(words.values()):
        return False
    if not caret.may_be_name:
        return True
    # An unknown name is neither a typo for a known one, nor the start of one that the model makes up.
    best = ranked[0][0]
    known = lookup_form(best) in spelling.common or caret.has_name(best)
    return known and next(iter(words)).replace("'", "").startswith(typed)


def replies(resources: Resources, message: str, *, style: Style | str | None = None) -> list[str]:
    """Up to three short replies to someone's message. It needs `models.language`."""
    from engine.predict.neural.replies import write_replies
    from engine.styles.cache import open_style

    return write_replies(resources, message, open_style(resources, style), _obscenity_filter(resources))


def forget_session(resources: Resources, session: str) -> None:
    """Drop all that memory holds of what `session` typed, and of their private styles."""
    from engine.predict.neural.kv_cache import KvCache

    if kv_cache := resources.peek(KvCache):
        kv_cache.forget(session)
    if archives := resources.peek(Archives):
        archives.forget(session)


def _method_name(resources: Resources, method: PredictMethod | None) -> PredictMethod:
    method = method or resources.settings.predict.method
    if method not in get_args(PredictMethod):
        raise InputError(f"There is no method `{method}`. Use one of: {', '.join(get_args(PredictMethod))}.")
    return "kneser-ney" if method == "neural" and not resources.settings.models.language else method


def _open(
    resources: Resources,
    caret: Caret,
    style: Style | str | None,
    method: PredictMethod | None,
    session: str | None,
) -> tuple[Method, str]:
    """The method at the caret, and the style's note."""
    from engine.styles.cache import open_style

    opened, spelling = open_style(resources, style), resources.get(Spelling)
    is_decent = _obscenity_filter(resources)
    english = spelling.is_english(opened)

    @cache
    def allowed(word: str) -> bool:
        misspelt = english and spelling.is_misspelt(word) and not caret.has_name(word)
        return not misspelt and is_decent(word)

    query = Query(caret, Typed(caret.prefix, spelling.correction(caret.prefix) if english else ""), allowed)
    match name := _method_name(resources, method):
        case "neural":
            from engine.predict.neural.method import Neural

            return Neural(resources, opened, english, query, session), opened.note
        case "backoff" | "kneser-ney":
            from engine.predict.ngrams import Ngrams

            return Ngrams(opened.model, name, query), opened.note
        case _:
            assert_never(name)


def _obscenity_filter(resources: Resources) -> Callable[[str], bool]:
    return lambda words: resources.settings.predict.allow_obscenity or not is_obscene(words)


def _with_own(endings: list[str], own: list[str]) -> list[str]:
    """A learnt phrase that the method could not finish ends the sentence itself, if its last word can."""
    missing = [
        f"{words}."
        for words in own
        if words.split()[-1].lower() not in FUNCTION_WORDS and not any(words in ending for ending in endings)
    ]
    return (missing + endings)[:MAX_ENDINGS]


def _promote(ranked: Ranked, personal: list[str]) -> Ranked:
    rest = 1 - PERSONAL_SHARE * len(personal)
    mixed = {word.lower(): (word, rest * probability) for word, probability in ranked}
    for word in personal:
        _, probability = mixed.get(word.lower(), (word, 0.0))
        mixed[word.lower()] = (word, probability + PERSONAL_SHARE)
    return sorted(mixed.values(), key=lambda pair: -pair[1])
