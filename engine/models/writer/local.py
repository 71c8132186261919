"""A writer that runs here: a chat model through its template, or a base model on a document."""

import hashlib
import threading
from collections.abc import Iterator, Sequence
from itertools import pairwise

from cachetools import LRUCache

from engine.errors import TooLargeError
from engine.models.language import LanguageModel, State
from engine.models.runtime.adapter import Adapter
from engine.models.writer import layout
from engine.models.writer.batching import Batcher
from engine.models.writer.decoding import Answer, decode
from engine.models.writer.types import Completion, Example, Prompt, Request
from engine.resources import Resources

MAX_CONTEXT = 1536
"""Tokens in a prompt, a text and its answer together."""
MAX_ANSWERS, MAX_WAVE = 32, 1800
"""The answers that are written at once, and the tokens that they may come to. That bounds the KV cache."""
MAX_PREFIX_BYTES = 512 << 20
"""Of the KV caches of fixed prompts that stay mapped."""
SECONDS_PER_TOKEN, SECONDS_PER_PASS = 0.004, 0.025
"""For each billion weights, on two cores. A processor with VNNI takes half as long."""
CHARACTERS_PER_TOKEN = 4
LANGUAGES = ("en", "fr", "es", "de", "it", "pt")
"""Those of SmolLM3. A base model cannot be told to translate, so it counts as knowing the first alone."""


class LocalWriter:
    def __init__(self, resources: Resources, model: LanguageModel) -> None:
        self.model, self.identity = model, model.checkpoint
        self.languages = LANGUAGES if model.can_chat else LANGUAGES[:1]
        self._resources, self._batcher = resources, Batcher(model)
        self._prefixes = LRUCache[str, State](
            MAX_PREFIX_BYTES, lambda root: min(root.nbytes, MAX_PREFIX_BYTES)
        )
        self._lock = threading.Lock()

    def cost(self, requests: Sequence[Request]) -> float:
        written = [len(each.draft) / CHARACTERS_PER_TOKEN or each.max_tokens for each in requests]
        tokens = sum(written) + _unshared([each.text for each in requests]) / CHARACTERS_PER_TOKEN
        seconds = SECONDS_PER_TOKEN * tokens + SECONDS_PER_PASS * max(written, default=0)
        return seconds * self.model.weights / 1e9

    def write(self, prompt: Prompt, requests: Sequence[Request]) -> list[Completion]:
        if not requests:
            return []
        shared, answers = (self._as_chat if self.model.can_chat else self._as_document)(prompt, requests)
        _check(len(shared) + max(len(each.question) + each.request.max_tokens for each in answers))
        root = self._root(shared, prompt.fixed)
        return [
            each for wave in _waves(answers) for each in self._batcher.run(decode(self.model, root, wave))
        ]

    def adapter(self, prompt: Prompt) -> Adapter | None:
        """The prompt's adapter, if this model takes it."""
        fits = prompt.adapter and self.model.takes(Adapter.model_of(prompt.adapter))
        return Adapter.load(prompt.adapter) if prompt.adapter and fits else None

    def prefill(self, prompt: Prompt, text: str, label: str, more: Sequence[Example] = ()) -> State:
        """The state at which the answer to `text` starts in a document, for a job that searches from there.

        `more` examples, chosen for this text, follow the prompt's own.
        """
        model, question = self.model, layout.question(prompt, Request(text, label))
        if adapter := self.adapter(prompt):
            return model.prefill(self._encode(question), adapter=adapter)
        shared = self._start(prompt)
        tokens = self._encode("".join(f"{each}\n\n" for each in layout.shown(prompt, more)) + question)
        _check(len(shared) + len(tokens))
        return model.extend([(self._root(shared, prompt.fixed), tokens)])[0]

    def _as_chat(self, prompt: Prompt, requests: Sequence[Request]) -> tuple[list[int], list[Answer]]:
        """The tokens that every request to the prompt starts with, and the answers to come."""
        encode = self.model.encode_chat
        one, other = (encode(layout.messages(prompt, text)) for text in "ab")
        shared = one[: _in_common(one, other) - 1]
        chats = (encode(layout.messages(prompt, each.text), each.opening) for each in requests)
        return shared, [
            Answer(each, chat[len(shared) :], "", [each.stop])
            for each, chat in zip(requests, chats, strict=True)
        ]

    def _as_document(self, prompt: Prompt, requests: Sequence[Request]) -> tuple[list[int], list[Answer]]:
        questions = [layout.question(prompt, each) for each in requests]
        return self._start(prompt), [
            Answer(
                each, self._encode(text), "" if text[-1] == "\n" else " ", [each.stop, f"\n{prompt.label}:"]
            )
            for each, text in zip(requests, questions, strict=True)
        ]

    def _start(self, prompt: Prompt) -> list[int]:
        return [self.model.end_of_text, *self._encode(layout.document(prompt))]

    def _encode(self, text: str) -> list[int]:
        return self.model.encode_before_word(text) if text.endswith("\n") else self.model.encode(text)

    def _root(self, tokens: list[int], fixed: bool) -> State:
        """The state after a prompt. Only a fixed one is kept, since others may hold a user's text."""
        model = self.model
        if not fixed:
            return model.prefill(tokens, model.blank())
        name = f"prompts/{model.identity}-{hashlib.sha256(repr(tokens).encode()).hexdigest()[:16]}"
        with self._lock:
            root = self._prefixes.get(name)
        if not root:
            folder = self._resources.built(
                name, lambda to: model.save(model.prefill(tokens, model.blank()), to)
            )
            with self._lock:
                root = self._prefixes[name] = model.load(folder)
        return root


def _check(tokens: int) -> None:
    if tokens > MAX_CONTEXT:
        raise TooLargeError(
            f"The prompt, the text and its answer come to {tokens:,} tokens, and the writer "
            f"takes {MAX_CONTEXT:,} (about {MAX_CONTEXT * 3 // 4:,} words). Shorten one of them."
        )


def _in_common(one: Sequence[object], other: Sequence[object]) -> int:
    """The length of the start that they share."""
    differing = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def _unshared(texts: Sequence[Sequence[object]]) -> int:
    """Their length, less the start that each shares with the one before."""
    return sum(map(len, texts)) - sum(_in_common(*pair) for pair in pairwise(texts))


def _waves(answers: Sequence[Answer]) -> Iterator[list[Answer]]:
    wave: list[Answer] = []
    for answer in answers:
        grown = [*wave, answer]
        tokens = _unshared([each.question for each in grown]) + sum(each.request.max_tokens for each in grown)
        if wave and (len(grown) > MAX_ANSWERS or tokens > MAX_WAVE):
            yield wave
            grown = [answer]
        wave = grown
    yield wave
