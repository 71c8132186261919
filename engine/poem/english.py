"""The words of English that need special care in a line of verse."""

from engine.english.words import word_set

ARTICLES = word_set("a an the")
POSSESSIVES = word_set("my your his her its our their")
DETERMINERS = ARTICLES | (POSSESSIVES - {"her"}) | {"every"}
LINKS = word_set("and or but nor as than if of to in on at for from with by")
SUBJECTS = word_set(
    "i he she we they i'm i'd i'll i've he's she's it's we're they're you're we'll that's there's"
)
AUXILIARIES = word_set(
    "am is are was were has have had would could should shall will can may must might been"
)
LIGHT = DETERMINERS | LINKS | SUBJECTS | AUXILIARIES | word_set("it him her them us me you that who which be")
"""Words that speech leaves unstressed."""

CONNECTIVES = word_set(
    """
    when where what why how while though since till until unless because although whose whom like into onto
    upon between among against toward towards beside beneath across about such these those each very just
    don't can't won't didn't doesn't isn't wasn't couldn't wouldn't cannot any another without whether
    """
)
FUNCTION = (
    LIGHT
    | CONNECTIVES
    | word_set(
        """
        not no so all one some this there here then now up down out off through too yet still more do does
        did own once over under before after around above below behind along only ever never again
        """
    )
)
"""Words that carry grammar and no picture. They may take a beat or not, and may be repeated."""

UNFINISHED = (LIGHT | CONNECTIVES) - word_set("me you be by")
"""Words on which a line cannot rest."""

FILLER = word_set(
    """
    oh ah o very really quite indeed etc thee thou thy thine doth hath tis yes ok okay lot stuff nice
    poem poems poet poetry verse rhyme
    """
)
"""Words that pad a line, or talk about the poem in place of its subject."""

STOCK = word_set(
    """
    sometimes something nothing everything anything someone anyone everyone always never ever enough anymore
    wonder wondered because thing things happen happens beautiful forever suddenly began so there still too
    nobody
    """
)
"""Words that fit anywhere, and that the model would therefore put everywhere."""

WORN = word_set(
    "shine shines shining bright sweet lovely happy heart soul dreams free blue sky life world away sun birds"
)
"""The furniture of greeting cards."""

AFTERTHOUGHTS = word_set(
    """
    around outside inside ahead then there too now again still so before anymore do be all here yet today
    me by way right white sight flight door floor wall pane tree feet eye hair head
    """
)
"""Words that can be tacked on to almost any line for the sake of a rhyme, alone or in a stock phrase."""

OPENERS = tuple(
    map(
        word_set,
        [
            "the this some last",
            "i at each they",
            "a an one when you",
            "my it in all that",
            "we our there on he she",
        ],
    )
)
"""Ways to start a poem, of which the seed picks one. Left to itself, the model starts with "The"."""

COPULAS = word_set("is was are were")
MUSING = word_set("if though not what would")
"""Words that suppose and qualify, which is how plain speech comes to think aloud."""

OPPOSITES = [
    (
        word_set("night tonight midnight moon stars dark darkness"),
        word_set("sun sunny noon afternoon morning"),
    ),
    (word_set("winter snow ice frozen frost"), word_set("summer heat bees bloom flowers")),
]
"""The model will set one scene in both of these for the sake of a rhyme."""
SHIFTS = word_set("but now then until till before after soon like if though")
"""Words that open another scene."""

GRIM = word_set(
    """
    dead die dies died dying death kill kills killed killing murder blood bloody corpse grave graves hell
    gun guns shot beat hate hated cancer drunk naked body breast breasts thighs sex
    """
)
"""Words that nobody wants in a birthday poem. They are kept for topics that call for them."""

LABELS = word_set(
    """
    gay queer lesbian jew jews jewish muslim muslims indian indians gypsy colored racial slave slaves savage
    savages fat ugly stupid idiot dumb crippled suicide
    """
)
"""Words that could turn a chance line into an insult. They are used only when the topic has them."""

COLOURS = word_set("black white")
PEOPLE = word_set(
    "man men woman women boy boys girl girls people folks child children skin face faces he she"
)


def stem(word: str) -> str:
    """Enough of a word to tell that another is the same word again: "stones" and "stone" agree."""
    if word in ("today", "tonight"):
        return word.removeprefix("to")
    for ending in ("'s", "ing", "ed", "s"):
        if word.endswith(ending) and len(word) - len(ending) >= 3:
            word = word.removesuffix(ending)
            break
    return word.removesuffix("e") if len(word) > 3 else word
