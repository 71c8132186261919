import threading

import pytest

from engine import Engine, FrostlineError, Settings, UnavailableError, Work
from engine.models.prompts import Example, Prompt, Task
from engine.models.writer import get_writer
from tests.models import llama_cpp
from tests.models.fake_chat import chat_server, completion

PROMPT = Prompt("Opposites.", (Example("up", "down"),))


def write(remote, *tasks):
    return get_writer(Engine(Settings(models={"remote": remote})).resources).write(PROMPT, tasks)


def test_examples_become_turns_and_only_our_own_key_is_sent(monkeypatch):
    monkeypatch.setenv("FROSTLINE_REMOTE_KEY", "ours")
    for name in ("API_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "another program's")
    seen = []
    with chat_server(lambda *request: seen.append(request) or completion("cold")) as remote:
        assert write(remote, Task("hot"))[0].text == "cold"
    ((body, headers),) = seen
    assert [turn["role"] for turn in body["messages"]] == ["system", "user", "assistant", "user"]
    assert body["messages"][-1]["content"] == "Text: hot\nAnswer:"
    assert headers["Authorization"] == "Bearer ours"
    assert "another" not in str(headers)


def test_answers_keep_their_tasks_order():
    with chat_server(lambda body, _: completion(body["messages"][-1]["content"].split()[1])) as remote:
        assert [each.text for each in write(remote, *map(Task, "abcdefghi"))] == list("abcdefghi")


@pytest.mark.parametrize(
    ("task", "said", "text", "finished"),
    [
        (Task("a"), completion("Answer: cold\n\nI hope that helps!"), "cold", True),
        (Task("a", start="Very"), completion("Very cold"), "Very cold", True),
        (Task("a", start="One\n", lines=2), completion("Two\nThree"), "One\nTwo", True),
        (Task("a"), completion("cold and", "length"), "cold and", False),
        (Task("a"), completion(None), "", True),
    ],
)
def test_an_answer_is_cut_as_a_local_one_is(task, said, text, finished):
    with chat_server(lambda *_: said) as remote:
        (answer,) = write(remote, task)
    assert (answer.text, answer.finished) == (text, finished)


@pytest.mark.parametrize(
    ("said", "cause"),
    [
        ((429, "{}"), "rate limit"),
        ((401, '{"error": {"message": "secret"}}'), "FROSTLINE_REMOTE_KEY"),
        ((404, "{}"), "no such model"),
        ((500, "<h1>secret</h1>"), "HTTP 500"),
        ((200, "<h1>secret</h1>"), "did not answer with a chat completion"),
        ((200, "{secret"), "did not answer with a chat completion"),
        ((200, '{"choices": []}'), "did not answer with a chat completion"),
        (completion(["secret"]), "did not answer with a chat completion"),
    ],
)
def test_a_failure_names_its_cause_and_quotes_nothing(said, cause):
    with chat_server(lambda *_: said) as remote, pytest.raises(UnavailableError, match=cause) as failure:
        write(remote, Task("hot"))
    assert "secret" not in str(failure.value)


def test_a_server_that_is_slow_or_gone_is_named():
    over = threading.Event()
    with chat_server(lambda *_: over.wait() and completion("late")) as remote:
        with pytest.raises(UnavailableError, match=r"127\.0\.0\.1 gave no answer in 0\.05 s"):
            write(remote | {"timeout_seconds": 0.05}, Task("hot"))
        over.set()
    with pytest.raises(UnavailableError, match="could not be reached"):
        write(remote, Task("hot"))


def test_a_request_can_be_cancelled_while_the_server_thinks():
    work, over = Work(), threading.Event()

    def think(*_):
        work.cancelled = True
        return over.wait() and completion("late")

    with chat_server(think) as remote, work:
        with pytest.raises(FrostlineError, match="cancelled"):
            write(remote, Task("hot"))
        over.set()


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
