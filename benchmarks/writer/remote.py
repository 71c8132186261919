"""`correct` through `models.remote`, against a llama.cpp server that has the writer's model, thinking on."""

import re
import time
from collections.abc import Sequence

import httpx

from benchmarks.writer import peer
from engine import Engine, FrostlineError
from engine.models.writer.choice import choose_writer
from engine.settings import Remote
from tests.models import llama_cpp

SENTENCES = ("She dont like the new ofice.", "I am waiting here since two hours and nobody have called me.")
CONTEXT, TIMEOUT_SECONDS = 8192, 900


def thinking_by_default(engine: Engine) -> None:
    """As llama.cpp serves SmolLM3. The client has to turn the thinking off."""
    _correct(engine, "Thinking on, unless a request turns it off", SENTENCES)


def thinking_regardless(engine: Engine) -> None:
    """The template ignores the client's switch, which has to wait out the thoughts and leave them out."""
    folder = llama_cpp.checkpoint(engine.resources, choose_writer(engine.resources).name).folder
    template = "{%- set enable_thinking = true -%}" + llama_cpp.chat_template(folder)
    _correct(engine, "Thinking on, whatever a request says", SENTENCES[:1], chat_template=template)


def _correct(engine: Engine, title: str, sentences: Sequence[str], **parameters: object) -> None:
    settings = engine.settings
    print(f"| {title} | Answer | Seconds | Tokens read | Tokens written |\n" + "|---" * 5 + "|")
    with peer.server(
        engine, 1, n_ctx=CONTEXT, enable_reasoning=1, endpoint_metrics=True, **parameters
    ) as address:
        remote = Remote(url=f"{address}/v1", model="writer", timeout_seconds=TIMEOUT_SECONDS)
        models = settings.models.model_copy(update={"remote": remote})
        client = Engine(settings.model_copy(update={"models": models}))
        for sentence in sentences:
            before, start = _tokens(address), time.perf_counter()
            try:
                spun = client.spin(sentence, mode="correct", seed=0)
                answer = f"{spun.text} {spun.note}".strip()
            except FrostlineError as error:
                answer = f"Error: {error}"
            seconds = time.perf_counter() - start
            read, written = (now - then for now, then in zip(_tokens(address), before, strict=True))
            print(f"| {sentence} | {answer} | {seconds:.1f} | {read} | {written} |", flush=True)


def _tokens(address: str) -> list[int]:
    """How many the server has read and written so far."""
    metrics = httpx.get(f"{address}/metrics", timeout=TIMEOUT_SECONDS, trust_env=False).text
    counters = ("prompt_tokens_total", "tokens_predicted_total")
    return [int(re.search(rf"^llamacpp:{name} (\d+)", metrics, re.MULTILINE)[1]) for name in counters]
