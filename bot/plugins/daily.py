"""/daily: a poem each day, for a person or a group."""

import re
from datetime import date, time, timedelta
from functools import lru_cache

from bot.plugin import Action, Button, Context, InputError, Job, Mark, Reply, command
from engine import Engine, Style

KEY = "daily poem"
AHEAD = timedelta(hours=6)
"""A poem takes the whole processor for a while, so those for 08:00 are written through the night."""
MAX_TOPIC_CHARACTERS = 200
STOP_WORDS = ("off", "stop", "cancel")

_TIME = re.compile(
    r"(?:at\s+)?(?P<hour>\d{1,2})(?:[:.h]?(?P<minute>\d\d))?(?:\s*(?P<half>[ap])\.?m\.?)?(?:[\s,]+|$)",
    re.IGNORECASE,
)


@command(
    examples={
        "08:00 the sea": re.compile(r"about the sea every day at 08:00"),
        "off": "There is no daily poem to stop.",
    },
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
    if not text:
        return _status(ctx, jobs[0]) if jobs else _invitation()
    if text.lower() in STOP_WORDS:
        for job in jobs:
            ctx.jobs.cancel(job.id)
        return Reply("The daily poem is stopped." if jobs else "There is no daily poem to stop.")
    time_of_day, topic = _parse(text)
    for job in jobs:
        if not job.mine:
            ctx.jobs.cancel(job.id)
    return _status(ctx, ctx.later(Action(text=topic), daily=time_of_day, key=KEY, ahead=AHEAD))


def _parse(text: str) -> tuple[time, str]:
    """The time of day and the topic, in "08:00 the sea", "8am" or "at 7.30 pm about rain"."""
    if not (found := _TIME.match(text)):
        raise InputError("Give the time first, as in `/daily 08:00` or `/daily 7:30pm the sea`.")
    hour, minute, half = int(found["hour"]), int(found["minute"] or 0), (found["half"] or "").lower()
    if minute > 59 or hour not in (range(1, 13) if half else range(24)):
        raise InputError(f"`{found[0].strip()}` is no time of day. Give one such as `08:00` or `7:30pm`.")
    if half:
        hour = hour % 12 + (12 if half == "p" else 0)
    topic = text[found.end() :].removeprefix("about ")
    if len(topic) > MAX_TOPIC_CHARACTERS:
        raise InputError(f"Keep the topic under {MAX_TOPIC_CHARACTERS} characters.")
    return time(hour, minute), topic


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
