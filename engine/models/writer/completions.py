"""A client for OpenAI's chat completions API, as servers really speak it.

They disagree on which parameters they take, and on how to turn thinking off. So the first call offers
every way, and whatever a server refuses is left out from then on.
"""

import ipaddress
import json
import os
import re
from collections.abc import Sequence
from typing import Any

import anyio
import httpx
from pydantic import BaseModel, Field, JsonValue, ValidationError

from engine.errors import UnavailableError
from engine.models.runtime.chat_template import Message
from engine.settings import Remote

KEY_VARIABLE = "FROSTLINE_REMOTE_KEY"
MAX_BYTES = 1 << 20
MAX_REASON = 200
"""Characters of the server's own reason that are passed on."""
PAUSES = (0.5, 2.0)
"""Seconds before each further try, when a server is busy and does not say how long."""
MAX_PAUSE = 20
THINKING_TOKENS = 6000
"""What a model that cannot be kept from thinking may spend on it."""
NO_THINKING: dict[str, JsonValue] = {
    "reasoning_effort": "none",  # Ollama, OpenAI, OpenRouter and Gemini
    "chat_template_kwargs": {"enable_thinking": False},  # llama.cpp and vLLM
}
_PRIVATE_DOMAINS = ("localhost", "local", "internal", "lan", "home.arpa")
_THOUGHT = re.compile(r"\A.*?</(?:think|thought)>|\A\s*<(?:think|thought)>.*", re.DOTALL)


class _Part(BaseModel):
    text: str = ""


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    reasoning: JsonValue = None
    reasoning_content: JsonValue = None


class _Choice(BaseModel):
    message: _Message = _Message()
    finish_reason: str | None = None


class _Reply(BaseModel):
    choices: list[_Choice] = Field(min_length=1)


class ChatServer:
    def __init__(self, settings: Remote) -> None:
        self._settings = settings
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        self._tls = httpx.create_ssl_context()
        self._refused: set[str] = set()
        self._thinks: bool | None = None
        """Whether the model thinks whatever it is told, once that is known."""

    def connect(self) -> httpx.AsyncClient:
        """A proxy is used only to tunnel to a public server, so that it never sees the text or the key."""
        url = self._settings.url
        if not (self._key.isascii() and self._key.isprintable()):
            raise UnavailableError(f"{KEY_VARIABLE} holds a character that no key has. Copy the key again.")
        headers = {"Accept-Encoding": "identity"} | (
            {"Authorization": f"Bearer {self._key}"} if self._key else {}
        )
        by_proxy = url.scheme == "https" and _is_public(url.host or "")
        return httpx.AsyncClient(
            base_url=str(url), headers=headers, verify=self._tls, timeout=None, trust_env=by_proxy
        )

    async def complete(
        self, client: httpx.AsyncClient, messages: Sequence[Message], max_tokens: int, **sampling: JsonValue
    ) -> tuple[str, bool]:
        """The answer without any thinking, which is never empty, and whether it came to its end."""
        room = THINKING_TOKENS if self._thinks else 0
        while True:
            choice = await self._ask(client, messages, max_tokens, room, sampling)
            message, content = choice.message, choice.message.content or ""
            text, thoughts = _THOUGHT.subn(
                "", content if isinstance(content, str) else "".join(p.text for p in content)
            )
            thought = bool(thoughts or message.reasoning or message.reasoning_content or not text.strip())
            is_cut = choice.finish_reason == "length"
            if (
                is_cut and not room and (thought or self._thinks is None)
            ):  # Thoughts may be hidden, or have no tag.
                room = THINKING_TOKENS
            elif text.strip():
                self._thinks = self._thinks or (bool(room) and (thought or len(text) < 2 * max_tokens))
                return text, not (is_cut or "filter" in (choice.finish_reason or ""))
            elif is_cut:
                raise self._failure(
                    "spent all its tokens on thinking, and never answered. Try another model."
                )
            else:
                raise self._failure("gave an empty answer. Try again, or another model.")

    async def _ask(
        self,
        client: httpx.AsyncClient,
        messages: Sequence[Message],
        max_tokens: int,
        room: int,
        sampling: dict[str, JsonValue],
    ) -> _Choice:
        pauses, refused = list(PAUSES), set(self._refused)
        while True:
            limit = {"max_completion_tokens" if "max_tokens" in refused else "max_tokens": max_tokens + room}
            offered = {
                name: value for name, value in (limit | sampling | NO_THINKING).items() if name not in refused
            }
            body = {
                "model": self._settings.model,
                "messages": [each._asdict() for each in messages],
                **offered,
            }
            response, data = await self._post(client, body)
            status, reason = response.status_code, _reason(data)
            if status == 400 and "output limit was reached" in reason:  # OpenAI's way to say "length".
                return _Choice(finish_reason="length")
            if status == 400 and room and "context length" in reason:
                room //= 4
            elif status in (400, 422) and (suspects := _suspects(offered, reason)):
                refused |= suspects
            elif (status == 429 or status >= 500) and pauses and b"insufficient_quota" not in data:
                pause, asked = pauses.pop(0), response.headers.get("Retry-After", "")
                await anyio.sleep(min(int(asked), MAX_PAUSE) if asked.isdecimal() else pause)
            else:
                break
        if status == 200 and not reason:
            try:
                choice = _Reply.model_validate_json(data).choices[0]
            except ValidationError:
                raise self._failure(
                    "did not answer with a chat completion. Check `models.remote.url`."
                ) from None
            self._refused |= refused
            return choice
        raise self._failure(self._explain(status, reason))

    async def _post(self, client: httpx.AsyncClient, body: dict[str, Any]) -> tuple[httpx.Response, bytes]:
        seconds, data = self._settings.timeout_seconds, bytearray()
        sent = {"content": json.dumps(body), "headers": {"Content-Type": "application/json"}}
        try:
            with anyio.fail_after(seconds):
                async with client.stream("POST", "chat/completions", **sent) as response:  # type: ignore[arg-type]
                    async for chunk in response.aiter_bytes():
                        data += chunk
                        if len(data) > MAX_BYTES:
                            raise self._failure(f"sent over {MAX_BYTES >> 20} MB for one answer.")
        except TimeoutError:
            raise self._failure(f"gave no answer in {seconds:g} s. Try again later.") from None
        except httpx.HTTPError:
            raise self._failure(
                "could not be reached. Check that it runs, and `models.remote.url`."
            ) from None
        return response, bytes(data)

    def _explain(self, status: int, reason: str) -> str:
        if status == 401 or "valid API key" in reason:  # Its reason would quote a part of the key.
            return f"refused the key. Check {KEY_VARIABLE}."
        if self._key:
            reason = reason.replace(self._key, "…")
        said = f": “{''.join(filter(str.isprintable, reason))[:MAX_REASON]}”" if reason else "."
        match status:
            case 200:
                return f"reported an error{said}"
            case 404:
                return f"has no such model or path{said} Check `models.remote`; most URLs end in /v1."
            case 429 if not reason:
                return "is over its rate limit. Try again later."
        return f"answered HTTP {status}{said}"

    def _failure(self, what: str) -> UnavailableError:
        return UnavailableError(f"The model server at {self._settings.url.host} {what}")


def _reason(data: bytes) -> str:
    """The error's message, in whichever of the usual places the body has it."""
    try:
        body = json.loads(data)
    except (ValueError, RecursionError):
        return ""
    body = body[0] if isinstance(body, list) and body else body  # Gemini wraps it in a list.
    if not isinstance(body, dict):
        return ""
    choices = body.get("choices")
    if isinstance(choices, list) and choices and isinstance(choices[0], dict) and "error" in choices[0]:
        body = choices[0]  # OpenRouter's place for a failure in mid-answer.
    error = body.get("error") or body.get("detail") or (body.get("object") == "error" and body)
    match error:
        case {"metadata": {"raw": found}} | {"message": found} | {"code": found}:
            error = found
    return " ".join(str(error).split()) if error else ""


def _suspects(offered: dict[str, Any], reason: str) -> set[str]:
    """The parameters that a refusal names. If it names none, those that only some servers know."""
    named = {name for name in offered if re.search(rf"\b{name}\b", reason)}
    return named or offered.keys() & {*NO_THINKING, "seed"}


def _is_public(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_global
    except ValueError:
        return "." in host and not host.endswith(tuple(f".{domain}" for domain in _PRIVATE_DOMAINS))
