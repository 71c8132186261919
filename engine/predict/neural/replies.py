"""Replies to a message: the likeliest sentences that differ, as in Smart Reply (Kannan et al., 2016)."""

from collections.abc import Callable

from engine.english import text
from engine.models.writer.loading import quick_writer
from engine.models.writer.types import Example, Prompt
from engine.predict.caret import Caret
from engine.predict.neural.endings import Finisher
from engine.predict.prediction import Query
from engine.predict.typos import Typed
from engine.resources import Resources

MAX_CHARACTERS = 400
"""The model reads so much of the message's end."""
MAX_OVERLAP = 0.5
"""The share of a reply's words that another may have too."""

_LABEL = "Reply"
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
_PROMPT = Prompt(
    "Text messages between friends, each with the short, friendly reply that it got.",
    tuple(Example(message, reply, _LABEL) for message, reply in _EXAMPLES.items()),
    "Message",
    fixed=True,
)


def write_replies(resources: Resources, message: str, allowed: Callable[[str], bool]) -> list[str]:
    message, finisher = message[-MAX_CHARACTERS:], resources.get(Finisher)
    state = resources.get(quick_writer).prefill(_PROMPT, message, _LABEL)
    query = Query(Caret(f"{message}\n", ""), Typed(""), allowed)
    return finisher.finish(query, finisher.openings(state), _say_the_same)


def _say_the_same(one: str, other: str) -> bool:
    shorter, longer = sorted((set(filter(text.is_word, text.keys(each))) for each in (one, other)), key=len)
    return len(shorter & longer) > MAX_OVERLAP * len(shorter)
