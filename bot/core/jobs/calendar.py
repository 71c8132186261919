"""Wall-clock times as Unix times. `zoneinfo` and the IANA database know each zone's daylight saving."""

from datetime import datetime, time, timedelta
from itertools import count

from bot.contract.jobs import zone_named

LATE_SECONDS = 3600
"""A daily job that is less late than this still counts as on time, even if midnight has passed."""


def next_daily(time_of_day: str, zone: str, after: float) -> float:
    """The first time after `after` that the clocks in `zone` show `time_of_day`, such as "08:00".

    As in RFC 5545, a time that the clocks show twice is the first, and one that they skip is late by the gap.
    """
    wall, tzinfo = time.fromisoformat(time_of_day), zone_named(zone)
    yesterday = datetime.fromtimestamp(after, tzinfo).date() - timedelta(days=1)  # A gap may end at midnight.
    times = (datetime.combine(yesterday + timedelta(days), wall, tzinfo).timestamp() for days in count())
    return next(due for due in times if due > after)


def is_overtaken(due: float, time_of_day: str, zone: str, now: float) -> bool:
    """Whether a daily job has missed its time, and would run twice today if it were run now."""
    tzinfo = zone_named(zone)
    today, next_day = (
        datetime.fromtimestamp(at, tzinfo).date() for at in (now, next_daily(time_of_day, zone, now))
    )
    return now > due + LATE_SECONDS and next_day == today
