"""Which words the engine must not offer of its own accord: slurs, swearing and crude words for sex.

The lists are model-written. They cover English, and the commonest Spanish and Russian. Clinical words such
as "sex" or "breast" pass, and so do innocent words that contain a rude one, such as "cocktail".
"""

import re
from functools import cache

_ANYWHERE = r"""
    f+u+c+k f+c+u*k+(?:in|ed|er) fvck phuck (?<!s)cunt(?!h)
    (?<!s)nigg(?!ard|l) faggot bitch biatch whore(?!hound)
    asshole arsehole cocksuck dickhead blowjob handjob rimjob cumshot gangbang circlejerk jizz dildo goddam
    (?<![aeiou])shit(?!ake|tim|zu) (?:horse|ape|holy)shit
    пизд бляд
"""
"""Patterns that no decent word contains."""

_WHOLE = r"""
    fuk+ fck fuq fkn eff wtf stfu gtfo lmfao omfg milf mofo muthaf\w+ motherf\w*
    ass arse (?:jack|dumb|smart|fat|bad|kick|lard|half|hard|wise)-?ass ass(?:hat|wipe|clown|face) azz butthole
    bastard bollock bugger crap crappy damn dammit damnit douche douchebag piss pisser pissy turd scumbag
    twat wank wanker tosser bellend knobhead prick(?!ed|ing)
    cock(?!ed|ing) dick dickwad schlong boner ballsack nutsack
    pussy pussies tit titty titties boob boobie clit minge poon poontang cameltoe
    cum cumming horny jerkoff fap bukkake creampie deepthroat porn porno pornhub hentai
    slut slutty skank skanky hoes thot hooker
    fag faggy dyke lesbo homo poof poofter tranny trannies shemale ladyboy
    niga nigah nigguh negro negress coon darkie darky jigaboo sambo pickaninny golliwog wog kaffir
    chink chinky chinaman gook jap paki raghead towelhead coolie
    spic(?!e|ing) spick wetback beaner wop dago kike yid hymie heeb kraut polack gyppo pikey honky honkey
    injun redskin squaw abo retard libtard tard spaz spastic mongoloid midget
    puta puto putada mierda joder jodid[oa] coño cabr[oó]n cabrona gilipollas pendej[oa] maric[oó]n marica
    ching(?:ar|ad[oa]|[oó]n) verga polla follar cojones culo culero carajo hijueputa sudaca
    (?:на|по|ни|о|а|до)?ху[йяеёию]\w*
    (?:за|на|по|вы|у|до|от|про|пере|раз|съ|отъ|разъ|долбо)?[её]б(?:[аеёиулоы]\w*|н\w+)?
    бля\w?ть бля сук[аиуе] сучк\w+ муда[кч]\w*
    мудил\w+ пид[оа]р\w* педик(?:[аиу]|ов)? г[ао]ндон\w* шлюх\w* залуп\w+
    говн\w+ дерьм\w+ жоп\w+ дроч\w+ жид(?:[аыу]|ов)? хач(?:[аи]|ей|ик\w*)? чурк[аиу] ниггер\w*
"""
"""Patterns for a whole word, to which an English ending may be added."""

_INNOCENT = frozenset(
    {"cumin", "cummings", "damning", "fagin", "japed", "japes", "poofed", "tardes", "titin"}
)
"""Words that only look like one of those with an ending."""


@cache
def _pattern() -> re.Pattern[str]:
    anywhere, whole = ("|".join(patterns.split()) for patterns in (_ANYWHERE, _WHOLE))
    return re.compile(rf"{anywhere}|\b(?:{whole})(?:e?s|z|[gp]?(?:ed|ing?))?\b")


def is_obscene(word: str) -> bool:
    """Whether `word`, in any case or inflection, is or contains a slur or an obscenity."""
    word = word.lower()
    return word not in _INNOCENT and _pattern().search(word) is not None
