"""llama.cpp as a writer's peer: it gets the very tokens that the writer reads, with their start cached."""

import hashlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from importlib.metadata import version
from itertools import takewhile
from pathlib import Path
from typing import Any

import httpx

from engine import Engine
from engine.machine import available_cores
from engine.models.writer import layout
from engine.models.writer.choice import choose_writer
from engine.models.writer.loading import get_writer
from engine.models.writer.types import Prompt, Request
from tests.models import llama_cpp

SPECULATION = {
    "speculative__types": ["NGRAM_SIMPLE"],
    "speculative__ngram_simple__size_n": 1,
    "speculative__ngram_simple__size_m": 3,
}
"""Prompt lookup, at sizes that suit a sentence. By default it waits for a match of 12 tokens."""
SLOT_FILE = "slot.bin"


def server(engine: Engine, slots: int, **parameters: object) -> AbstractContextManager[str]:
    file = llama_cpp.gguf_file(engine.resources, choose_writer(engine.resources).name)
    return llama_cpp.serving(file, engine.settings.models.threads or available_cores(), slots, **parameters)


class Peer:
    def __init__(self, engine: Engine, prompt: Prompt, client: httpx.Client) -> None:
        self._model, self._prompt, self._client = get_writer(engine.resources).model, prompt, client

    def write(self, requests: Sequence[Request], lengths: Sequence[int] = ()) -> list[dict[str, Any]]:
        """All at once, each in a slot of its own. With `lengths`, each gets exactly so many tokens."""

        def one(slot: int, request: Request) -> dict[str, Any]:
            ending = {"n_predict": request.max_tokens, "stop": ["\n", request.stop]}
            if lengths:
                ending = {"n_predict": lengths[slot], "ignore_eos": True}
            return self.post(
                "/completion", prompt=self._tokens(request), id_slot=slot, temperature=0, **ending
            )

        with ThreadPoolExecutor(len(requests)) as pool:
            return list(pool.map(one, range(len(requests)), requests))

    def shared_tokens(self) -> list[int]:
        pairs = zip(*(self._tokens(Request(text)) for text in "ab"), strict=False)
        return [token for token, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]

    def post(self, path: str, **body: object) -> dict[str, Any]:
        response = self._client.post(path, json=body)
        assert response.is_success, response.text
        return response.json()

    def _tokens(self, request: Request) -> list[int]:
        return self._model.encode_chat(layout.messages(self._prompt, request.text), request.opening)


@contextmanager
def primed(engine: Engine, prompt: Prompt, slots: int, **parameters: object) -> Iterator[Peer]:
    """A warm server, with the prompt in each slot's cache. Like the writer's, that is kept on disk."""

    @contextmanager
    def started(folder: Path) -> Iterator[Peer]:
        with (
            server(engine, slots, slot_save_path=f"{folder}/", **parameters) as address,
            httpx.Client(base_url=address, timeout=None, trust_env=False) as client,
        ):
            yield Peer(engine, prompt, client)

    def save(folder: Path) -> None:
        with started(folder) as peer:
            peer.post("/completion", prompt=peer.shared_tokens(), n_predict=1, id_slot=0)
            peer.post("/slots/0?action=save", filename=SLOT_FILE)

    described = get_writer(engine.resources).identity, version("xllamacpp"), prompt, slots
    folder = engine.resources.built(
        f"peers/slot-{hashlib.sha256(repr(described).encode()).hexdigest()[:16]}", save
    )
    with started(folder) as peer:
        for slot in range(slots):
            peer.post(f"/slots/{slot}?action=restore", filename=SLOT_FILE)
        peer.write([Request("Hello.")], [2])
        yield peer
