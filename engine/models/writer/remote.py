"""A writer behind an OpenAI-compatible chat API. It ignores a request's hints."""

import re
from collections.abc import Sequence
from concurrent.futures import wait

import anyio
import httpx
from anyio.from_thread import start_blocking_portal

from engine import work
from engine.models.writer import layout
from engine.models.writer.completions import ChatServer
from engine.models.writer.types import Completion, Prompt, Request
from engine.settings import Remote

MAX_CONNECTIONS = 8
"""For each call of `write`. Different users' calls run side by side."""
SPARE_TOKENS = 48
"""Added to a request's limit, since another model cuts text into other tokens, and writes the opening too."""
MAX_CHARACTERS_PER_TOKEN = 8
POLL_SECONDS = 0.05
_PREAMBLE = re.compile(r"\s*(?:[\w ]{2,12}[!,.] )?Here(?:['’]s| is| are)\b[^:\n]{0,100}:", re.IGNORECASE)


class RemoteWriter:
    languages = None

    def __init__(self, settings: Remote) -> None:
        self.identity = f"{settings.model} at {settings.url.host}"
        self._server = ChatServer(settings)

    def cost(self, requests: Sequence[Request]) -> float:
        return 0

    def write(self, prompt: Prompt, requests: Sequence[Request]) -> list[Completion]:
        """A failure or a cancellation closes every connection that is still open."""
        with (
            start_blocking_portal() as portal,
            portal.wrap_async_context_manager(self._server.connect()) as client,
        ):
            limit = portal.call(anyio.Semaphore, MAX_CONNECTIONS)
            answers = [portal.start_task_soon(self._ask, client, limit, prompt, each) for each in requests]
            try:
                pending = set(answers)
                while pending:
                    work.checkpoint()
                    done, pending = wait(pending, POLL_SECONDS)
                    for answer in done:
                        answer.result()
            finally:
                for answer in answers:
                    answer.cancel()
        return [answer.result() for answer in answers]

    async def _ask(
        self, client: httpx.AsyncClient, limit: anyio.Semaphore, prompt: Prompt, request: Request
    ) -> Completion:
        async with limit:
            text, is_whole = await self._server.complete(
                client,
                layout.messages(prompt, request.text),
                request.max_tokens + SPARE_TOKENS,
                temperature=request.temperature,
                seed=request.seed % 2**31,
            )
        longest = MAX_CHARACTERS_PER_TOKEN * request.max_tokens
        text = _without_preamble(text, request)
        if request.lines == 1 and request.stop and request.stop in text:  # So no line break was its end.
            text = " ".join(text.partition(request.stop)[0].split()) + request.stop
        end = layout.end_of_answer(text[: longest + 1], request.lines, [request.stop])
        return Completion(
            text[:longest][:end].strip(), end is not None or (is_whole and len(text) <= longest)
        )


def _without_preamble(text: str, request: Request) -> str:
    opening = r"\s+".join(map(re.escape, request.opening.split()))
    if opening and (own := re.search(opening, text)):
        return text[own.end() :]
    if not _PREAMBLE.search(request.text) and (found := _PREAMBLE.match(text)):
        text = text[found.end() :].strip() or text
    return text.strip().removeprefix(f"{request.label}:")
