"""/daily: a poem each day, for a person or a group."""

import re
from datetime import date, timedelta
from functools import lru_cache

from bot.plugin import Action, Button, Context, InputError, Job, Mark, Reply, command
from bot.plugins._places import city_of, is_well_known, zones_abbreviated, zones_of
from bot.plugins._times import Reading, read_time
from engine import Engine, Style

KEY = "daily poem"
AHEAD = timedelta(hours=6)
"""A poem takes the whole processor for a while, so those for 08:00 are written through the night."""
MAX_TOPIC_CHARACTERS = 200
STOP_WORDS = ("off", "stop", "cancel")

WORDS = ("cat", "central", "eastern", "eat", "mountain", "pacific", "west", "wet", "wit")
"""These abbreviate time zones too. In lower case and with no "time" after them, they are topics."""


@command(
    examples={
        "08:00 the sea": re.compile(r"about the sea every day at 08:00"),
        "half past 7 in the evening": re.compile(r"every day at 19:30"),
        "off": "There is no daily poem to stop.",
    },
    phrases=["send me a poem every day", "a poem about rain each morning at 8", "daily poem"],
    category="chat",
    deadline=300,
)
def daily(ctx: Context, text: str = "") -> Reply:
    """Get a new poem every day.

    Give the time, and a topic if you like. It follows your /timezone, and /daily off stops it. A group
    has one daily poem, which whoever set it or an admin can change.
    """
    text = " ".join(text.split())
    if ctx.scheduled:
        return _todays_poem(ctx, text)
    jobs = [job for job in ctx.jobs.all() if job.here and job.key == KEY]
    # A request in the user's own words comes whole, as in "send me a poem every day at 8".
    if (asked := re.match(r"(?i)\D*?\bpoems?\b ?", text)) and not read_time(asked[0]):
        text = text[asked.end() :] if read_time(text[asked.end() :]) else ""
    if not text:
        return _status(ctx, jobs[0]) if jobs else _invitation()
    if text.lower() in STOP_WORDS:
        for job in jobs:
            ctx.jobs.cancel(job.id)
        return Reply("The daily poem is stopped." if jobs else "There is no daily poem to stop.")
    if len(text) > 2 * MAX_TOPIC_CHARACTERS or not (reading := read_time(text)):
        raise InputError("Give a time and a short topic, as in `/daily 08:00` or `/daily 7:30pm the sea`.")
    zones, topic = _zones_and_topic(reading.rest)
    if len(topic) > MAX_TOPIC_CHARACTERS:
        raise InputError(f"Keep the topic under {MAX_TOPIC_CHARACTERS} characters.")
    if question := _question(reading, zones, topic):
        return question
    for job in jobs:
        if not job.mine:
            ctx.jobs.cancel(job.id)
    if zones:
        ctx.jobs.choose_time_zone(zones[0])
    topic = re.sub("(?i)^(a poem )?about |^a poem$", "", topic)
    return _status(ctx, ctx.later(Action(text=topic), daily=reading.times[0], key=KEY, ahead=AHEAD))


def _zones_and_topic(rest: str) -> tuple[list[str], str]:
    """What follows the time, as in "EST the sea" or "New York time about rain"."""
    if (found := re.match(r"(?i)(.{2,40}?) time\b[ ,]*", rest)) and (zones := zones_of(found[1])):
        return zones, rest[found.end() :]
    first, _, others = rest.partition(" ")
    zones = (
        zones_abbreviated(first.strip("(),"))
        if (first and first.lower() not in WORDS) or first.isupper()
        else []
    )
    return zones, others if zones else rest


def _question(reading: Reading, zones: list[str], topic: str) -> Reply | None:
    """Each of its buttons says the same again, with one doubt less."""
    at, place = f"{reading.times[0]:%H:%M}", topic.removeprefix("in ")
    if len(reading.times) > 1:
        question = "In the morning, or later in the day?"
        choices = {f"{each:%H:%M}": f"{each:%H:%M} {reading.rest}" for each in reading.times}
    elif len(zones) > 1:
        question = "In which time zone?"
        choices = {city_of(zone): f"{at} {zone} time {topic}" for zone in zones}
    elif place and not zones and is_well_known(place):
        question = f"Is {place} where you are, or what to write about?"
        choices = {f"{place} time": f"{at} {place} time", f"Poems about {place}": f"{at} about {place}"}
    else:
        return None
    return Reply(question, buttons=[[Button(label, text=text) for label, text in choices.items()]])


def _invitation() -> Reply:
    return Reply(
        "When would you like your poem? Pick a time, or send your own, with a topic: /daily 06:45 the sea",
        buttons=[[Button(hour, text=hour) for hour in ("07:00", "08:00", "09:00", "21:00")]],
    )


def _status(ctx: Context, job: Job) -> Reply:
    day = "today" if job.due.date() <= ctx.now.astimezone(job.due.tzinfo).date() else "tomorrow"
    about = f" about {job.action.text}" if job.action.text else ""
    setter = "" if job.mine else f" {job.name or 'Another member'} set it."
    return Reply(
        f"A poem{about} every day at {job.due:%H:%M} ({job.time_zone}). The next comes {day}.{setter}",
        buttons=[[Button("Stop", text="off"), Button("Time zone", command="timezone", replace=False)]],
    )


def _todays_poem(ctx: Context, topic: str) -> Reply:
    title, text = _write(ctx.engine, topic, ctx.now.date(), ctx.style() if ctx.chosen_style else None)
    return Reply(
        text,
        note="The daily poem. /daily changes or stops it.",
        marks=[Mark(start=0, end=len(title), kind="bold")],
        buttons=[[Button("Picture card", command="card", text=text, replace=False, anyone=True)]],
    )


@lru_cache(maxsize=256)
def _write(engine: Engine, topic: str, day: date, style: Style | None) -> tuple[str, str]:
    """The date is the seed, so all who ask for one topic, or for none, share a poem that is written once."""
    poem = engine.poem(topic, seed=day.toordinal(), style=style)
    return poem.title, poem.text
