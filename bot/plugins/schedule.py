"""/jobs and /timezone: a user's stored jobs, and the time zone that they follow."""

import re
import textwrap
from typing import Annotated
from zoneinfo import ZoneInfo

from bot.plugin import Action, Button, Context, Field, InputError, Job, Reply, command
from bot.plugins._places import city_of, zones_of

PAGE_SIZE = 8
MAX_PLACE = 100

_HOW = "Send your country, a city such as Berlin or New York, or an offset such as UTC+2."


class JobList(Reply):
    jobs: list[Job]


@command(examples={"": "Nothing is waiting to be sent."}, help_options=[], category="settings", history=False)
def jobs(
    ctx: Context,
    cancel: Annotated[int | None, Field(description="The number of a job to cancel.")] = None,
    page: Annotated[int, Field(ge=1, description="1 has the soonest.")] = 1,
) -> JobList:
    """List or cancel what I will send later."""
    if cancel is not None:
        ctx.jobs.cancel(cancel)
    waiting = ctx.jobs.all()
    pages = [waiting[at : at + PAGE_SIZE] for at in range(0, len(waiting), PAGE_SIZE)] or [[]]
    page = min(page, len(pages))
    shown = pages[page - 1]
    buttons = [Button(f"Cancel #{job.id}", options={"cancel": job.id}) for job in shown]
    if page > 1:
        buttons.append(Button("‹ Sooner", options={"cancel": None, "page": page - 1}))
    if page < len(pages):
        buttons.append(Button("Later ›", options={"cancel": None, "page": page + 1}))
    return JobList(
        text="\n\n".join(map(_describe, shown)) or "Nothing is waiting to be sent.",
        note="" if cancel is None else f"#{cancel} is cancelled.",
        buttons=[buttons[at : at + 2] for at in range(0, len(buttons), 2)] if ctx.chat else [],
        jobs=shown,
    )


def _describe(job: Job) -> str:
    when = f"Daily at {job.due:%H:%M}" if job.daily else f"{job.due:%a %d %b %Y, %H:%M}"
    whose = f", set by {job.name or 'another member'}" if not job.mine else ""
    where = "" if job.here else ", in another chat"
    text = "".join(textwrap.wrap(job.action.text or "", 80, max_lines=1, placeholder="…"))
    return f"#{job.id} {when} ({job.time_zone}){whose}{where}\n/{job.action.command} {text}".rstrip()


@command(
    examples={"New York": re.compile("America/New_York"), "UTC+5:30": re.compile(r"UTC\+05:30")},
    phrases=["set my time zone", "change my timezone"],
    category="settings",
    history=False,
)
def timezone(ctx: Context, text: str = "") -> Reply:
    """Set the time zone for what I send later."""
    # A request in the user's own words comes whole, as in "set my time zone to Munich".
    if not (text := re.sub(r"(?i)^.{0,40}\b(?:my|the) time ?zone\b(?: to| is)?", "", text).strip()):
        known = f"Your time zone is {ctx.time_zone}" if ctx.time_zone else "I am using UTC for you"
        return Reply(f"{known}, where it is {ctx.now:%H:%M}. {_HOW}", follow_up=Action(text=""))
    zones = zones_of(re.sub(r"(?i) time( zone)?$", "", text[:MAX_PLACE]))
    if not zones:
        raise InputError(f"I know no time zone for `{text[:40]}`. {_HOW}")
    if len(zones) > 1:
        buttons = [Button(f"{city_of(zone)} {_clock(ctx, zone)}", text=zone) for zone in zones]
        return Reply(
            f"Which is yours? {', '.join(map(city_of, zones))}.",
            buttons=[buttons[at : at + 2] for at in range(0, len(buttons), 2)],
        )
    ctx.jobs.choose_time_zone(zone := zones[0])
    if re.match("UTC[+-]", zone):
        return Reply(
            f"Your time zone is {zone}.", note="It stays the same all year. A city follows daylight saving."
        )
    return Reply(f"Your time zone is {zone}, where it is {_clock(ctx, zone)}.")


def _clock(ctx: Context, zone: str) -> str:
    return f"{ctx.now.astimezone(ZoneInfo(zone)):%H:%M}"
