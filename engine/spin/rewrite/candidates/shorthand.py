"""Spells out chat shorthand and contractions, so that `formal` can compare a message with its rewrite."""

import re

from engine.english.words import lookup_form
from engine.spin.rewrite.sources import Source

_PAIRS = """
    u you, ya you, r are, pls please, plz please, thx thanks, thanx thanks, ty thank you, tks thanks,
    tmrw tomorrow, tmr tomorrow, tomoz tomorrow, 2moro tomorrow, tonite tonight, b4 before, gr8 great,
    l8r later, sry sorry, soz sorry, msg message, mtg meeting, ppl people, abt about, bc because,
    cuz because, coz because, thru through, tho though, prob probably, probs probably, prolly probably,
    def definitely, mins minutes, hrs hours, wk week, wks weeks, info information, pic picture, pics pictures,
    gonna going to, wanna want to, gotta have to, lemme let me, gimme give me, kinda kind of, sorta sort of,
    outta out of, dunno do not know, idk I do not know, imo in my opinion, imho in my opinion,
    tbh to be honest, ngl to be honest, btw by the way, fyi for your information, asap as soon as possible,
    rn right now, atm at the moment, lmk let me know, nvm never mind, np no problem, omw on my way,
    brb I will be right back, eod the end of the day, wfh working from home, ooo out of the office,
    afaik as far as I know, yeah yes, yep yes, yup yes, nope no, nah no, hey hello, hiya hello,
    congrats congratulations, til until, i I, im I am, i'm I am, ive I have, i've I have,
    i'll I will, thats that is, that's that is, whats what is, wheres where is, theres there is,
    youre you are, theyre they are, cant cannot, can't cannot, wont will not, won't will not,
    mon Monday, tue Tuesday, tues Tuesday, weds Wednesday, thu Thursday, thur Thursday, thurs Thursday,
    fri Friday, monday Monday, tuesday Tuesday, wednesday Wednesday, thursday Thursday, friday Friday,
    saturday Saturday, sunday Sunday, ur your, kid child, kids children, cheers thanks,
    loads a lot, dodgy unreliable, awesome excellent, busted broken, swamped very busy, pricey expensive,
    yall you, whos who is, who's who is, what's what is, there's there is, let's let us, it's it is,
    w with, w/ with, w/o without, b/c because, any1 anyone, some1 someone, every1 everyone, 2day today,
    yday yesterday, yr year, yrs years, mth month, mths months, wknd weekend, nxt next, appt appointment,
    prof professor, conf conference, docs documents, approx approximately, tmw tomorrow, smth something,
    ppt presentation, cos because, dm message, ofc of course, iirc if I remember correctly, hbu how about you,
    2nite tonight
"""
_PHRASES = {
    r"ur(?= (?:an?|the|not|right|welcome|free|around|busy|done|ready|sure|in|on|at|going)\b)": "you are",
    r"its(?= (?:an?|the|not|too|so|just|actually|really|kinda|all|ok|fine|going)\b)": "it is",
    r"it'?s(?= (?:been|got)\b)": "it has",
    r"(?:you|u) guys": "you",
    r"not gonna lie": "to be honest",
    r"pretty(?= (?:sure|good|bad|busy|urgent|big|late)\b)": "fairly",
    r"super(?= \w)": "very",
    r"no (?:worries|probs?|biggie)": "no problem",
    r"an? (?:sec|min|mo)": "a moment",
    r"on wed": "on Wednesday",
    r"on sat": "on Saturday",
    r"(?<=[a-z]{2} )n(?= [a-z])": "and",
    r"(?<!the )(?<!a )till": "until",
    r"need a hand": "need help",
    r"my bad": "my mistake",
}
"""Shorthand that its neighbours give away."""
_DROPPED_SUBJECTS = {
    r"cannot|need |have (?:not|to)|did not|do not (?:know|think|get|understand)|forgot|hope"
    r"|want to|got an? |will (?!you|it|we|they|the|there)|just (?:wanted|need|got|sent|saw)": "I ",
    r"going to|running late|not sure|stuck|working from": "I am ",
    r"been ": "I have ",
}
"""How a message begins when its writer leaves themself out."""
_QUESTION = re.compile(
    r"(?i)(?:^|, )(?:(?:hello|so|ok) )?(?:(?:can|could|would|will|are|is|should|shall) "
    r"(?:you|we|I|it|he|she|they|this|that|there|someone|anyone)\b"
    r"|(?:do|did) (?:you|we|I|they|someone|anyone)\b"
    r"|(?:wh(?:at|ere|o|y|en)|how) (?:is|are|do|does|did|come)\b)[^,.?!]*$"
)
SHORTHAND = dict(pair.split(maxsplit=1) for pair in _PAIRS.strip().split(","))
"""Model-written."""
_NEGATED = re.compile(r"(do|does|did|is|are|was|were|has|have|had|could|would|should|must)n'?t")
_CONTRACTED = re.compile(r"(you|we|they|he|she|it|that)'(re|ll|ve)")
_VERBS = {"re": "are", "ll": "will", "ve": "have"}
_WORD = re.compile(r"(?<![\w'’-])[\w'’]+(?![\w-])")
_LAUGHTER = re.compile(r"(?i)^(?:lol|lmao|omg|ugh|(?:ha){2,})\b[,!]* *|,? *\b(?:lol|lmao|(?:ha){2,})\b")


def spelt_out(word: str) -> str:
    """A word in full. Capitals are left alone, since "ATM" and "R" are no shorthand."""
    key = lookup_form(word)
    if word.isupper() and key not in ("asap", "fyi", "btw") and "'" not in key:
        return word
    if found := _NEGATED.fullmatch(key):
        full = f"{found[1]} not"
    elif found := _CONTRACTED.fullmatch(key):
        full = f"{found[1]} {_VERBS[found[2]]}"
    elif (full := SHORTHAND.get(key, "")) == "":
        return word
    return full[0].upper() + full[1:] if word == word.capitalize() else full


def _unlocked(span: str, before: str, after: str) -> str:
    """A span in full, if it is locked only because its shorthand has a digit or a sign in it."""
    word = span.rstrip(".,;:?!")
    if word == "+" and re.search(r"[a-z]{2} $", before) and re.match(r" (?:an? |[a-z]{2})", after):
        return "and"
    if found := re.fullmatch(r"(\d[\d:.]*)-?ish", word):
        return f"about {found[1]}{span[len(word) :]}"
    return span if word.isalpha() else SHORTHAND.get(word, word) + span[len(word) :]


def in_full(source: Source) -> str:
    """The sentence with no shorthand or laughter outside its locked spans, and with its subject and its
    question mark if those were left out.
    """
    parts, done = [], 0
    for start, end in (*source.locked, (len(source.text), len(source.text))):
        plain, locked = source.text[done:start], source.text[start:end]
        for phrase, full in _PHRASES.items():
            plain = re.sub(rf"\b{phrase}\b", full, plain)
        parts += [_LAUGHTER.sub("", _WORD.sub(lambda word: spelt_out(word[0]), plain))]
        parts += [_unlocked(locked, source.text[:start], source.text[end:])]
        done = end
    text = "".join(parts).strip() or source.text
    if text[-1].isalnum() and _QUESTION.search(text):
        return f"{text}?"
    for opening, subject in _DROPPED_SUBJECTS.items() if "?" not in text else ():
        if found := re.match(rf"((?:hello|sorry|ok|yes|no),? )?(?={opening})", text):
            return found[0] + subject + text[found.end() :]
    return text
