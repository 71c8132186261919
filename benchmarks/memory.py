"""The memory of `frostline serve` with every default model loaded, and then under many users' requests.

python -m benchmarks.memory [REQUESTS]

The requests come by the fake Bot API, ten from each user. Most are `kneser-ney` predictions, so that the run
takes minutes; one in a hundred is a neural one, and a few are spins, segmentations and poems.
"""

import sys
import tempfile
from pathlib import Path

import psutil

from engine.corpus import starter
from tests.telegram.fake_api import FakeTelegram
from tests.telegram.process import bot_process

BURST = 100
REPORTS = 5
WORDS = f"{starter.text('blogs')} {starter.text('news')}".split()


def words(number, count):
    return " ".join(WORDS[number * 7 % (len(WORDS) - count) :][:count])


def message(number):
    if number % 10_000 == 1:
        return f"/poem {words(number, 2)}"
    if number % 2000 == 2:
        return f"/spin {words(number, 250)}"
    if number % 2000 == 3:
        return f"/segment {''.join(filter(str.isalpha, words(number, 30))).lower()}"
    return f"/predict {'method=kneser-ney ' * (number % BURST > 0)}{words(number, 10)}"


def main():
    total = int(sys.argv[1]) if sys.argv[1:] else 100_000
    with (
        FakeTelegram() as api,
        tempfile.TemporaryDirectory() as folder,
        bot_process(api, Path(folder)) as bot,
    ):
        people = [api.person(number + 1) for number in range(max(total // 10, BURST))]
        print("| Requests | Resident memory |\n|---|---|")
        for done in range(0, total, BURST):
            burst = [people[number % len(people)] for number in range(done, done + BURST)]
            for number, person in enumerate(burst, done):
                person.say(message(number))
            for person in burst:
                person.read(timeout=600)
            if not done or (done + BURST) % (total // REPORTS) == 0:
                resident = psutil.Process(bot.pid).memory_info().rss
                print(f"| {done + BURST:,} | {resident / 1e6:,.0f} MB |", flush=True)


if __name__ == "__main__":
    main()
