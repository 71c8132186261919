"""What a plain message wants, given the classifier's odds and whether there is an answer to change.

A miss costs one tap, since the text is then offered to the commands. A false match takes someone's text for
an order, so doubt always falls on the side of `TEXT`.
"""

from engine import Intent

TEXT, AMEND, CHANGE, AGAIN, UNDO, OTHER = "text", "amend", "change", "again", "undo", "other"
MODES = ("standard", "correct", "formal", "casual", "shorter", "simple")
SMALL_TALK = ("hello", "privacy", "thanks")
AMENDING = (*MODES, CHANGE, "detail", "translate", AGAIN, UNDO)
"""With no text of their own, these speak of the last answer."""

SURE = 0.6
MAX_TEXT = 0.2
"""The most probability that the message may have of being just a text."""
SURE_SPAN = 0.4
SAME_WORDS, SAME_MEANING, CLOSE_MEANING = 0.92, 0.6, 0.4
"""How like a command's phrase a request must be: to run it whatever the label, to run it if it asks for no
built-in task, and to get a button."""


def wanted(intent: Intent, amendable: bool) -> str:
    """One of the classifier's labels, `AMEND`, or a slash and the command whose phrase it matches."""
    odds, label = intent.odds, intent.label
    name, likeness = nearest(intent)
    if likeness >= (SAME_MEANING if label == OTHER and odds[TEXT] <= MAX_TEXT else SAME_WORDS):
        return name
    if odds[TEXT] > MAX_TEXT:
        return TEXT
    if amendable and not intent.has_text and amending(intent) >= SURE:
        return AMEND
    if intent.has_text and intent.span_probability < SURE_SPAN:
        return TEXT
    if odds[label] >= SURE:
        return TEXT if label == "detail" else label
    # Whichever rewriting it is, the writer can be given the user's own words.
    return CHANGE if sum(odds[each] for each in (*MODES, CHANGE)) >= SURE else TEXT


def nearest(intent: Intent) -> tuple[str, float]:
    """The command, with its slash, that has the phrase most like the request, and how like."""
    name, likeness = max(intent.likeness.items(), key=lambda pair: pair[1], default=("", 0.0))
    return f"/{name}", likeness


def amending(intent: Intent) -> float:
    return sum(intent.odds[label] for label in AMENDING)
