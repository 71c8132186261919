"""The writer reads a request: its occasion, the people in it, and who speaks to whom."""

from dataclasses import replace

from engine.english.words import word_set
from engine.models.writer.types import Example, Prompt, Request, Writer
from engine.poem.bank import Bank
from engine.poem.brief import CONDOLENCE, MEMORIAL, TOPIC, Brief, cleaned
from engine.poem.source import spellings, words
from engine.poem.word_classes import ACQUAINTANCES, DEATH, DETERMINERS, FUNCTION, RELATIVES

OCCASIONS = {
    TOPIC: "a thing, place or idea, for nobody in particular",
    "funny": "a joke, or a small mishap",
    "pet": "a living animal",
    "congratulations": "any success",
    "get-well": "a person is ill or hurt",
    "farewell": "someone leaves or retires",
    CONDOLENCE: "to someone whose relative, friend or pet has died",
    MEMORIAL: "my own relative, friend or pet has died",
    **dict.fromkeys(("birthday", "thanks", "apology", "love", "anniversary", "wedding", "baby"), ""),
    "encouragement": "good luck, or cheering up",
    "holiday": "Christmas, Mother's Day and the like",
    "child": "for a young child",
    "friend": "for a person, on no occasion",
}
MAX_PLAIN_WORDS = 3
"""A topic of so few words needs no reading."""
MAX_GIST_TOKENS = 48
_LOSS = DEATH | word_set("passed passing lost loss late memory memorial rip condolence condolences sympathy")
"""The writer can take any past tense for a death, so one of these or the plain reading must bear it out."""

_EXAMPLES = {
    "my brother Tom turns 40": "birthday poem for my brother Tom, who turns 40 | Tom | birthday",
    "the harbour in Genoa at night": "the harbour in Genoa at night | - | topic",
    "sorry i broke ur vase": "apology to you: I broke your vase | - | apology",
    "for kate, her mum passed last week": "condolences for Kate, whose mum died | Kate | condolence",
    "Ola is off to Perth for good": "goodbye to Ola, who is moving to Perth | Ola | farewell",
    "Dev's car finally died lol": "funny poem for Dev, whose car broke down for good | Dev | funny",
    "my grandad Arthur died in May, he kept bees": (
        "in memory of my grandad Arthur, who kept bees | Arthur | memorial"
    ),
    "pls tell Mrs Hale we loved her lessons": "thank you to Mrs Hale for her lessons | Mrs Hale | thanks",
    "my cat mochi sleeps on my keyboard": "my cat Mochi, who sleeps on my keyboard | Mochi | pet",
    "Ann and Luis finished their first marathon": (
        "congratulations to Ann and Luis on their first marathon | Ann, Luis | congratulations"
    ),
    "our rabbit clover had to be put down": "in memory of our rabbit Clover | Clover | memorial",
    "my uncle died and i need something for the service": "in memory of my uncle | - | memorial",
    "the dying of the light in autumn": "the dying of the light in autumn | - | topic",
    "my sons first day at his new job": "good luck to my son on his first day at work | - | encouragement",
    "one for Ivo, he loves maps": "poem for Ivo, who loves maps | Ivo | friend",
    "Bea got her degree!!": "congratulations to Bea on her degree | Bea | congratulations",
    "for Al, who killed another houseplant": "funny poem for Al, who killed another houseplant | Al | funny",
    "for my sister Jo's 50th; she's my aunt; mention her boat": (
        "birthday poem for my aunt Jo, who turns 50 and has a boat | Jo | birthday"
    ),
}
PROMPT = Prompt(
    "The user asks for a poem. Reply with the request in plain words, with nothing added, then the names of "
    "the people and pets in it, and then its occasion. The occasions are: "
    + "; ".join(f"{name} ({meaning})" if meaning else name for name, meaning in OCCASIONS.items()),
    tuple(Example(*each) for each in _EXAMPLES.items()),
    "Request",
    fixed=True,
)


def understood(brief: Brief, bank: Bank, writer: Writer | None) -> Brief:
    """The brief with its occasion and people, read plainly if there is no writer or it makes no sense."""
    plain = _plainly(brief, bank)
    if not writer or (
        len(words(brief.subject)) <= MAX_PLAIN_WORDS and not (plain.is_personal or plain.names)
    ):
        return plain
    request = Request(brief.text, max_tokens=MAX_GIST_TOKENS + len(brief.text) // 4, draft=brief.text)
    (answer,) = writer.write(PROMPT, [request])
    match [part.strip() for part in answer.text.split("|")]:
        case [gist, people, occasion] if answer.finished and occasion in OCCASIONS:
            read = replace(brief, occasion=occasion, people=_names(people, brief))
            if read.is_grief and not plain.is_grief and _LOSS.isdisjoint(read.said):
                return replace(read, occasion=plain.occasion if plain.occasion != TOPIC else "friend")
            if occasion == TOPIC:
                return replace(read, occasion="friend") if read.is_personal else read
            return replace(read, gist=cleaned(gist))
    return plain


def _plainly(brief: Brief, bank: Bank) -> Brief:
    """Where a death is spoken of, a grave poem is the smaller mistake."""
    read = replace(brief, occasion=bank.kind_of(brief.text))
    if not read.is_bare:
        read = replace(read, people=tuple(read.names) or None)
    is_close = read.is_personal or read.occasion == "pet"
    if read.is_grief or (is_close and not DEATH.isdisjoint(read.said)):
        return replace(read, occasion=CONDOLENCE if read.names and "memory" not in read.said else MEMORIAL)
    return replace(read, occasion="friend") if read.occasion == TOPIC and read.is_personal else read


def _names(people: str, brief: Brief) -> tuple[str, ...]:
    """Those that the request really has. "Mum" is no name."""
    said = set(brief.said) - FUNCTION - DETERMINERS - RELATIVES - ACQUAINTANCES
    said |= {word.removesuffix("s") for word in said}
    return tuple(
        dict.fromkeys(each for each in spellings(people) if each[0].isupper() and each.lower() in said)
    )
