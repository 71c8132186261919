"""Updates per second through `frostline serve`, beside a bare python-telegram-bot echo bot.

python -m benchmarks.telegram

Each bot is a process of its own that drains a burst from the fake Bot API. Frostline runs with storage on
and pacing off. Rounds alternate between the bots, and the median counts.
"""

import os
import statistics
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

from tests.telegram.fake_api import FakeTelegram
from tests.telegram.process import SERVE, bot_process

ECHO = ("-m", "benchmarks.telegram", "echo")
UPDATES = 1000
ROUNDS = 3
OPENINGS = ["thanks for the", "I can't wait to", "the mayor said that", "it was a", "see you", "one of the"]


@dataclass(frozen=True)
class Run:
    per_second: float
    cpu_ms: float
    first_answer_seconds: float


def run_echo_bot() -> None:
    from telegram import Update
    from telegram.ext import ApplicationBuilder, MessageHandler, filters

    async def echo(update: Update, _: object) -> None:
        if update.message and update.message.text:
            await update.message.reply_text(update.message.text)

    root, token = os.environ["FROSTLINE_TELEGRAM__API_URL"], os.environ["TELEGRAM_BOT_TOKEN"]
    application = ApplicationBuilder().token(token).base_url(f"{root}/bot").build()
    application.add_handler(MessageHandler(filters.TEXT, echo))
    application.run_polling()


def burst(api: FakeTelegram, updates: int, users: int) -> float:
    """Seconds from the burst's arrival to its last answer."""
    with api.lock:
        expected = api.draw_count + updates
        for number in range(updates):
            api.person(1 + number % users).say(f"/predict {OPENINGS[number % len(OPENINGS)]}")
        started = time.perf_counter()
    api.wait(lambda: api.draw_count >= expected, 300)
    return time.perf_counter() - started


def measure(arguments: tuple[str, ...], users: int) -> Run:
    with (
        tempfile.TemporaryDirectory() as folder,
        FakeTelegram() as api,
        bot_process(api, Path(folder), arguments, predict__method="kneser-ney") as process,
    ):
        first_answer = burst(api, 1, 1)
        burst(api, 200, users)
        usage = psutil.Process(process.pid)
        before = sum(usage.cpu_times()[:2])
        seconds = burst(api, UPDATES, users)
        cpu = sum(usage.cpu_times()[:2]) - before
    answers = [message for messages in api.drawn.values() for message in messages]
    if arguments == SERVE and not all("reply_markup" in answer for answer in answers):
        sys.exit("Some answers were not predictions.")
    return Run(UPDATES / seconds, 1000 * cpu / UPDATES, first_answer)


def main() -> None:
    print("| Users | Bot | Updates a second | Share of echo's | CPU per update | Start to first answer |")
    print("|---|---|---|---|---|---|")
    for users in (200, 1):
        rounds = [(measure(ECHO, users), measure(SERVE, users)) for _ in range(ROUNDS)]
        echo, ours = (
            Run(*(statistics.median(vars(run)[name] for run in runs) for name in vars(runs[0])))
            for runs in zip(*rounds, strict=True)
        )
        for name, run in (("echo", echo), ("Frostline, `kneser-ney`", ours)):
            print(
                f"| {users} | {name} | {run.per_second:,.0f} | {run.per_second / echo.per_second:.0%}"
                f" | {run.cpu_ms:.2f} ms | {run.first_answer_seconds:.1f} s |",
                flush=True,
            )


if __name__ == "__main__":
    run_echo_bot() if sys.argv[1:] == ["echo"] else main()
