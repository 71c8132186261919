import pytest

from bot.store.keys import Keys
from tests.server.conftest import bearer


@pytest.fixture
def new_link(server):
    return lambda: server.wait(Keys(server.app.database).create_link("test"))


def sign_in(client, link):
    return client.post("/v1/sign-in", json={"link": link}, headers={"Authorization": ""})


def test_a_link_works_once_and_is_no_key(client, new_link):
    link = new_link()
    assert client.get("/v1/history", headers=bearer(link)).status_code == 401
    assert sign_in(client, link).status_code == 200
    again = sign_in(client, link)
    assert again.status_code == 401
    assert "frostline keys link" in again.json()["error"]


def test_a_link_expires(client, new_link, monkeypatch):
    monkeypatch.setattr("bot.store.keys.LINK_MINUTES", -1)
    assert sign_in(client, new_link()).status_code == 401


def test_a_session_has_its_keys_data_until_it_signs_out_or_the_key_is_revoked(server, client, new_link):
    client.post("/v1/commands/shout", json={"text": "mine"})
    first, second = (bearer(sign_in(client, new_link()).json()["key"]) for _ in range(2))
    assert client.get("/v1/history", headers=first).json()["entries"][0]["text"] == "mine"
    assert client.delete("/v1/session", headers=first).status_code == 204
    assert client.delete("/v1/session").status_code == 204
    statuses = [client.get("/v1/session", headers=each).status_code for each in (first, second, {})]
    assert statuses == [401, 200, 200]
    unused = new_link()
    server.revoke("test")
    assert client.get("/v1/session", headers=second).status_code == 401
    assert sign_in(client, unused).status_code == 401


@pytest.mark.parametrize("origin", ["https://example.org", "http://localhost.example.org", "null"])
def test_mcp_refuses_a_page_at_another_origin(client, origin):
    ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
    assert client.post("/mcp", json=ping, headers={"Origin": origin}).status_code == 403


def test_a_front_that_can_ask_gets_the_question_and_nothing_is_erased(client):
    client.post("/v1/commands/shout", json={"text": "mine"})
    response = client.post("/v1/commands/forget?ask=true")
    assert (response.status_code, "cannot be undone" in response.json()["error"]) == (409, True)
    assert client.get("/v1/history").json()["entries"]
