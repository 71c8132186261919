"""Wall-clock times as Unix times. `zoneinfo` and the IANA database know each zone's daylight saving."""

from datetime import datetime, time, timedelta
from itertools import count

from bot.contract.jobs import zone_named


def next_daily(time_of_day: str, zone: str, after: float) -> float:
    """The first time after `after` that the clocks in `zone` show `time_of_day`, such as "08:00".

    As in RFC 5545, a time that the clocks show twice is the first, and one that they skip is late by the gap.
    """
    wall, tzinfo = time.fromisoformat(time_of_day), zone_named(zone)
    yesterday = datetime.fromtimestamp(after, tzinfo).date() - timedelta(days=1)  # A gap may end at midnight.
    times = (datetime.combine(yesterday + timedelta(days), wall, tzinfo).timestamp() for days in count())
    return next(due for due in times if due > after)
