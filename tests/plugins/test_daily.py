from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.core.jobs.calendar import next_daily
from bot.plugin import InputError
from bot.plugins import daily
from engine import Engine

DAY = timedelta(days=1)


@pytest.fixture
def engine(config):
    """The instant poet: the tests of /poem cover the slow one."""
    return Engine(config.model_copy(update={"poem": config.poem.model_copy(update={"method": "markov"})}))


def test_each_morning_brings_a_new_poem_that_is_written_once_for_all(bot):
    ann, bob = bot.as_user("ann"), bot.as_user("bob", group="club")
    assert "/timezone" in ann.say("/daily 8am").note
    bob.say("/daily")
    bob.press("08:00")
    written = daily._write.cache_info().misses

    assert ann.advance(timedelta(hours=19, minutes=59)) == []
    assert daily._write.cache_info().misses == written + 1, "It was written ahead."
    [first] = ann.advance(60)
    assert len(first.text.splitlines()) >= 4
    assert bob.messages[-1].text == first.text
    [second] = ann.advance(DAY)
    assert second.text != first.text

    ann.say("/daily off")
    assert ann.advance(2 * DAY) == []


def test_a_group_has_one_daily_poem(bot):
    ann, bob = bot.as_user("ann", group="club"), bot.as_user("bob", group="club")
    ann.say("/daily 08:00 snow")
    ann.say("/daily 09:00 rain")
    assert bob.say("/daily").text == "A poem every day at 09:00 (UTC). The next comes tomorrow. Ann set it."
    with pytest.raises(InputError, match="Only Ann or an admin"):
        bob.say("/daily 10:00")
    bot.as_user("boss", group="club", admin=True).say("/daily 11:00")
    assert [(job.name, job.due.hour) for job in bob.say("/jobs").jobs] == [("Boss", 11)]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("8", "every day at 08:00 (UTC)"),
        ("0730 the sea", "about the sea every day at 07:30"),
        ("at 7.30 p.m. about rain", "about rain every day at 19:30"),
        ("12am", "every day at 00:00"),
        ("8 a mountain", "about a mountain every day at 08:00"),
        ("08:00 america", "about america every day at 08:00"),
        ("8 in the evening", "every day at 20:00"),
        ("9 tonight", "every day at 21:00"),
        ("12 at night", "every day at 00:00"),
        ("8 30", "every day at 08:30"),
        ("every morning at 8", "every day at 08:00"),
        ("Half past 7 in the evening, cats", "about cats every day at 19:30"),
        ("quarter to nine", "every day at 08:45"),
        ("ten to midnight", "every day at 23:50"),
        ("seven thirty pm", "every day at 19:30"),
        ("8 o'clock every day", "every day at 08:00"),
        ("the sea every evening at 6", "about the sea every day at 18:00"),
        ("send me a poem about tea every morning at 7", "about tea every day at 07:00"),
        ("noon a poem about tea", "about tea every day at 12:00"),
        ("8am cat", "about cat every day at 08:00 (UTC)"),
        ("8 bed time", "about bed time every day at 08:00 (UTC)"),
        ("9am EST", "every day at 09:00 (America/New_York)"),
        ("9am utc+2 snow", "about snow every day at 09:00 (UTC+02:00)"),
        ("noon Mumbai time about rain", "about rain every day at 12:00 (Asia/Kolkata)"),
    ],
)
def test_times_as_people_type_them(bot, typed, expected):
    assert bot.say(f"/daily {typed}").text.startswith(f"A poem {expected}")


def test_what_is_in_doubt_gets_a_question(bot):
    bot.say("/daily 5 IST tea")
    bot.press("17:00")
    assert bot.press("Dublin").text.startswith("A poem about tea every day at 17:00 (Europe/Dublin)")
    bot.say("/daily 8am in Tokyo")
    assert bot.press("Tokyo time").text.startswith("A poem every day at 08:00 (Asia/Tokyo)")
    bot.say("/daily 8am Paris")
    assert bot.press("Poems about Paris").text.startswith("A poem about Paris every day at 08:00 (Asia")


@pytest.mark.parametrize("typed", ["25:00", "8:75", "13pm", "the sea", "8:5"])
def test_what_is_no_time_is_refused(bot, typed):
    with pytest.raises(InputError, match="08:00"):
        bot.say(f"/daily {typed}")


def test_time_zones_as_people_type_them(chat):
    for typed, zone in [
        ("são paulo", "America/Sao_Paulo"),
        ("Germany", "Europe/Berlin"),
        ("UK", "Europe/London"),
        ("Kiev", "Europe/Kyiv"),
        ("asia/kolkata", "Asia/Kolkata"),
        ("GMT-3", "UTC-03:00"),
        *[(city, "Asia/Kolkata") for city in ("Mumbai", "Delhi", "Bombay")],
        ("Beijing", "Asia/Shanghai"),
        *[(city, "Europe/Berlin") for city in ("Munich", "München", "CEST")],
        *[(name, "America/New_York") for name in ("Boston", "EST", "Eastern Time", "Portland, Maine")],
        *[(name, "America/Los_Angeles") for name in ("San Francisco", "California", "PT")],
        ("Birmingham UK", "Europe/London"),
        ("Türkiye", "Europe/Istanbul"),
    ]:
        chat.say(f"/timezone {typed}")
        assert f"is {zone}," in chat.say("/timezone").text, typed
    for typed in ("USA", "CST"):
        chat.say(f"/timezone {typed}")
        chicago = next(button for button in chat.buttons if button.label.startswith("Chicago"))
        assert "America/Chicago" in chat.press(chicago).text
    for typed in ("Narnia", "../etc/passwd", "UTC+25", "?"):
        with pytest.raises(InputError, match="no time zone"):
            chat.say(f"/timezone {typed}")


@pytest.mark.parametrize(
    ("day", "expected"),
    [("2030-03-31", "2030-03-31T01:30+00:00"), ("2030-10-27", "2030-10-27T00:30+00:00")],
    ids=["skipped", "repeated"],
)
def test_a_time_that_the_clocks_skip_or_repeat_comes_once(day, expected):
    midnight = datetime.fromisoformat(day).replace(tzinfo=ZoneInfo("Europe/Berlin")).timestamp()
    due = next_daily("02:30", "Europe/Berlin", midnight)
    assert due == datetime.fromisoformat(expected).timestamp()
    assert next_daily("02:30", "Europe/Berlin", due) - due >= 23 * 3600


@given(
    st.times().map(lambda moment: moment.replace(second=0, microsecond=0, fold=0)),
    st.sampled_from(["", "Europe/Berlin", "America/Santiago", "Australia/Lord_Howe", "UTC-09:30"]),
    st.datetimes(datetime(2027, 1, 1), datetime(2040, 1, 1), timezones=st.just(UTC)),
)
def test_a_daily_time_is_never_missed_or_doubled(time_of_day, zone, now):
    due = next_daily(time_of_day.isoformat(), zone, now.timestamp())
    assert 0 < due - now.timestamp() <= 25 * 3600
    assert 23 * 3600 <= next_daily(time_of_day.isoformat(), zone, due) - due <= 25 * 3600
