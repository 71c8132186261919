import base64
import json
import logging
import socket
import urllib.error
import urllib.request

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.corpus.test_chats import EXPORT
from tests.server import plugin
from tests.server.conftest import bearer

STREAM = {"Accept": "text/event-stream"}
ONE_MEGABYTE = {"SERVER__MAX_BODY_MB": "1"}


def events(lines):
    for line in lines:
        if line.startswith("event: "):
            yield line.removeprefix("event: "), json.loads(next(lines).removeprefix("data: "))


def begin_post(server, path, header, body=b""):
    """A connection on which a request has been started by hand."""
    connection = socket.create_connection(("127.0.0.1", int(server.url.rpartition(":")[2])), timeout=30)
    head = f"POST {path} HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer {server.key}\r\n{header}\r\n\r\n"
    connection.sendall(head.encode() + body)
    return connection


def texts(client, **request):
    return [entry["text"] for entry in client.get("/v1/history", **request).json()["entries"]]


def test_a_command_answers_with_its_own_fields(client):
    reply = client.post("/v1/commands/shout", json={"text": "né 🌲", "times": 2}).json()
    assert (reply["text"], reply["length"]) == ("NÉ 🌲!!", 6)


def test_a_built_in_command_keeps_the_contract(client):
    body = {"text": "Thank you so", "method": "kneser-ney", "top": 2}
    words = client.post("/v1/commands/predict", json=body).json()["words"]
    assert [set(word) for word in words] == [{"word", "probability"}] * 2


def test_a_program_must_say_whose_messages_to_learn_from(client):
    export = {"name": "result.json", "data": base64.b64encode(json.dumps(EXPORT).encode()).decode()}

    def train(**options):
        return client.post("/v1/commands/train", json={"text": "club", "file": export, **options})

    assert (refused := train()).status_code == 422
    assert "by “A”, “B”. Set the option `author`" in refused.json()["error"]
    offered = [button["options"] for (button,) in train(offer_authors=True).json()["buttons"]]
    assert offered == [{"author": "A"}, {"author": "B"}, {"everyone": True}]
    assert "club" not in client.get("/v1/style").text
    assert "3 words" in train(author="A").json()["text"]
    assert "4 words" in train(everyone=True).json()["text"]
    client.post("/v1/commands/style", json={"delete": "club", "confirm": True}).raise_for_status()


def test_a_body_saved_with_a_byte_order_mark_and_sent_as_curl_does(client):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    response = client.post(
        "/v1/commands/shout", content='{"text": "é"}\r\n'.encode("utf-8-sig"), headers=form
    )
    assert response.json()["text"] == "É!"


def test_files_travel_as_base64(client):
    file = {"name": "a.bin", "data": base64.b64encode(b"\xfb\xff\xfe").decode()}
    (back,) = client.post("/v1/commands/mirror", json={"file": file}).json()["files"]
    assert base64.urlsafe_b64decode(back["data"]) == b"\xfe\xff\xfb"


def test_each_failure_has_its_status_and_names_its_cause(client):
    for name, body, status, cause in [
        ("shuot", b"{}", 404, "Did you mean /shout?"),
        ("shout", b"{}", 422, "`text` is required"),
        ("shout", b'{"text": 5}', 422, "`text`"),
        ("shout", b'{"text": "a", "times": 9}', 422, "`times`"),
        ("shout", b'{"text": "a", "times": true}', 422, "`times` must be a JSON integer"),
        ("shout", b'{"text": "a", "time": 2}', 422, "Did you mean `times`?"),
        ("shout", b'{"text": "a", "times": NaN}', 422, "not JSON"),
        ("shout", b'{"text": "\\ud800"}', 422, "not JSON"),
        ("shout", b"[" * 100_000, 422, "not JSON"),
        ("shout", b'{"text": "\xe9"}', 422, "not UTF-8"),
        ("shout", b'["a"]', 422, "JSON object"),
        ("shout?history=no", b'{"text": "a"}', 422, "true or false"),
        ("shout", b'{"text": "%s"}' % (b"a" * 100_001), 413, "100,000"),
        ("crash", b'{"text": "bug"}', 500, "/crash failed"),
        ("crash", b'{"text": "model"}', 503, "No model."),
        ("dawdle", b"", 504, "was stopped"),
    ]:
        response = client.post(f"/v1/commands/{name}", content=body)
        assert (response.status_code, list(response.json())) == (status, ["error"]), cause
        assert cause in response.json()["error"]


def test_the_fixed_routes_fail_in_the_same_form(client):
    responses = [
        client.get("/v1/nothing"),
        client.get("/v1/commands/shout"),
        client.get("/v1/history?limit=0"),
        client.put("/v1/style", content=b"\xff"),
        client.put("/v1/style", content=b'{"style": "\\ud800"}'),
    ]
    assert [response.status_code for response in responses] == [404, 405, 422, 422, 422]
    assert all(list(response.json()) == ["error"] for response in responses)


def test_health_fails_while_the_disk_is_full(server, client):
    database = server.app.database
    server.wait(database.read("PRAGMA max_page_count = 1"))
    assert "not in your history" in client.post("/v1/commands/shout", json={"text": "a" * 50_000}).text
    response = client.get("/healthz")
    assert (response.status_code, "disk is full" in response.json()["error"]) == (503, True)
    server.wait(database.read("PRAGMA max_page_count = 100000"))
    client.post("/v1/commands/shout", json={"text": "a"})
    assert client.get("/healthz").status_code == 200


def test_only_health_and_the_page_are_open(client):
    del client.headers["Authorization"]
    for path in ("/healthz", "/", "/static/main.js"):
        assert client.get(path).status_code == 200
    for path in ("/v1/commands", "/v1/history", "/v1/style", "/openapi.json", "/metrics", "/mcp", "/other"):
        for headers in ({}, bearer("frost_wrong"), {"Authorization": b"Bearer \xff"}):
            response = client.get(path, headers=headers)
            assert (response.status_code, response.headers["WWW-Authenticate"]) == (401, "Bearer")
    assert client.post("/v1/commands/shout", json={"text": "a"}).status_code == 401
    assert client.get("/static/%2e%2e/__init__.py").status_code == 404


def test_each_key_has_its_own_history_even_under_an_old_name(server, client):
    for text in ("one", "two", "three"):
        client.post("/v1/commands/shout", json={"text": text})
    client.post("/v1/commands/shout?history=false", json={"text": "unrecorded"})
    assert texts(client) == ["three", "two", "one"]
    assert texts(client, params={"skip": 1, "limit": 1}) == ["two"]
    assert [client.get(f"/v1/history?limit={limit}").json()["more"] for limit in (2, 3)] == [True, False]
    server.revoke("test")
    assert client.get("/v1/history").status_code == 401
    assert texts(client, headers=bearer(server.new_key("test"))) == []


def test_forgetting_leaves_the_key_working(client):
    client.post("/v1/commands/shout", json={"text": "one"})
    assert client.post("/v1/commands/forget").status_code == 200
    assert texts(client) == []


@pytest.mark.parametrize("settings", [{"SERVER__REQUESTS_PER_MINUTE": "2"}])
def test_each_key_has_its_own_rate_limit(server, client):
    responses = [client.post("/v1/commands/shout", json={"text": "a"}) for _ in range(3)]
    assert [response.status_code for response in responses] == [200, 200, 429]
    assert 1 <= int(responses[2].headers["Retry-After"]) <= 30
    assert client.get("/v1/commands", headers=bearer(server.new_key("other"))).status_code == 200


def test_a_chosen_style_serves_later_requests(client):
    def predict(**options):
        return client.post(
            "/v1/commands/predict", json={"text": "the", "method": "backoff", **options}
        ).json()

    usual = predict()
    assert client.put("/v1/style", json={"style": "News"}).json()["style"] == "news"
    assert predict() == predict(style="news") != usual
    refusal = client.put("/v1/style", json={"style": "newz"}).json()["error"]
    assert "“newz”. Use one of: chat, blogs, news" in refusal
    assert client.get("/v1/style").json()["style"] == "news"
    client.put("/v1/style", json={"style": ""})
    assert predict() == usual


@pytest.mark.parametrize("settings", [ONE_MEGABYTE])
def test_an_oversized_body_is_refused_before_it_has_been_sent(server):
    chunk = b"100001\r\n" + b" " * 0x100001 + b"\r\n"
    for path in ("/v1/commands/shout", "/mcp", "/telegram"):
        for header, body in [("Content-Length: 9000000000", b""), ("Transfer-Encoding: chunked", chunk)]:
            with begin_post(server, path, header, body) as connection:
                assert connection.recv(4096).startswith(b"HTTP/1.1 413")


@pytest.mark.parametrize("settings", [ONE_MEGABYTE])
def test_a_client_that_sends_everything_first_still_reads_the_refusal(server):
    request = urllib.request.Request(f"{server.url}/v1/commands/shout", b" " * 20_000_000, bearer(server.key))
    with pytest.raises(urllib.error.HTTPError) as refused:
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)
    assert (refused.value.code, "1 MB" in json.load(refused.value)["error"]) == (413, True)


@pytest.mark.parametrize(
    ("fail", "last"),
    [
        (False, ("reply", {"text": "Released."})),
        (True, ("error", {"error": "It went wrong late.", "status": 422})),
    ],
)
def test_progress_arrives_while_the_command_runs(client, fail, last):
    with client.stream("POST", "/v1/commands/hold", json={"fail": fail}, headers=STREAM) as response:
        stream = events(response.iter_lines())
        assert next(stream) == (
            "progress",
            {"label": "Holding", "done": 1, "total": 2, "preview": "so far", "seconds_left": None},
        )
        plugin.release.set()
        assert list(stream)[-1] == last


def test_a_stream_that_fails_at_once_keeps_its_status(client):
    assert (
        client.post("/v1/commands/shout", json={"text": "a", "times": 0}, headers=STREAM).status_code == 422
    )


@pytest.mark.parametrize("accept", ["application/json", "text/event-stream"])
def test_a_client_that_leaves_cancels_its_job(server, client, accept, caplog):
    with begin_post(server, "/v1/commands/hold", f"Accept: {accept}"):
        assert plugin.started.wait(30)
    assert plugin.stopped.wait(30)
    assert texts(client) == []
    assert not [record for record in caplog.records if record.levelno >= logging.WARNING]


def test_the_listing_and_the_schema_follow_the_registry(server, client):
    def offered():
        listed = {command["name"] for command in client.get("/v1/commands").json()["commands"]}
        paths = client.get("/openapi.json").json()["paths"]
        assert listed == {path.rpartition("/")[2] for path in paths if path.startswith("/v1/commands/")}
        return listed

    assert {"shout", "help"} <= offered()
    server.offer()
    assert "shout" not in offered()
    assert client.post("/v1/commands/shout", json={"text": "a"}).status_code == 404


def test_metrics_and_logs_count_requests_and_hold_no_text(server, client, caplog):
    caplog.set_level(logging.DEBUG, "bot")
    client.post("/v1/commands/shout", json={"text": "marmalade"})
    client.post("/v1/commands/marmalade?marmalade")
    page = client.get("/metrics").text
    samples = {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(page)
        for sample in family.samples
    }
    assert samples["frostline_command_seconds_count", "shout", "ok"] == 1
    assert samples["frostline_http_responses_total", "404"] == 1
    assert samples["frostline_requests_in_flight",] == 0
    assert "POST /v1/commands/shout 200" in caplog.text
    logged = page + str([vars(record) for record in caplog.records if record.name.startswith("bot")])
    assert "marmalade" not in logged
    assert server.key not in logged


def test_a_job_that_outlasts_a_shutdown_is_told_so(monkeypatch, request):
    monkeypatch.setattr("bot.fronts.http.listener.GRACE_SECONDS", 0)
    server = request.getfixturevalue("server")
    with begin_post(server, "/v1/commands/hold", "Accept: */*") as connection:
        assert plugin.started.wait(30)
        server.stop()
        assert connection.recv(4096).startswith(b"HTTP/1.1 503")
    assert plugin.stopped.wait(30)


def test_a_search_ignores_case_accents_and_the_shape_of_quotes(client):
    for text in ("It’s the École", 'a "naive" 9-5 Ёлка'):
        client.post("/v1/commands/mirror", json={"text": text})
    for search, count in {"it's ecole": 1, "e\u0301cole": 1, "“NAÏVE” 9–5 елка": 1, "e": 2, "9+5": 0}.items():
        assert len(client.get("/v1/history", params={"search": search}).json()["entries"]) == count, search
