"""What the Telegram front adds to a request, beside a bare python-telegram-bot echo bot.

python -m benchmarks.telegram

Each bot is a process of its own, talking to the fake Bot API. Frostline answers `/predict` by its quickest
method, with storage on and pacing off. Telegram allows 30 messages a second, so any rate above that is spare.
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
USERS = 100
BURST = 500
SINGLES = 50
OPENINGS = ["thanks for the", "I can't wait to", "the mayor said that", "it was a", "see you", "one of the"]


@dataclass(frozen=True)
class Run:
    answer_ms: float
    per_second: float
    cpu_ms: float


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


def answers(api: FakeTelegram) -> int:
    """Progress messages, which are silent, do not count."""
    return sum("disable_notification" not in call for call in api.called("sendMessage"))


def burst(api: FakeTelegram, updates: int) -> float:
    """Seconds from the burst's arrival to its last answer."""
    with api.lock:
        drawn, expected = api.draw_count + updates, answers(api) + updates
        for number in range(updates):
            api.person(1 + number % USERS).say(f"/predict {OPENINGS[number % len(OPENINGS)]}")
        started = time.perf_counter()
    api.wait(lambda: api.draw_count >= drawn and answers(api) >= expected, 300)
    return time.perf_counter() - started


def measure(arguments: tuple[str, ...]) -> Run:
    with (
        tempfile.TemporaryDirectory() as folder,
        FakeTelegram() as api,
        bot_process(api, Path(folder), arguments, predict__method="kneser-ney") as process,
    ):
        burst(api, 1)
        burst(api, USERS)
        single = statistics.median(burst(api, 1) for _ in range(SINGLES))
        usage = psutil.Process(process.pid)
        before = sum(usage.cpu_times()[:2])
        seconds = burst(api, BURST)
        cpu = sum(usage.cpu_times()[:2]) - before
    sent = [message for messages in api.drawn.values() for message in messages]
    if arguments == SERVE and not all("reply_markup" in message for message in sent):
        sys.exit("Some answers were not predictions.")
    return Run(1000 * single, BURST / seconds, 1000 * cpu / BURST)


def main() -> None:
    print(f"| Bot | One update, median | Updates a second, from {USERS} users | CPU per update |")
    print("|---|---|---|---|")
    for name, arguments in (("echo", ECHO), ("Frostline, `kneser-ney`", SERVE)):
        run = measure(arguments)
        print(
            f"| {name} | {run.answer_ms:.1f} ms | {run.per_second:,.0f} | {run.cpu_ms:.2f} ms |", flush=True
        )


if __name__ == "__main__":
    run_echo_bot() if sys.argv[1:] == ["echo"] else main()
