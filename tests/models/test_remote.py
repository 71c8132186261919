"""A remote writer, against fakes that refuse and think as real servers do, and against llama.cpp."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from engine import Engine, FrostlineError, Settings, UnavailableError, Work
from engine.models.writer.loading import get_writer
from engine.models.writer.types import Example, Prompt, Request
from tests.models import llama_cpp
from tests.models.fake_chat import chat_server, completion

PROMPT = Prompt("Opposites.", (Example("up", "down"),), fixed=True)
HOT = Request("hot")


def writer(remote):
    return get_writer(Engine(Settings(models={"remote": remote})).resources)


def write(remote, *requests):
    return [each.text for each in writer(remote).write(PROMPT, requests or [HOT])]


def error(status, message, **more):
    return status, json.dumps({"error": {"message": message, **more}})


def openai_reasoning(body, _):
    for name in ("chat_template_kwargs", "max_tokens", "temperature", "reasoning_effort"):
        if name in body:
            advice = " Use 'max_completion_tokens' instead." * (name == "max_tokens")
            return error(400, f"Unsupported parameter: '{name}' is not supported with this model.{advice}")
    if body["max_completion_tokens"] < 1000:
        return error(
            400, "Could not finish the message because max_tokens or model output limit was reached."
        )
    return completion("cold")


def gemini(body, _):
    if unknown := body.keys() & {"seed", "chat_template_kwargs"}:
        return 400, json.dumps([{"error": {"message": f'Unknown name "{min(unknown)}": Cannot find field.'}}])
    return completion("cold") if body["max_tokens"] > 1000 else completion("co", "length")


def openrouter(body, _):
    if "reasoning_effort" in body:
        return error(400, "Reasoning is mandatory for this endpoint and cannot be disabled.")
    return completion("cold") if body["max_tokens"] > 1000 else completion(None, "length", reasoning="Hm")


def small_vllm(body, _):
    if body["max_tokens"] > 4096:
        return 400, json.dumps(
            {"object": "error", "message": "This model's maximum context length is 4096 tokens."}
        )
    return (
        completion("<think>\nHm.\n</think>\n\ncold")
        if body["max_tokens"] > 1000
        else completion("<think>", "length")
    )


def ollama(body, _):
    return completion("cold") if body.get("reasoning_effort") == "none" else completion("", "length")


def anthropic(body, _):
    return (
        error(400, "`temperature` is deprecated for this model.")
        if "temperature" in body
        else completion("cold")
    )


def test_examples_become_turns_and_the_key_is_sent_past_any_proxy(monkeypatch):
    monkeypatch.setenv("FROSTLINE_REMOTE_KEY", "ours")
    for name in ("ALL_PROXY", "HTTP_PROXY", "http_proxy"):
        monkeypatch.setenv(name, "http://127.0.0.1:9")
    seen = []
    with chat_server(lambda *request: seen.append(request) or completion("cold")) as remote:
        assert write(remote) == ["cold"]
    ((body, headers),) = seen
    assert [(turn["role"], turn["content"]) for turn in body["messages"]] == [
        *(("system", "Opposites."), ("user", "up"), ("assistant", "down"), ("user", "hot"))
    ]
    assert headers["Authorization"] == "Bearer ours"


@pytest.mark.parametrize("server", [openai_reasoning, gemini, openrouter, small_vllm, ollama, anthropic])
def test_a_url_and_a_name_are_enough_and_what_was_refused_is_remembered(server):
    calls = []
    with chat_server(lambda *request: calls.append(1) or server(*request)) as remote:
        ours = writer(remote)
        assert ours.write(PROMPT, [HOT])[0].text == "cold"
        calls.clear()
        assert ours.write(PROMPT, [HOT])[0].text == "cold"
    assert len(calls) == (2 if server is small_vllm else 1)


def test_answers_keep_their_order_and_users_are_served_side_by_side():
    both = threading.Barrier(2, timeout=60)

    def echo(body, _):
        if (text := body["messages"][-1]["content"]) in "ax":
            both.wait()
        return completion(text)

    with chat_server(echo) as remote, ThreadPoolExecutor() as pool:
        ours = writer(remote)
        first, second = pool.map(
            lambda texts: ours.write(PROMPT, list(map(Request, texts))), ["abcdefghijk", "x"]
        )
    assert "".join(each.text for each in first + second) == "abcdefghijkx"
    assert ours.cost([HOT]) == 0


@pytest.mark.parametrize(
    ("asked", "said", "text", "finished"),
    [
        (HOT, completion("Answer: cold\n\nI hope that helps!"), "cold", True),
        (HOT, completion("Sure! Here is the opposite:\n\ncold"), "cold", True),
        (
            Request("Here is the plan: go"),
            completion("Here is the plan: stay"),
            "Here is the plan: stay",
            True,
        ),
        (Request("a", opening="<b>\n", stop="</b>"), completion("Well. <b>cold</b>"), "cold", True),
        (HOT, completion([{"type": "text", "text": "cold"}]), "cold", True),
        (HOT, completion("cold and", "length"), "cold and", False),
        (HOT, completion("cold and", "content_filter: OTHER"), "cold and", False),
        (Request("a", max_tokens=1), completion("c" * 999), "c" * 8, False),
    ],
)
def test_an_answer_is_cut_as_a_local_one_is(asked, said, text, finished):
    with chat_server(lambda *_: said) as remote:
        (answer,) = writer(remote).write(PROMPT, [asked])
    assert (answer.text, answer.finished) == (text, finished)


@pytest.mark.parametrize(
    ("said", "cause"),
    [
        ((429, "{}"), "rate limit"),
        (
            error(429, "You exceeded your current quota.", code="insufficient_quota"),
            "exceeded your current quota",
        ),
        (error(401, "Incorrect API key: sec…"), "FROSTLINE_REMOTE_KEY"),
        (error(403, "The key secret may not use this model."), "may not use this model"),
        (error(200, "Provider returned error", metadata={"raw": "overloaded"}), "overloaded"),
        (
            (200, json.dumps({"choices": [{"message": {"content": "co"}, "error": {"message": "died"}}]})),
            "died",
        ),
        ((404, "{}"), "no such model"),
        ((500, "<h1>secret</h1>"), "HTTP 500"),
        ((200, "<h1>secret</h1>"), "did not answer with a chat completion"),
        ((200, '{"choices": []}'), "did not answer with a chat completion"),
        ((200, "[" * 100_000), "did not answer with a chat completion"),
        (completion("\ud800"), "did not answer with a chat completion"),
        (completion("a" * 2**21), "over 1 MB"),
        (completion(None), "empty answer"),
        (completion("<think>Hm", "length"), "never answered"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_failure_names_its_cause_and_never_the_key(said, cause, monkeypatch):
    monkeypatch.setenv("FROSTLINE_REMOTE_KEY", "secret")
    with chat_server(lambda *_: said) as remote, pytest.raises(UnavailableError, match=cause) as failure:
        write(remote)
    assert "sec" not in str(failure.value)


def keeping_alive(closed):
    try:
        for _ in range(6000):
            yield "\n"
            time.sleep(0.01)
    finally:
        closed.set()


def test_a_server_that_never_ends_or_is_gone_is_named():
    with (
        chat_server(lambda *_: (200, keeping_alive(threading.Event()))) as remote,
        pytest.raises(UnavailableError, match=r"127\.0\.0\.1 gave no answer in 0\.2 s"),
    ):
        write(remote | {"timeout_seconds": 0.2})
    with pytest.raises(UnavailableError, match="could not be reached"):
        write(remote)


def test_cancelling_closes_the_connection():
    work, closed = Work(), threading.Event()

    def think(*_):
        work.cancelled = True
        return 200, keeping_alive(closed)

    with chat_server(think) as remote, work:
        with pytest.raises(FrostlineError, match="cancelled"):
            write(remote)
        assert closed.wait(30)


def test_a_real_llama_cpp_server_writes(engine):
    file = llama_cpp.gguf_file(engine.resources, "HuggingFaceTB/SmolLM2-135M-Instruct")
    examples = [(f"What is the capital of {a}?", b) for a, b in [("Spain", "Madrid"), ("Japan", "Tokyo")]]
    with llama_cpp.serving(file, threads=1) as address:
        remote = Engine(Settings(models={"remote": {"url": f"{address}/v1", "model": "small"}}))
        answer = remote.generate(
            "Answer.", "What is the capital of France?", examples=examples, temperature=0
        )
        assert "Paris" in answer
        with pytest.raises(UnavailableError, match="HTTP 400"):
            remote.generate("Answer.", "word " * 5000)
