"""What listeners and stored jobs cost everyone else.

python -m benchmarks.plugins

`frostline serve` runs against the fake Bot API, once bare and once with 20 listeners and 100,000 stored jobs.
A message's cost is the bot's processor time over a burst of group messages that match nothing. Then all
the jobs fall due at once, with pacing on, and a user times `/privacy` while they go out.
"""

import asyncio
import sqlite3
import statistics
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

import psutil

from bot.core.app import open_app
from bot.core.config import Config
from tests.telegram.fake_api import FakeTelegram
from tests.telegram.fake_api.people import BOT
from tests.telegram.process import bot_process

JOBS = 100_000
LISTENERS = 20
MESSAGES = 2000
ROUNDS = 3
PACE_SECONDS = 20
NO_MODELS = dict.fromkeys(("models__language", "models__masked", "models__writer"), "none")
GROUP = -5
FIRST_USER = 1000
CHATTER = "I was going to say that the meeting on Thursday has moved to the small room, so bring a chair"

PLUGIN = """\
from bot.plugin import Reply, command, listen

@command()
def chime(text: str) -> Reply:
    return Reply(text)
""" + "".join(
    f"\n@listen(r'(?i)\\b(?:topic{number}|(\\d+) units{number})\\b')\ndef ear{number}(): ...\n"
    for number in range(LISTENERS)
)


async def migrate(data: Path) -> None:
    async with open_app(Config().model_copy(update={"data_dir": data})):
        pass


def stock(data: Path) -> None:
    """Install the listeners, and store one job for each of many users, due next year."""
    asyncio.run(migrate(data))
    (data / "plugins").mkdir(exist_ok=True)
    (data / "plugins" / "ears.py").write_text(PLUGIN)
    sql = """
        INSERT INTO jobs (user, name, front, chat, private, plugin, command, request, due, zone, ahead, wake)
        VALUES (?1, '', ?2, ?1, true, 'ears', 'chime', '{"command": "chime", "text": "Ding"}', ?3, '', 0, ?3)
    """
    front, due = f"telegram:{BOT['id']}", round(time.time()) + 365 * 86_400
    with closing(sqlite3.connect(data / "frostline.db")) as database, database:
        database.executemany(sql, ((f"telegram:{FIRST_USER + number}", front, due) for number in range(JOBS)))


def message_cost(stocked: bool) -> float:
    """Milliseconds of the bot's processor time for a message that nothing answers."""
    with tempfile.TemporaryDirectory() as folder, FakeTelegram() as api:
        if stocked:
            stock(Path(folder) / "data")
        api.admin_in.add(GROUP)
        api.admins.add((GROUP, 1))
        with bot_process(api, Path(folder), **NO_MODELS) as process:
            admin, usage, costs = api.person(1, chat=GROUP), psutil.Process(process.pid), []
            if stocked:
                api.person(1).ask("/chime loaded")
            assert ("ears: on" in admin.ask("/listen on")["text"]) == stocked
            for _ in range(ROUNDS):
                before = sum(usage.cpu_times()[:2])
                with api.lock:
                    for number in range(MESSAGES):
                        api.person(2 + number % 50, chat=GROUP).say(CHATTER)
                api.wait(lambda: not api.unconfirmed, 300)
                costs.append(1000 * (sum(usage.cpu_times()[:2]) - before) / MESSAGES)
    return statistics.median(costs)


def pace() -> tuple[float, float, list[float], int]:
    """Messages a second, the bot's processor ms for each, the user's waits, and the jobs sent twice."""
    with tempfile.TemporaryDirectory() as folder, FakeTelegram() as api:
        stock(data := Path(folder) / "data")
        for number in range(JOBS):
            api.person(FIRST_USER + number).message()  # The fake knows only the chats that have had one.
        with closing(sqlite3.connect(data / "frostline.db")) as database, database:
            database.execute("UPDATE jobs SET due = ?1, wake = ?1", (round(time.time()),))
        with bot_process(api, Path(folder), telegram__pacing="true", **NO_MODELS) as process:
            api.wait(lambda: api.draw_count > 100, 300)
            usage = psutil.Process(process.pid)
            used = sum(usage.cpu_times()[:2])
            user, waits, before, started = api.person(1), [], api.draw_count, time.perf_counter()
            while (asked := time.perf_counter()) < started + PACE_SECONDS:
                user.ask("/privacy")
                waits.append(time.perf_counter() - asked)
                time.sleep(1)
            rate = (api.draw_count - before) / (time.perf_counter() - started)
            cost = 1000 * (sum(usage.cpu_times()[:2]) - used) / (api.draw_count - before)
        sent = Counter(call["chat_id"] for call in api.called("sendMessage") if call["text"] == "Ding")
    return rate, cost, waits, sum(times > 1 for times in sent.values())


def main() -> None:
    bare, stocked = message_cost(stocked=False), message_cost(stocked=True)
    print("| Measure | Result |\n|---|---|")
    print(f"| A message that matches nothing, bare | {bare:.2f} ms |")
    print(
        f"| With {LISTENERS} listeners and {JOBS:,} jobs | {stocked:.2f} ms ({stocked - bare:+.2f}) |",
        flush=True,
    )
    rate, cost, waits, repeats = pace()
    print(f"| Messages a second with {JOBS:,} jobs due; Telegram allows 30 | {rate:.1f} |")
    print(f"| The bot's processor time for each | {cost:.1f} ms |")
    print(
        f"| A user's wait meanwhile: median, longest | {statistics.median(waits):.2f} s, {max(waits):.2f} s |"
    )
    print(f"| Jobs sent twice | {repeats} |")


if __name__ == "__main__":
    main()
