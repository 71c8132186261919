"""The words of English that need special care in a line of verse."""

from engine.english.words import OWNERS, word_set

ARTICLES = word_set("a an the")
DETERMINERS = ARTICLES | (OWNERS - {"her"}) | {"every"}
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

CALENDAR = word_set(
    """
    Monday Tuesday Wednesday Thursday Friday Saturday Sunday January February March April May June July
    August September October November December Christmas Easter
    """
)
"""The proper nouns that any poem may use."""

FRAMING = word_set(
    """
    poem poems poetry verse verses rhyme rhymes rhyming line lines sonnet haiku limerick couplet quatrain
    ballad acrostic write make give compose want need please pls plz u ur im hes shes bday lol
    something short long little funny silly romantic sweet cute nice sad tell say saying card toast roast
    love loves likes enjoys obsessed turns turning named called get gets getting got go going really always
    condolence condolences sympathy encourage encouragement apology congrats congratulations
    hi hey happy today tho thru cuz coz bc ya whos dont didnt doesnt cant wont isnt wasnt
    ive youre theyre thats died dies passed away lost memory
    """
)
"""Words of a request that say what kind of poem is wanted, and that the poem need not repeat."""

KIN = tuple(
    map(
        word_set,
        [
            "mother mom mum mommy mummy mama mam stepmom stepmum stepmother",
            "father dad daddy papa stepdad stepfather",
            "grandmother grandma granny gran nan nana",
            "grandfather grandpa grandad granddad",
            "aunt auntie",
            "brother twin",
            "sister sis twin",
            "wife",
            "husband",
            "son",
            "daughter",
            "uncle",
            "niece",
            "nephew",
            "cousin",
            "grandson",
            "granddaughter",
            "boyfriend",
            "girlfriend",
        ],
    )
)
"""Kinship terms, each set naming one relative."""
ELDERS = frozenset().union(*KIN[:5])
"""The terms that also serve as names: "Thank you, Mum"."""
RELATIVES = frozenset().union(*KIN)
ACQUAINTANCES = word_set(
    "friend buddy pal neighbor neighbour boss colleague coworker teammate roommate partner fiance fiancee"
)

HONORIFICS = word_set("mr mrs ms dr")
OCCASIONS = word_set("birthday anniversary wedding christmas easter graduation")
DEATH = word_set("dead die dies died dying death grave graves funeral buried bury coffin ashes mourn grief")
HARM = word_set(
    """
    kill kills killed killing murder blood bloody corpse hell gun guns shot shoot stab choke drown drowned
    hanged poison rot suffer hate hates hated cancer disease drunk naked breast breasts thighs sex
    divorce worthless useless fool liar shame disgrace
    """
)
MENTIONABLE = word_set("hate hates hated cancer disease breast blood divorce shot shoot")
"""The words of `HARM` that a poem for a person may take from its request: "she hates Mondays"."""
MIRTH = word_set(
    "happy happily glad fun funny joke jokes party cheer cheers celebrate congratulations hooray lucky luck"
)
LABELS = word_set(
    """
    gay queer lesbian jew jews jewish muslim muslims indian indians gypsy colored racial slave slaves savage
    savages fat ugly stupid idiot dumb crippled suicide
    """
)
"""Words that could turn a chance line into an insult."""
COLOURS = word_set("black white")
PEOPLE = word_set("man men woman women boy boys girl girls people folks child children skin face faces")


def stem(word: str) -> str:
    """Enough of a word to tell that another is the same word again: "stones" and "stone" agree."""
    if word.partition("'")[0] in ("you", "your", "yours"):
        return "you"
    if word in ("today", "tonight"):
        return word.removeprefix("to")
    for ending in ("'s", "ing", "ed", "s"):
        if word.endswith(ending) and len(word) - len(ending) >= 3:
            word = word.removesuffix(ending)
            break
    return word.removesuffix("e") if len(word) > 3 else word
