"""Intent detection, by rules: the few plain messages whose meaning is beyond doubt.

A miss costs one tap, since the text is then offered to the commands. A false match ignores someone's text, so
each pattern covers the whole message, or ends at a colon or a line break.
"""

import re
from collections.abc import Sequence

from bot.contract.reply import Mark
from bot.contract.request import Request
from bot.core.chat.names import (
    ALIASES,
    FORMALISE,
    HELP,
    PUNCTUATE,
    SHORTEN,
    SIMPLIFY,
    START,
    Shortcut,
    resolve,
)
from bot.core.chat.syntax import parse
from bot.core.registry import Registry

MAX_SMALL_TALK = 80
MAX_POEM_REQUEST = 300

_HELLO = r"(?:hi+|hiya|hello+|hey+|howdy|yo|hola|greetings|good (?:morning|afternoon|evening|day))"
_PLEASE = r"(?:please|pls|plz)"
_POLITE = rf"(?:(?:{_HELLO}|ok|okay|{_PLEASE}|(?:can|could|would|will) (?:you|u)|help me)\b[\s,!.]+)*"
_BOT = r"(?:you|u|(?:this|the) bot|this|it|frostline)"
_ABOUT = {
    START: [
        "",
        r"start|test(?:ing)?|whats up|how are (?:you|u)(?: doing)?|(?:is )?any(?:one|body) there",
        r"are (?:you|u) (?:there|(?:an? )?(?:bot|ai|robot|human|real|chatgpt))",
        rf"(?:(?:who|what) (?:are|r|is)|whats) {_BOT}(?: for| about)?",
        rf"what (?:else )?(?:can|do|does) {_BOT} (?:do|help(?: me)? with)(?: for me)?",
        rf"(?:tell|show) me what {_BOT} can do|what can i (?:do|ask)(?: here|(?: with)? {_BOT})?",
        rf"how (?:do|does) {_BOT} work|how (?:do i|can i|to) (?:use {_BOT}|start|begin)",
        rf"(?:can (?:you|u)|{_PLEASE}|i need) help(?: me)?|help me(?: {_PLEASE})?",
    ],
    HELP: [rf"help(?: {_PLEASE})?|menu|(?:(?:what are|list|show(?: me)?) )?(?:the |your )?commands"],
    "privacy": [
        r"privacy(?: policy)?|is (?:this|it|my (?:text|data)) (?:private|safe|stored|saved)",
        rf"(?:do|does) {_BOT} (?:store|keep|save|share|sell) my \w+",
        r"what do you (?:store|keep)(?: about me)?|who (?:can )?(?:sees?|reads?) my \w+",
    ],
}
_QUESTIONS = {
    name: re.compile(rf"(?:{_HELLO}(?: (?:there|bot|frostline|all|everyone))? ?)?(?:{'|'.join(ways)})")
    for name, ways in _ABOUT.items()
}
_THANKS = re.compile(
    r"(?:(?:ok|okay|great|perfect) )?(?:thanks?|thank you|thx|ty|cheers)(?: a lot| so much)?"
)
_TO_THE_BOT = re.compile(
    rf"(?:{_HELLO} )?(?:can|could|do|does|are|is|what|who|how|why)\b.*\b(?:you|u|your|bot|this)\b.*"
)

_FORM = r"(?P<form>poem|haiku|limerick|sonnet|couplet|quatrain)"
_POEM = re.compile(
    rf"{_POLITE}(?P<asks>(?:write|make|compose|create|give|do)(?: me| us)? |i(?: need| want|['’]?d like) )?"
    rf"(?:an? |another )?"
    rf"(?P<request>(?P<kind>(?:(?!(?:an?|the|this|that|my|your|his|her) )[\w'’-]+ ){{0,3}}?){_FORM}"
    rf"(?:(?::| (?P<link>about|on|for|to|that|from)) (?P<topic>.+?))?)(?:,? {_PLEASE})?(?P<stop>[.!?]*)",
    re.IGNORECASE,
)
_POEM_LAST = re.compile(rf"(?P<topic>.+?)[,.] (?:an? )?{_FORM} {_PLEASE}[.!?]*", re.IGNORECASE)
_OBJECT = (
    r"(?: (?:this|it|that|the|my)(?: following)?"
    r"(?: (?:text|sentence|paragraph|message|e-?mail|essay|article|grammar|spelling))?)?"
)
_ORDER = re.compile(
    rf"{_POLITE}(?:make{_OBJECT} (?P<how>shorter|simpler|(?:more )?formal)"
    rf"|(?P<stops>add punctuation)(?: to)?{_OBJECT}|(?P<name>[a-z]+)(?P<object>{_OBJECT}))"
    rf"(?: for me)?(?:,? {_PLEASE})? ?(?:[?.!]? ?(?:\n|\Z)|:)\s*",
    re.IGNORECASE,
)
_HOW = {"shorter": SHORTEN, "simpler": SIMPLIFY, "formal": FORMALISE}


def understand(text: str, marks: Sequence[Mark], registry: Registry) -> Request | None:
    """The request that a plain message makes in words, if it makes one."""
    return _question(text, registry) or _poem(text, registry) or _order(text, marks, registry)


def is_thanks(text: str) -> bool:
    return bool(_THANKS.fullmatch(_bare(text)))


def may_ask_the_bot(text: str) -> bool:
    """Whether it could be a question for the bot, as well as a text to work on."""
    return bool(_TO_THE_BOT.fullmatch(_bare(text)))


def _bare(text: str) -> str:
    """A short message's words in lower case, without stops or emoji."""
    words = re.findall(r"\w+", re.sub("['’]", "", text.lower())) if len(text) <= MAX_SMALL_TALK else []
    return " ".join(words)


def _question(text: str, registry: Registry) -> Request | None:
    words = _bare(text) or {"?": "help", "👋": "hi"}.get(text.strip(), "")
    for name, pattern in _QUESTIONS.items():
        if words and pattern.fullmatch(words) and name in registry:
            return Request(command=name)
    return None


def _poem(text: str, registry: Registry) -> Request | None:
    if len(text) > MAX_POEM_REQUEST:
        return None
    text = " ".join(text.split())
    if found := _POEM_LAST.fullmatch(text):
        topic = found["topic"]
    # With no verb, a full stop marks a statement: "A poem about loss is hard to write."
    elif (found := _POEM.fullmatch(text)) and (found["asks"] or (found["topic"] and found["stop"] != ".")):
        is_subject = not found["kind"] and (found["link"] or "about").lower() in ("about", "on")
        topic = (found["topic"] or "") if is_subject else found["request"]
    else:
        return None
    form = found["form"].lower()
    preset = Shortcut("poem", {} if form == "poem" else {"form": form})
    return preset.apply(Request(command="", text=topic)) if preset.spec(registry) else None


def _order(text: str, marks: Sequence[Mark], registry: Registry) -> Request | None:
    """As in "rephrase this: …"."""
    if not (found := _ORDER.match(text)):
        return None
    rest, name = text[found.end() :], (found["name"] or "").lower()
    if found["how"]:
        preset: Shortcut | None = _HOW[found["how"].lower().removeprefix("more ")]
    elif found["stops"]:
        preset = PUNCTUATE
    else:  # One word over a text may be its title, as in "Poem" or "Grammar".
        is_title = rest and not found["object"] and ":" not in found[0] and found.start("name") == 0
        preset = None if is_title else resolve(name, registry, rest)
    spec = preset.spec(registry) if preset else None
    is_known = spec and (name in ALIASES or spec.plugin in registry.built_in)
    if not (preset and spec and is_known and spec.category == "writing"):
        return None
    moved = [
        mark.model_copy(update={"start": mark.start - found.end(), "end": mark.end - found.end()})
        for mark in marks
    ]
    return preset.apply(parse(spec, rest, moved))
