"""A writer behind an OpenAI-compatible chat API, such as Ollama's, llama.cpp's or vLLM's."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait

import openai
from openai.types.chat import ChatCompletionMessageParam

from engine import work
from engine.errors import UnavailableError
from engine.models.prompts import Completion, Prompt, Task, end_of_answer
from engine.settings import Remote

KEY_VARIABLE = "FROSTLINE_REMOTE_KEY"
MAX_CONNECTIONS = 4
"""For each request."""
SPARE_TOKENS = 32
"""Added to a task's limit, since another model cuts text into other tokens."""


class RemoteWriter:
    model = None

    def __init__(self, settings: Remote) -> None:
        self._settings = settings
        self._client = openai.OpenAI(
            base_url=str(settings.url),
            api_key=os.environ.get(KEY_VARIABLE) or "none",
            timeout=settings.timeout_seconds,
            max_retries=2,
            organization="",  # Or the client takes these two from variables that are meant for another host.
            project="",
        )

    def adapter(self, prompt: Prompt) -> None:
        return None

    def write(self, prompt: Prompt, tasks: Sequence[Task], seed: int = 0) -> list[Completion]:
        pool = ThreadPoolExecutor(MAX_CONNECTIONS)
        try:
            with work.loading():
                answers = [pool.submit(self._ask, prompt, task, seed + n) for n, task in enumerate(tasks)]
                for answer in answers:
                    while not wait([answer], timeout=0.1).done:
                        work.checkpoint()
                    answer.result()
            return [answer.result() for answer in answers]
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _ask(self, prompt: Prompt, task: Task, seed: int) -> Completion:
        try:
            choice = self._client.chat.completions.create(
                model=self._settings.model,
                messages=_messages(prompt, task),
                max_tokens=task.max_tokens + len(task.start) // 3 + SPARE_TOKENS,
                temperature=task.temperature,
                seed=seed % 2**31,
            ).choices[0]
            text = (choice.message.content or "").strip().removeprefix(f"{task.label}:").lstrip()
        except (openai.APIError, ValueError, AttributeError, LookupError, TypeError) as error:
            # The client does not check the shape of an answer, so a wrong one fails when it is used.
            host = self._settings.url.host
            raise UnavailableError(f"The model server at {host} {self._explain(error)}") from None
        if not text.startswith(task.start.rstrip()):
            text = f"{task.start}{'' if task.start[-1].isspace() else ' '}{text}"
        end = end_of_answer(text, task.lines, prompt.label)
        return Completion(text[:end].strip(), finished=end is not None or choice.finish_reason == "stop")

    def _explain(self, error: Exception) -> str:
        """The server's own words are left out, since they may quote the key or another user's text."""
        match error:
            case openai.APITimeoutError():
                return f"gave no answer in {self._settings.timeout_seconds:g} s. Try again later."
            case openai.APIConnectionError():
                return "could not be reached. Check that it runs, and `models.remote.url`."
            case openai.RateLimitError():
                return "is over its rate limit. Try again later."
            case openai.AuthenticationError() | openai.PermissionDeniedError():
                return f"refused the key. Check {KEY_VARIABLE}."
            case openai.NotFoundError():
                return "has no such model or path. Check `models.remote`; most URLs end in /v1."
            case openai.APIStatusError():
                return f"answered HTTP {error.status_code}. Its log should say why."
        return "did not answer with a chat completion. Check `models.remote.url`."


def _messages(prompt: Prompt, task: Task) -> list[ChatCompletionMessageParam]:
    """Each example is a turn of the chat, and the user's text is data in the last."""
    rules = f"{prompt.instruction}\nReply with the answer alone, in plain text, with no comment."
    if task.start:
        rules += "\nBegin the answer with the words that the user gives after its heading, unchanged."
    messages: list[ChatCompletionMessageParam] = [{"role": "system", "content": rules.strip()}]
    for example in prompt.examples:
        messages.append({"role": "user", "content": prompt.question(example.text, example.label)})
        messages.append({"role": "assistant", "content": example.answer})
    question = f"{prompt.question(task.text, task.label)}\n{task.start}".rstrip()
    return [*messages, {"role": "user", "content": question}]
