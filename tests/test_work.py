from engine import Work
from engine.work import report


def test_the_time_left_follows_each_steps_own_pace(monkeypatch):
    seen = []
    steps = [(0, "Fetching", 0, 100), (1, "Fetching", 1, 100), (20, "Fetching", 10, 100)]
    steps += [(30, "Converting", 4, 24), (34, "Converting", 8, 24), (40, "Loading", 0, None)]
    with Work(lambda progress: seen.append(str(progress))):
        for now, *step in steps:
            monkeypatch.setattr("engine.work.time.monotonic", lambda now=now: now)
            report(*step)
    assert seen == [
        "Fetching: 0%",
        "Fetching: 1%",
        "Fetching: 10%, about 3 min left",
        "Converting: 17%",
        "Converting: 33%, about 20 s left",
        "Loading…",
    ]
