"""The answer to text or a file that came with no command: what could be done with it, the likeliest first."""

import re
import textwrap

from bot.contract.reply import Button, Reply
from bot.contract.request import Request
from bot.contract.spec import CommandSpec
from bot.core.chat import names
from bot.core.chat.intent import is_thanks, may_ask_the_bot
from bot.core.chat.names import Shortcut, is_verse, lacks_spaces, lacks_stops
from bot.core.registry import Registry

MAX_TOPIC_WORDS = 3
MAX_OPENING_WORDS = 30
MAX_BUILT_IN = 6
MAX_FROM_PLUGINS = 10
MAX_LABEL = 44

LINK = "I do not open links. Paste the page's text, or save the page and send me the file."
NO_CHAT = (
    "I cannot chat or answer questions. I reword and correct English text, write poems, restore punctuation "
    "and suggest next words; /start has examples."
)

Offer = tuple[str, Shortcut]

_SPACE = ("Put the spaces back", names.SPACE)
_PUNCTUATE = ("Restore the stops and capitals", names.PUNCTUATE)
_REWORD = ("Reword it", names.REWORD)
_CORRECT = ("Fix spelling and grammar", names.CORRECT)
_RESTYLE = [
    ("Make it shorter", names.SHORTEN),
    ("Make it simpler", names.SIMPLIFY),
    ("Make it more formal", names.FORMALISE),
]
_PREDICT = ("Suggest the next word", Shortcut("predict"))
_POEM = ("Write a poem about it", Shortcut("poem"))
_CARD = ("Set it as a picture", Shortcut("card"))
_WORD = [("Find synonyms", Shortcut("synonyms")), ("Find rhymes", Shortcut("rhymes"))]
_TRAIN = ("Learn its style", Shortcut("train"))

_BARE_LINKS = re.compile(r"(?:(?:https?://|www\.)\S+(?:\s+|$))+", re.IGNORECASE)


def offer(request: Request, registry: Registry) -> Reply:
    text, file = request.text.strip(), request.file
    if not file and is_thanks(text):
        return Reply("You are welcome.")
    if not file and _BARE_LINKS.fullmatch(text):
        return Reply(LINK)
    likely = [_REWORD, _CORRECT, _PUNCTUATE, _TRAIN] if file else _for_text(text)
    offers = [one for one in likely if (spec := one[1].spec(registry)) and _takes(spec, request)]
    others = [
        spec for spec in registry.specs() if spec.plugin not in registry.built_in and _takes(spec, request)
    ]
    offers = offers[:MAX_BUILT_IN] + [
        (_label(spec), Shortcut(spec.name)) for spec in others[:MAX_FROM_PLUGINS]
    ]
    if not offers:
        kind = file.name[:100] if file else "that"
        return Reply(f"No command can read {kind}. Send text or a document; /help lists the commands.")
    question = f"What shall I do with this {'file' if file else 'text'}?"
    return Reply(
        f"{NO_CHAT}\n\n{question}" if may_ask_the_bot(text) else question,
        buttons=[
            [Button(label, command=preset.command, options=preset.options, replace=False)]
            for label, preset in offers
        ],
    )


def works_on_text(spec: CommandSpec) -> bool:
    """As opposed to a command whose text is a word, such as a style's name."""
    return spec.category == "writing" and spec.text != "none" and (spec.long_text or not spec.files)


def _for_text(text: str) -> list[Offer]:
    words, is_finished = len(text.split()), text.rstrip("\"'”’)").endswith((".", "!", "?"))
    prose = [_REWORD, _CORRECT, *_RESTYLE]
    if lacks_spaces(text):
        return [_SPACE, *(_WORD if words == 1 else prose)]
    if lacks_stops(text):
        return [_PUNCTUATE, _CORRECT, _REWORD, *([_PREDICT] if words <= MAX_OPENING_WORDS else []), *_RESTYLE]
    if is_verse(text):
        return [_CARD, *prose]
    if words == 1:
        return [_POEM, *_WORD, _PREDICT, _SPACE]
    if is_finished or words > MAX_OPENING_WORDS:
        return [*prose, _POEM if words <= MAX_OPENING_WORDS else _PUNCTUATE]
    if words <= MAX_TOPIC_WORDS:
        return [_POEM, _PREDICT, _REWORD, _CORRECT, _SPACE]
    return [_PREDICT, _REWORD, _CORRECT, _PUNCTUATE, _POEM]


def _takes(spec: CommandSpec, request: Request) -> bool:
    if request.file:
        return request.file.suffix in spec.endings and bool(spec.files or works_on_text(spec))
    return bool(request.text.strip()) and works_on_text(spec)


def _label(spec: CommandSpec) -> str:
    return textwrap.shorten(f"/{spec.name}: {spec.summary.rstrip('.')}", MAX_LABEL, placeholder="…")
