"""/jobs and /timezone: a user's stored jobs, and the time zone that they follow."""

import re
import textwrap
import unicodedata
from collections import defaultdict
from datetime import datetime
from functools import cache
from importlib.resources import files
from typing import Annotated
from zoneinfo import ZoneInfo

from bot.plugin import Action, Button, Context, Field, InputError, Job, Reply, command

PAGE_SIZE = 8

_OFFSET = re.compile(r"(?:utc|gmt)?\s*([+\-−])\s*(\d{1,2})(?::?([0-5]\d))?", re.IGNORECASE)
_OTHER_NAMES = {
    "US": ("us", "usa", "america"),
    "GB": ("uk", "united kingdom", "britain", "great britain", "england", "scotland", "wales"),
    "KR": ("south korea",),
    "AE": ("uae",),
}
"""By country code: everyday names that the IANA table lacks."""
_HOW = "Send your country, a city such as Berlin or New York, or an offset such as UTC+2."


class JobList(Reply):
    jobs: list[Job]


@command(examples={"": "Nothing is waiting to be sent."}, category="settings", history=False)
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
    category="settings",
    history=False,
)
def timezone(ctx: Context, text: str = "") -> Reply:
    """Set the time zone for what I send later."""
    if not (text := text.strip()):
        known = f"Your time zone is {ctx.time_zone}" if ctx.time_zone else "I am using UTC for you"
        return Reply(f"{known}, where it is {ctx.now:%H:%M}. {_HOW}", follow_up=Action(text=""))
    if offset := _offset(text):
        ctx.jobs.choose_time_zone(offset)
        return Reply(
            f"Your time zone is {offset}.", note="It stays the same all year. A city follows daylight saving."
        )
    zones = _distinct(_places().get(_plain(text), []), ctx.now.year)
    if not zones:
        raise InputError(f"I know no time zone for `{text[:40]}`. {_HOW}")
    if len(zones) > 1:
        buttons = [Button(f"{_city(zone)} {_clock(ctx, zone)}", text=zone) for zone in zones]
        return Reply(
            f"Which is yours? {', '.join(map(_city, zones))}.",
            buttons=[buttons[at : at + 2] for at in range(0, len(buttons), 2)],
        )
    ctx.jobs.choose_time_zone(zones[0])
    return Reply(f"Your time zone is {zones[0]}, where it is {_clock(ctx, zones[0])}.")


def _offset(text: str) -> str:
    if (found := _OFFSET.fullmatch(text)) and int(found[2]) <= 14:
        return f"UTC{'+' if found[1] == '+' else '-'}{int(found[2]):02}:{found[3] or '00'}"
    return ""


def _clock(ctx: Context, zone: str) -> str:
    return f"{ctx.now.astimezone(ZoneInfo(zone)):%H:%M}"


def _city(zone: str) -> str:
    return zone.rpartition("/")[2].replace("_", " ")


def _plain(name: str) -> str:
    """Lower case, with no accents or punctuation: "São Paulo" and "Sao_Paulo" are one."""
    letters = "".join(char for char in unicodedata.normalize("NFKD", name) if not unicodedata.combining(char))
    return " ".join(re.findall(r"[^\W_]+", letters.lower()))


def _distinct(zones: list[str], year: int) -> list[str]:
    """One of each set of zones whose clocks agree all year: if it can be, one that CLDR counts as typical."""
    from tzlocal.windows_tz import win_tz

    rank = {zone: place for place, zone in enumerate(win_tz.values())}
    by_offsets: dict[tuple[object, ...], str] = {}
    for zone in sorted(zones, key=lambda zone: rank.get(zone, len(rank))):
        offsets = tuple(datetime(year, month, 1, tzinfo=ZoneInfo(zone)).utcoffset() for month in range(1, 13))
        by_offsets.setdefault(offsets, zone)
    return list(by_offsets.values())


@cache
def _places() -> dict[str, list[str]]:
    """The zones of each IANA name, city and country.

    Abbreviations are left out, since IANA's EST never changes for the summer, and so is Etc/GMT+2, which is
    two hours behind.
    """
    places: defaultdict[str, list[str]] = defaultdict(list, utc=["UTC"], gmt=["UTC"])
    countries = {code: name for code, name, *_ in _table("iso3166.tab")}
    for code, _, zone, *_ in _table("zone.tab"):
        for name in (countries[code], _city(zone), *_OTHER_NAMES.get(code, ())):
            places[_plain(name)].append(zone)
    for zone in files("tzdata").joinpath("zones").read_text(encoding="utf-8").split():
        if "/" in zone and not zone.startswith("Etc/"):
            places[_plain(zone)] = [zone]
            if not zone.startswith(("US/", "Canada/", "Brazil/", "Australia/")):  # "Central", "East", "North"
                places.setdefault(_plain(_city(zone)), [zone])
    return dict(places)


def _table(name: str) -> list[list[str]]:
    lines = files("tzdata.zoneinfo").joinpath(name).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if line and not line.startswith("#")]
