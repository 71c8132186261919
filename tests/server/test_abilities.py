import pytest

from engine import Engine


@pytest.fixture
def engine(config):
    return Engine(config)


@pytest.mark.parametrize(("settings", "writer"), [({}, True), ({"MODELS__WRITER": "none"}, False)])
def test_the_listing_says_whether_there_is_a_writer(client, writer):
    assert client.get("/v1/commands").json()["abilities"] == {"writer": writer}
