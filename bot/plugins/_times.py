"""A time of day as people type it. Date parsers are no help: they read "8 30" as the 30th of August."""

import re
from datetime import time
from typing import NamedTuple

from bot.plugin import InputError

EARLIEST_MORNING = 6
"""With nothing to say which half of the day is meant, an earlier hour than this is in doubt."""

_HOURS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_NUMBERS = {name: number for number, name in enumerate(_HOURS, 1)} | {
    "quarter": 15,
    "fifteen": 15,
    "twenty": 20,
    "twenty five": 25,
    "half": 30,
    "thirty": 30,
    "forty": 40,
    "forty five": 45,
    "fifty": 50,
    "noon": 12,
    "midday": 12,
    "midnight": 0,
}
_PART = r"(?:(?:in the|at|every|each|this) )?(?:morning|afternoon|evening|(?:to)?night)s?"
_DAILY = r"(?:every ?day|each day|daily)"
_TIME = re.compile(
    rf"""(?:{_DAILY},? )?(?:(?P<part>{_PART}),? )?(?:(?:at|around|about) )?
(?:(?:a )?(?P<by>half|quarter|five|ten|twenty(?:[ -]five)?|\d\d?)(?: min(?:ute)?s?)?
 (?P<way>past|after|to|before) |(?P<half>half) )?
(?P<hour>\d\d?|noon|midday|midnight|{"|".join(_HOURS)})
(?:(?:[:.h ]|(?<=\d))(?P<minute>\d\d|(?:ten|fifteen|twenty|thirty|forty(?:[ -]five)?|fifty))|h)?
(?: ?o['’]? ?clock)?(?: ?(?P<meridiem>[ap])\.?m\.?| (?P<noon>noon|midday|midnight))?
(?: {_DAILY})?(?: (?P<later_part>{_PART}))?(?: {_DAILY})?(?:[,.]?(?: |$))""".replace("\n", ""),
    re.IGNORECASE | re.ASCII,
)


class Reading(NamedTuple):
    times: list[time]
    """Two, if it could be in either half of the day."""
    rest: str


def read_time(text: str) -> Reading | None:
    """The time that opens `text`, or else one that follows an "at" in it, and the other words."""
    starts = [
        0,
        *(found.start() for found in re.finditer(rf"\b(?:{_DAILY}|{_PART}|at) ", text, re.IGNORECASE)),
    ]
    if not (found := next(filter(None, (_TIME.match(text, start) for start in starts)), None)):
        return None
    hour, minute = _number(found["hour"]), _number(found["minute"] or found["by"] or found["half"] or "0")
    part = f"{found['part']} {found['later_part']} {found['noon']}".lower()
    meridiem = (found["meridiem"] or "").lower()
    if minute > 59 or hour not in (range(1, 13) if meridiem else range(24)):
        raise InputError(f"`{found[0].strip()}` is no time of day. Give one such as `08:00` or `7:30pm`.")
    if meridiem == "a" or "morning" in part or ("night" in part and hour % 12 < 5 and hour <= 12):
        hours = [hour % 12]
    elif meridiem or re.search("noon|midday|evening|night", part):
        hours = [hour % 12 + 12]
    else:
        hours = [hour, hour + 12] if 0 < hour < EARLIEST_MORNING and found["hour"][0] != "0" else [hour]
    minute *= -1 if (found["way"] or "").lower() in ("to", "before") else 1
    times = [time(*divmod((60 * hour + minute) % (24 * 60), 60)) for hour in hours]
    return Reading(times, f"{text[found.end() :]} {text[: found.start()]}".strip(" ,"))


def _number(word: str) -> int:
    return int(word) if word.isdecimal() else _NUMBERS[word.casefold().replace("-", " ")]
