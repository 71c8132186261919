"""A writer that runs a base model here, on a few-shot prompt laid out as a document."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import replace

from engine.errors import TooLargeError
from engine.models.adapter import Adapter
from engine.models.generation import generate
from engine.models.language import LanguageModel, State
from engine.models.prompts import Completion, Example, Prompt, Task
from engine.resources import Resources

MAX_CONTEXT = 1536
"""Tokens in a prompt, a text and its answer together. At 1.7B each holds 393 KB."""
MAX_PREFIX_BYTES = 256 << 20
"""Of the KV caches of stored prompts that stay mapped. The one used last stays, whatever its size."""


class LocalWriter:
    def __init__(self, resources: Resources, model: LanguageModel) -> None:
        self.model = model
        self._resources = resources
        self._prefixes: OrderedDict[str, State] = OrderedDict()
        self._lock = threading.Lock()

    def adapter(self, prompt: Prompt) -> Adapter | None:
        adapter = Adapter.load(prompt.adapter) if prompt.adapter else None
        return adapter if adapter and self.model.takes(adapter) else None

    def write(self, prompt: Prompt, tasks: Sequence[Task], seed: int = 0) -> list[Completion]:
        if not tasks:
            return []
        encoded = [(task, self._encode(prompt, task)) for task in tasks]
        root = self._read(prompt, max(len(tokens) + task.max_tokens for task, tokens in encoded))
        written = generate(self.model, root, encoded, prompt.label, seed)
        return [replace(each, adapted=bool(self.adapter(prompt))) for each in written]

    def prefill(
        self, prompt: Prompt, text: str, label: str = "Answer", more: Sequence[Example] = ()
    ) -> State:
        """The state at which the answer to `text` starts, for a job that runs a search of its own.

        `more` examples, chosen for this text, follow the prompt's own and are never stored.
        """
        if adapter := self.adapter(prompt):
            return self.model.prefill(self._encode(prompt, Task(text, label)), adapter=adapter)
        chosen = _document(Prompt("", tuple(more), prompt.label))
        tokens = self.model.encode_before_word(chosen) + self._encode(prompt, Task(text, label))
        if prompt.stored:
            return self.model.extend([(self._read(prompt, len(tokens)), tokens)])[0]
        return self.model.prefill(self._checked(_document(prompt), len(tokens)) + tokens)

    def _encode(self, prompt: Prompt, task: Task) -> list[int]:
        text = prompt.question(task.text, task.label)
        if task.lines > 1 or _has_lines(prompt):
            text += "\n" + task.start
        elif task.start:
            text += " " + task.start
        return self.model.encode_before_word(text) if text[-1] == "\n" else self.model.encode(text)

    def _checked(self, document: str, more: int) -> list[int]:
        tokens = self.model.encode_before_word(document) if document else []
        if len(tokens) + more > MAX_CONTEXT:
            raise TooLargeError(
                f"The prompt, the text and its answer come to {len(tokens) + more:,} tokens, and the writer "
                f"takes {MAX_CONTEXT:,} (about {MAX_CONTEXT * 3 // 4:,} words). Shorten one of them."
            )
        return tokens

    def _read(self, prompt: Prompt, more: int) -> State:
        """The state after the prompt. Only a stored one is kept, since others may hold a user's text."""
        model, document = self.model, _document(prompt)
        if adapter := self.adapter(prompt):
            return model.prefill(self._checked("", more), adapter=adapter)
        tokens = self._checked(document, more)
        if not prompt.stored:
            return model.prefill(tokens)
        name = f"prompts/{model.identity}-{hashlib.sha256(document.encode()).hexdigest()[:16]}"
        if not (root := self._prefixes.get(name)):
            root = model.load(self._resources.built(name, lambda to: model.save(model.prefill(tokens), to)))
        with self._lock:
            self._prefixes[name] = root
            self._prefixes.move_to_end(name)
            while (
                len(self._prefixes) > 1 and sum(p.nbytes for p in self._prefixes.values()) > MAX_PREFIX_BYTES
            ):
                self._prefixes.popitem(last=False)
        return root


def _has_lines(prompt: Prompt) -> bool:
    return any("\n" in example.answer for example in prompt.examples)


def _document(prompt: Prompt) -> str:
    gap = "\n" if _has_lines(prompt) else " "
    examples = [f"{prompt.question(each.text, each.label)}{gap}{each.answer}" for each in prompt.examples]
    return "".join(f"{part}\n\n" for part in (prompt.instruction, *examples) if part)
