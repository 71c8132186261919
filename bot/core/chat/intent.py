"""Intent detection, by rules: the few plain messages whose meaning is beyond doubt.

A miss costs one tap, since the text is then offered to the commands. A false match ignores someone's text, so
each pattern covers the whole message, or ends at a colon or a line break.
"""

import re
from collections.abc import Sequence

from bot.contract.reply import Mark
from bot.contract.request import Request
from bot.core.chat.names import ALIASES, FORMALISE, PUNCTUATE, SHORTEN, SIMPLIFY, Preset, resolve
from bot.core.chat.syntax import parse
from bot.core.registry import Registry

START, HELP, CANCEL = "start", "help", "cancel"
MAX_SMALL_TALK = 80
MAX_POEM_REQUEST = 300

_HELLO = r"(?:hi+|hiya|hello+|hey+|howdy|yo|hola|greetings|good (?:morning|afternoon|evening|day))"
_POLITE = rf"(?:(?:{_HELLO}|ok|okay|please|pls|plz|(?:can|could|would|will) (?:you|u)|help me)\b[\s,!.]+)*"
_BOT = r"(?:you|u|(?:this|the) bot|this|it|frostline)"
_ABOUT = {
    START: rf"""(?:{_HELLO}(?:\ (?:there|bot|frostline|all|everyone))?\ ?)?(?:
        | start | test(?:ing)? | how\ are\ (?:you|u)(?:\ doing)? | whats\ up | (?:is\ )?any(?:one|body)\ there
        | are\ (?:you|u)\ (?:there|(?:an?\ )?(?:bot|ai|robot|human|real|chatgpt))
        | (?:who|what)\ (?:are|r|is)\ {_BOT}(?:\ for|\ about)? | whats\ {_BOT}(?:\ for|\ about)?
        | what\ (?:else\ )?(?:can|do|does)\ {_BOT}\ (?:do|help(?:\ me)?\ with)(?:\ for\ me)?
        | (?:tell|show)\ me\ what\ {_BOT}\ can\ do
        | what\ can\ i\ (?:do|ask)(?:\ here|\ {_BOT}|\ with\ {_BOT})?
        | how\ (?:do|does)\ {_BOT}\ work | how\ (?:do\ i|can\ i|to)\ (?:use\ {_BOT}|start|begin)
        | (?:can\ (?:you|u)\ |please\ |i\ need\ )help(?:\ me)? | help\ me(?:\ please)?
    )""",
    HELP: r"help(?:\ please)? | menu | (?:(?:what\ are|list|show(?:\ me)?)\ )?(?:the\ |your\ )?commands",
    "privacy": rf"""privacy(?:\ policy)? | is\ (?:this|it|my\ (?:text|data))\ (?:private|safe|stored|saved)
        | (?:do|does)\ {_BOT}\ (?:store|keep|save|share|sell)\ my\ \w+
        | what\ do\ you\ (?:store|keep)(?:\ about\ me)?
        | who\ (?:can\ )?(?:sees?|reads?)\ my\ \w+""",
}
_QUESTIONS = {name: re.compile(pattern, re.VERBOSE) for name, pattern in _ABOUT.items()}
_THANKS = re.compile(
    r"(?:ok |okay |great |perfect )?(?:thanks?|thank you|thx|ty|cheers)(?: a lot| so much| bot)?"
)

_FORM = r"(?P<form>poem|haiku|limerick|sonnet|couplet|quatrain)"
_POEM = re.compile(
    rf"""{_POLITE}(?P<asks>(?:write|make|compose|create|give|do)(?:\ me|\ us)?[ ]
    |i(?:\ need|\ want|['’]?d\ like)\ )?
    (?:an?\ |another\ )?(?P<request>(?P<kind>(?:[\w'’-]+\ ){{0,3}}?){_FORM}
    (?:\ (?P<link>about|on|for|to)\ (?P<topic>.+?))?)(?:,?\ (?:please|pls|plz))?[\s.!?]*""",
    re.VERBOSE | re.IGNORECASE,
)
_OBJECT = (
    r"(?:\ (?:this|it|that|the|my)(?:\ following)?"
    r"(?:\ (?:text|sentence|paragraph|message|e-?mail|essay|article))?)?"
)
_ORDER = re.compile(
    rf"""{_POLITE}(?:make{_OBJECT}\ (?P<how>shorter|simpler|(?:more\ )?formal)
    |(?P<stops>add\ punctuation)(?:\ to)?{_OBJECT}
    |(?P<name>[a-z]+)(?P<object>{_OBJECT})(?:\ (?:grammar|spelling))?)
    (?:\ for\ me)?(?:,?\ (?:please|pls|plz))?\ *(?:[?.!]?\ *(?:\n|\Z)|:)\s*""",
    re.VERBOSE | re.IGNORECASE,
)
_HOW = {"shorter": SHORTEN, "simpler": SIMPLIFY, "formal": FORMALISE}


def understand(text: str, marks: Sequence[Mark], registry: Registry) -> Request | None:
    """The request that a plain message makes in words, if it makes one."""
    return _question(text, registry) or _poem(text.strip(), registry) or _order(text, marks, registry)


def is_thanks(text: str) -> bool:
    return bool(_THANKS.fullmatch(_bare(text)))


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
    found = _POEM.fullmatch(text) if len(text) <= MAX_POEM_REQUEST else None
    # With no verb, "she wrote a poem about him" would match too.
    if not found or not (found["asks"] or (found["topic"] and not found["kind"])):
        return None
    form = found["form"].lower()
    preset = Preset("poem", {} if form == "poem" else {"form": form})
    is_subject = not found["kind"] and (found["link"] or "about").lower() in ("about", "on")
    topic = (found["topic"] or "") if is_subject else found["request"]
    return preset.apply(Request(command="", text=topic)) if preset.spec(registry) else None


def _order(text: str, marks: Sequence[Mark], registry: Registry) -> Request | None:
    """As in "rephrase this: …"."""
    if not (found := _ORDER.match(text)):
        return None
    rest, name = text[found.end() :], (found["name"] or "").lower()
    if found["how"]:
        preset: Preset | None = _HOW[found["how"].lower().removeprefix("more ")]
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
