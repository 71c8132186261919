import threading
import time

import pytest

from engine import Work
from engine.errors import CancelledError
from engine.models.runtime.turns import Scheduler


def queue(turns, request, job):
    """Start a thread that runs `job` in a turn, and return once it is waiting."""

    def run():
        try:
            with request, turns.take():
                job()
        except CancelledError:
            pass

    waiting, thread = len(turns._waiting), threading.Thread(target=run)
    thread.start()
    while len(turns._waiting) == waiting:
        time.sleep(0.001)
    return thread


def test_the_request_that_has_used_least_goes_first_and_a_cancelled_one_never():
    turns, order = Scheduler(), []
    requests = {name: Work() for name in ("spin", "sonnet", "gone", "predict", "next predict")}
    requests["spin"].model_seconds, requests["sonnet"].model_seconds = 3000, 1000
    with turns.take():
        threads = [
            queue(turns, work, lambda name=name: order.append(name)) for name, work in requests.items()
        ]
        requests["gone"].cancelled = True
    for thread in threads:
        thread.join()
    assert order == ["predict", "next predict", "sonnet", "spin"]


def test_turns_nest_and_count_their_time():
    turns = Scheduler()
    with Work() as request, turns.take(), turns.take():
        time.sleep(0.001)
    assert request.model_seconds > 0


def test_a_failure_passes_the_turn_on():
    turns, done = Scheduler(), []

    def fail():
        with turns.take():
            done.append(queue(turns, Work(), lambda: done.append("ran")))
            raise RuntimeError

    with pytest.raises(RuntimeError):
        fail()
    done[0].join()
    assert done[1] == "ran"
