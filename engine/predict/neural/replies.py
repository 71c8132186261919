"""Replies to a message: the likeliest sentences that differ, as in Smart Reply (Kannan et al., 2016)."""

from collections.abc import Callable

from engine.english import text
from engine.models.language import LanguageModel, State
from engine.predict.caret import Caret
from engine.predict.neural.endings import Finisher
from engine.predict.neural.kv_cache import KvCache, Primer
from engine.predict.prediction import Query
from engine.predict.typos import Typed
from engine.resources import Resources
from engine.styles.stored import OpenStyle

MAX_CHARACTERS = 400
"""The model reads so much of the message's end."""
MAX_OVERLAP = 0.5
"""The share of a reply's words that another may have too."""

SAMPLES, SAMPLE_WORDS = 14, 12
"""The model reads so many lines of a trained style, of about that length."""
MAX_SAMPLE_TOKENS = 260

_EXAMPLES = {
    "Are you free for lunch on Friday?": "Yes, I'd love to!",
    "Can you send me the report by five?": "Sorry, I need a bit more time.",
    "I passed my driving test!": "Well done, I knew you would!",
    "My grandad is in hospital again.": "Oh no, I hope he gets better soon.",
    "Let's go swimming tomorrow": "What time were you thinking?",
    "Where do you want to meet?": "How about the station?",
    "Thanks so much for your help": "You're welcome, any time.",
    "Did you finish the book?": "No, not yet.",
    "when will you be home": "In about an hour.",
    "Running late, be there in 15": "OK, see you soon.",
}
"""Model-written."""
_PROMPT = "Text messages between friends, each with the short, friendly reply that it got.\n\n" + "".join(
    f"Message: {message}\nReply: {reply}\n\n" for message, reply in _EXAMPLES.items()
)
_OWN = "Sam replies in a voice of their own, with these words and this spelling."


def write_replies(
    resources: Resources, message: str, style: OpenStyle, allowed: Callable[[str], bool]
) -> list[str]:
    """A trained style lends them its voice. A built-in one is for prose, and has none to lend."""
    model, finisher = resources.get(LanguageModel), resources.get(Finisher)
    message = " ".join(message[-MAX_CHARACTERS:].split())
    question = model.encode(f"Message: {message}\n{'Sam' if style.trained else 'Reply'}:")
    (state,) = model.extend([(_primed(resources, style), question)])
    query = Query(Caret(f"{message}\n", ""), Typed(""), allowed)
    return finisher.finish(query, finisher.openings(state), _say_the_same)


def _primed(resources: Resources, style: OpenStyle) -> State:
    model, cache = resources.get(LanguageModel), resources.get(KvCache)
    name = f"replies {style.identity}" if style.trained else "replies"
    if not (primer := cache.primer(name)):
        tokens = model.encode_before_word(_PROMPT)
        if style.trained:
            lines = [line for part in style.passages(SAMPLES, SAMPLE_WORDS) for line in part.splitlines()]
            samples = "".join(f"\nSam: {line}" for line in dict.fromkeys(lines) if line.strip())
            tokens += model.encode(_OWN + samples)[:MAX_SAMPLE_TOKENS] + model.encode_before_word("\n\n")
        cache.keep_primer(name, primer := Primer(model.prefill(tokens), "", style.owner))
    return primer.root


def _say_the_same(one: str, other: str) -> bool:
    """Two that open with one word, such as "Yes", give no choice."""
    words = [list(filter(text.is_word, text.keys(each))) for each in (one, other)]
    shorter, longer = sorted(map(set, words), key=len)
    return words[0][:1] == words[1][:1] or len(shorter & longer) > MAX_OVERLAP * len(shorter)
