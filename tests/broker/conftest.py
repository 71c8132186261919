import shutil
from contextlib import closing

import pytest

from bot.core.blocking import open_blocking
from bot.core.config import Config


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, environment):
    pytest.importorskip("taskiq_redis", reason="The broker extra is not installed.")
    if not shutil.which("redis-server"):
        pytest.skip("redis-server is not installed.")
    from tests.broker.cluster import Cluster

    with closing(Cluster(tmp_path_factory.mktemp("redis"))) as cluster:
        yield cluster


@pytest.fixture
def bot(cluster, config, monkeypatch):
    """The bot's core, with two workers."""
    cluster.have_workers(2)
    for name in ("ABSENCE_SECONDS", "SILENCE_SECONDS", "TIMEOUT_SECONDS"):  # A slow worker is not a lost one.
        monkeypatch.setattr(f"bot.core.broker.engine.{name}", 60)
    monkeypatch.setenv("FROSTLINE_BROKER__URL", cluster.url)
    with open_blocking(Config()) as app:
        yield app
