"""Kills `frostline serve` at random moments under load, then checks that nothing was lost.

python -m benchmarks.soak [KILLS]
"""

import random
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from dataclasses import asdict, dataclass
from itertools import groupby
from pathlib import Path

from tests.telegram.fake_api import FakeTelegram
from tests.telegram.process import bot_process

USERS = range(1, 21)
REQUESTS_PER_SECOND = 150
SHARE_KILLED_WHILE_STARTING = 0.2
PATIENCE_SECONDS = 120


@dataclass(frozen=True)
class Outcome:
    kills: int
    requests: int
    unanswered: int
    users_out_of_order: int
    repeated_in_flight: int
    repeated_otherwise: int
    history_rows: int
    left_in_inbox: int
    integrity: str


class Crowd:
    """Users whose requests are all different, and whose answers repeat their text."""

    def __init__(self, api: FakeTelegram, chance: random.Random) -> None:
        self._api, self._chance = api, chance
        self.asked: dict[int, list[str]] = {user: [] for user in USERS}

    def write_for(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            self.write(self._chance.choice(USERS))
            time.sleep(1 / REQUESTS_PER_SECOND)

    def write(self, user: int) -> None:
        self.asked[user].append(f"Note {len(self.asked[user])} is about the")
        self._api.person(user).say(f"/predict method=kneser-ney {self.asked[user][-1]}")

    def answers(self, user: int) -> list[str]:
        return [message["text"].partition("\n")[0] for message in self._api.drawn[user]]


def soak(kills: int, folder: Path, seed: int = 0) -> Outcome:
    chance = random.Random(seed)
    in_flight: Counter[tuple[int, str]] = Counter()
    with FakeTelegram() as api:
        crowd = Crowd(api, chance)
        for _ in range(kills):
            with bot_process(api, folder):
                if chance.random() > SHARE_KILLED_WHILE_STARTING:
                    before = api.draw_count
                    for user in USERS:
                        crowd.write(user)
                    api.wait(lambda before=before: api.draw_count > before, PATIENCE_SECONDS)
                crowd.write_for(chance.uniform(0, 1))
            api.wait(lambda: not api.connections)
            # A user has one request in hand at a time, so only their latest answer can be unrecorded.
            in_flight.update((user, text) for user in USERS for text in crowd.answers(user)[-1:])
        with bot_process(api, folder) as process:
            for user in USERS:
                crowd.write(user)
            api.wait(
                lambda: all(crowd.asked[user][-1:] == crowd.answers(user)[-1:] for user in USERS),
                PATIENCE_SECONDS,
            )
            process.terminate()
            process.wait()
    return _judge(kills, crowd, in_flight, folder / "data" / "frostline.db")


def _judge(kills: int, crowd: Crowd, in_flight: Counter[tuple[int, str]], database: Path) -> Outcome:
    asked = Counter((user, text) for user in USERS for text in crowd.asked[user])
    answered = Counter((user, text) for user in USERS for text in crowd.answers(user))
    repeated = answered - asked
    with closing(sqlite3.connect(database)) as connection:
        history, inbox, integrity = connection.execute(
            "SELECT (SELECT count(*) FROM history), (SELECT count(*) FROM telegram_inbox), *"
            " FROM pragma_integrity_check"
        ).fetchone()
    return Outcome(
        kills=kills,
        requests=asked.total(),
        unanswered=(asked - answered).total(),
        users_out_of_order=sum(
            [text for text, _ in groupby(crowd.answers(user))] != crowd.asked[user] for user in USERS
        ),
        repeated_in_flight=(repeated & in_flight).total(),
        repeated_otherwise=(repeated - in_flight).total(),
        history_rows=history,
        left_in_inbox=inbox,
        integrity=integrity,
    )


def is_sound(outcome: Outcome) -> bool:
    faults = outcome.unanswered, outcome.users_out_of_order, outcome.repeated_otherwise, outcome.left_in_inbox
    return not any(faults) and outcome.history_rows == outcome.requests and outcome.integrity == "ok"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        outcome = soak(int(sys.argv[1]) if sys.argv[1:] else 50, Path(folder))
    print("| Soak | |\n|---|---|")
    for name, value in asdict(outcome).items():
        print(f"| {name.replace('_', ' ').capitalize()} | {value} |")
    sys.exit(not is_sound(outcome))


if __name__ == "__main__":
    main()
