"""The answer to text or a file that came with no request: what could be done with it, the likeliest first."""

import re
import textwrap
from collections.abc import Sequence

from bot.contract.reply import Button, Reply
from bot.contract.request import Request
from bot.contract.spec import CommandSpec
from bot.core.chat import names
from bot.core.chat.answer import NO_COMMAND
from bot.core.chat.display import MAX_BESIDE_MORE
from bot.core.chat.names import TASKS, Task, is_verse, lacks_spaces, lacks_stops, spec_of
from bot.core.chat.syntax import parse
from bot.core.registry import Registry
from engine import Abilities

MAX_TOPIC_WORDS = 3
MAX_OPENING_WORDS = 30
BEFORE_PLUGINS = 4
MAX_FROM_PLUGINS = 10
MAX_LABEL = 44

LINK = "I do not open links. Paste the page's text, or save the page and send me the file."
NO_CHAT = "I cannot do that, or answer questions. I work on texts and write poems; /help has the list."

AMEND, POEM = "Change the last answer", "Write a poem about it"
LABELS = {
    "correct": "Fix spelling and grammar",
    "standard": "Reword it",
    "formal": "Make it more formal",
    "shorter": "Make it shorter",
    "simple": "Make it simpler",
    "casual": "Make it more casual",
    "translate": "Translate it",
    "segment": "Restore the stops and capitals",
    "reply": "Suggest a reply",
}
"""By the classifier's label."""

Offer = tuple[str, Task]
Guess = tuple[str, Request]
"""A label, and a whole request that the message may have made."""

_PROSE = [(label, TASKS[names.BY_MODE[mode]]) for mode, label in LABELS.items() if mode in names.BY_MODE]
_SPACE = ("Put the spaces back", names.SPACE)
_PUNCTUATE = (LABELS["segment"], TASKS["punctuate"])
_REPLY = (LABELS["reply"], names.REPLY)
_TRANSLATE = ("Translate into English", Task("translate"))
_PREDICT = ("Suggest the next word", Task("predict"))
_POEM = (POEM, Task("poem"))
_CARD = ("Set it as a picture", Task("card"))
_WORD = [("Find synonyms", Task("synonyms")), ("Find rhymes", Task("rhymes"))]
_TRAIN = ("Learn its style", Task("train"))

_BARE_LINKS = re.compile(r"(?:(?:https?://|www\.)\S+(?:\s+|$))+", re.IGNORECASE)


def offer(
    message: Request,
    registry: Registry,
    abilities: Abilities,
    guesses: Sequence[Guess] = (),
    forwarded: bool = False,
    can_reply: bool = True,
) -> Reply:
    text, file = message.text.strip(), message.file
    if not file and is_links(text):
        return Reply(LINK)
    likely = [*_PROSE[:2], _PUNCTUATE, _TRAIN, _TRANSLATE] if file else _for_text(text)
    if can_reply and not file:
        likely.insert(0 if forwarded else 2 if text.endswith("?") else len(likely), _REPLY)
    offers = [one for one in likely if _takes(spec_of(one[1], registry, abilities), message)]
    offers[BEFORE_PLUGINS:BEFORE_PLUGINS] = [
        (label_of(spec), Task(spec.name))
        for spec in registry.specs()
        if spec.plugin not in registry.built_in
        and _takes(spec_of(Task(spec.name), registry, abilities), message)
    ][:MAX_FROM_PLUGINS]
    buttons = {
        label: Button(label, command=to.command, text=to.text, options=to.options) for label, to in guesses
    }
    for label, task in offers:
        buttons.setdefault(label, Button(label, command=task.command, options=task.options))
    if not buttons:
        kind = file.name[:100] if file else "that"
        return Reply(f"No command can read {kind}. Send text or a document; /help lists the commands.")
    rows = [[button] for button in buttons.values()]
    if not (file or forwarded) and "paste" in registry:
        rows.append([Button("Stop asking…", command="paste", text="")])
    for number, (button,) in enumerate(rows):
        button.replace, button.more = False, number >= MAX_BESIDE_MORE < len(rows) - 1
    return Reply(f"What shall I do with this {'file' if file else 'text'}?", buttons=rows)


def pressed(request: Request, button: Button, registry: Registry) -> Request:
    """The request that any button stands for. An offer's takes the text or file that was offered."""
    if request.command != NO_COMMAND or button.command is None or button.text is not None:
        return request.then(button)
    asked = parse(registry[button.command].spec, request.text, request.marks, request.file)
    return names.apply(Task(button.command, button.options), asked)


def is_links(text: str) -> bool:
    return bool(_BARE_LINKS.fullmatch(text.strip()))


def _for_text(text: str) -> list[Offer]:
    words, is_finished = len(text.split()), text.rstrip("\"'”’)").endswith((".", "!", "?"))
    if sum(char.isalpha() and not char.isascii() for char in text[:200]) > 1:
        return [_TRANSLATE, *_PROSE]
    if lacks_spaces(text):
        return [_SPACE, *(_WORD if words == 1 else _PROSE)]
    if lacks_stops(text):
        first, last = [_PUNCTUATE], [_PREDICT]
    elif is_verse(text):
        first, last = [_CARD], []
    elif words == 1:
        return [_POEM, *_WORD, _PREDICT, _SPACE, _TRANSLATE]
    elif is_finished or words > MAX_OPENING_WORDS:
        first, last = [], [_POEM if words <= MAX_OPENING_WORDS else _PUNCTUATE]
    elif words <= MAX_TOPIC_WORDS:
        first, last = [_POEM, _PREDICT], [_SPACE]
    else:
        first, last = [_PROSE[0], _PREDICT], [_PUNCTUATE, _POEM]
    return [*first, *(one for one in _PROSE if one not in first), _TRANSLATE, *last]


def _takes(spec: CommandSpec | None, request: Request) -> bool:
    if spec and request.file:
        return request.file.suffix in spec.endings and bool(spec.files or spec.works_on_text)
    return bool(spec and request.text.strip() and spec.works_on_text)


def label_of(spec: CommandSpec) -> str:
    return textwrap.shorten(f"/{spec.name}: {spec.summary.rstrip('.')}", MAX_LABEL, placeholder="…")
