"""A causal language model that scores many continuations of one text at once.

Its KV cache is a tree of immutable states that grows from a shared root, and one pass extends any number of
its branches:

    model = resources.get(LanguageModel)
    root = model.prefill(model.encode("Two roads"))
    left, right = model.extend([(root, model.encode(" diverged")), (root, model.encode(" met"))])
    model.log_probs([left, right])

Requests may share a root, but should each grow their own branches. The same calls then give the same
numbers, except that passes from a shared root may take along each other's tokens (see `turn_after`), and
round a little differently.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, cast

import numpy as np
from numpy.typing import NDArray

from engine.errors import UnavailableError
from engine.models import kv_tree
from engine.models.adapter import Adapter
from engine.models.filenames import CONFIG
from engine.models.kv_tree import KVNode, Prefix
from engine.models.onnx.decoder import ADAPTABLE_RECIPE, RECIPE, Decoder
from engine.models.scheduler import turn
from engine.models.store import converted
from engine.models.tokenizer import Tokenizer
from engine.resources import Resources

if TYPE_CHECKING:
    from engine.models.onnx.checkpoint import Checkpoint

CHUNK = 64
"""The most tokens in one pass, which bounds its memory and how long others wait for their turn."""

Branch = tuple["State", Sequence[int]]


class State(Protocol):
    """The model just after some text. Only the model that made it can look inside."""

    @property
    def length(self) -> int:
        """Tokens since the start of the document."""

    @property
    def nbytes(self) -> int:
        """A root's memory, or that of all the branches that were grown together with this one."""

    def shares_root(self, other: "State") -> bool: ...


class LanguageModel:
    """Get the quick one, `models.language`, with `resources.get(LanguageModel)`.

    Args:
        name: Another model than the quick one. It is converted so that it can take adapters.
        around_passes: Entered for each pass, and for the wait before it.
    """

    def __init__(
        self,
        resources: Resources,
        name: str | None = None,
        around_passes: Callable[[], AbstractContextManager[None]] = nullcontext,
    ) -> None:
        adaptable = name is not None
        if not (name := name or resources.settings.models.language):
            raise UnavailableError(
                "This method needs the language model, and `models.language` is none. "
                "Name a model in config.yaml, or choose another method."
            )
        folder = fetch(resources, name, adaptable)
        config = json.loads((folder / CONFIG).read_bytes())
        self.identity = folder.name
        """Names this model in whatever is cached for it."""
        self.end_of_text: int = config["bos_token_id"]
        """The token between documents."""
        self._vocabulary_size: int = config["vocab_size"]
        self._decoder, self._tokenizer = Decoder(resources, folder, config), Tokenizer(folder)
        self._around_passes = around_passes
        self._waiting: dict[KVNode, list[KVNode]] = {}
        """The branches of `turn_after` that have yet to run, by their ends."""

    def encode(self, text: str) -> list[int]:
        """Text that spells a special token stays text."""
        return self._tokenizer.encode(text)

    def encode_before_word(self, text: str) -> list[int]:
        """The tokens that the text has when a word follows: white space at a text's end is cut otherwise."""
        return self.encode(f"{text}A")[:-1]

    def decode(self, tokens: Sequence[int]) -> str:
        return self._tokenizer.decode(tokens)

    @cached_property
    def pieces(self) -> list[bytes]:
        """The UTF-8 bytes of each token. Special tokens have none."""
        return self._tokenizer.pieces(self._vocabulary_size)

    def takes(self, adapter: Adapter) -> bool:
        """Whether the adapter was trained for this model."""
        return self.identity == f"{adapter.model}-{ADAPTABLE_RECIPE}"

    def prefill(
        self, tokens: Sequence[int], after: State | None = None, adapter: Adapter | None = None
    ) -> State:
        """A new root: the start of a document, or all that led to `after`, and then `tokens`.

        This copies the text's KV cache once. Within one request, `extend` serves as well and copies nothing.
        A new document may be read with an `adapter` that the model `takes`.
        """
        if after is None:
            after, tokens = KVNode(Prefix.empty(self._decoder.shape, adapter)), [self.end_of_text, *tokens]
        return _node(self.extend([(after, tokens)])[0]).as_root()

    def save(self, root: State, folder: Path) -> None:
        node = _node(root).as_root()
        for name, array in (
            ("keys", node.prefix.keys),
            ("values", node.prefix.values),
            ("hidden", node.hidden),
        ):
            np.save(folder / name, array)

    def load(self, folder: Path) -> State:
        """The root that was saved there, memory-mapped."""
        keys, values, hidden = (np.load(folder / f"{name}.npy", "r") for name in ("keys", "values", "hidden"))
        prefix = Prefix(self._decoder.shape, np.asarray(keys), np.asarray(values))
        root = KVNode(prefix, length=len(prefix))
        root.hidden = np.asarray(hidden)
        return root

    def extend(self, branches: Iterable[Branch]) -> list[State]:
        """The state at the end of each branch. They must share a root; common beginnings run once."""
        new, ends = kv_tree.grow([(_node(state), tokens) for state, tokens in branches])
        self._fill(new)
        return list(ends)

    def trail(self, state: State, count: int) -> list[State]:
        """The states after each of the last `count` tokens, which must all lie after the root."""
        node, nodes = _node(state), []
        for _ in range(count):
            assert node.parent
            nodes.append(node)
            node = node.parent
        return list(reversed(nodes))

    def resume(self, root: State, tokens: Sequence[int], known: State) -> Branch:
        """As much of `tokens` after `root` as the branch `known` has read already, and the tokens left."""
        state, read = root, 0
        for node, token in zip(
            _node(known).branch() if known.shares_root(root) else [], tokens, strict=False
        ):
            if node.token != token:
                break
            state, read = node, read + 1
        return state, tokens[read:]

    @contextmanager
    def turn_after(self, state: State, tokens: Sequence[int]) -> Iterator[State]:
        """Hold the turn, with the state at the end of `tokens`.

        While this waits, any pass from the same root takes the tokens along, since a few more cost far less
        than a pass of their own. Branches cannot see each other.
        """
        new, (end,) = kv_tree.grow([(_node(state), tokens)])
        if new:
            self._waiting[end] = new
        try:
            with turn():
                self._fill(self._waiting.pop(end, []))
                yield end
        finally:
            self._waiting.pop(end, None)

    def features(self, states: Sequence[State]) -> NDArray[np.float32]:
        """Each state's last hidden layer, normalised and rotated: the input for a linear probe."""
        return np.stack([_node(state).hidden for state in states])

    def log_probs(self, states: Sequence[State]) -> NDArray[np.float32]:
        """For each state, the log-probability of every token coming next."""
        with self._around_passes():
            rows = [
                self._decoder.log_probs(self.features(states[start : start + CHUNK]))
                for start in range(0, len(states), CHUNK)
            ]
        if len(rows) == 1:
            return rows[0]
        return np.vstack([np.empty((0, self._vocabulary_size), np.float32), *rows])

    def score(self, state: State, continuations: Sequence[Sequence[int]]) -> list[NDArray[np.float32]]:
        """The log-probability of each token of each continuation."""
        ends = self.extend((state, tokens[:-1]) for tokens in continuations)
        return self._score([(state, tokens) for tokens in continuations], ends)

    def _score(self, branches: Sequence[Branch], ends: Sequence[State]) -> list[NDArray[np.float32]]:
        """Each of `ends` has read all of its branch, or all but the last token."""
        scores = [np.empty(len(tokens), np.float32) for _, tokens in branches]
        asked: dict[State, list[tuple[int, int]]] = {}
        for row, ((start, tokens), end) in enumerate(zip(branches, ends, strict=True)):
            before = [start, *self.trail(end, end.length - start.length)][: len(tokens)]
            for column, state in enumerate(before):
                asked.setdefault(state, []).append((row, column))
        states = list(asked)
        for first in range(0, len(states), CHUNK):
            chunk = states[first : first + CHUNK]
            for state, log_probs in zip(chunk, self.log_probs(chunk), strict=True):
                for row, column in asked[state]:
                    scores[row][column] = log_probs[branches[row][1][column]]
        return scores

    def _fill(self, new: list[KVNode]) -> None:
        """Run `new`, in which parents come before their children, in passes of about equal size."""
        passes = -(-len(new) // CHUNK)
        for number in range(passes):
            nodes = new[len(new) * number // passes : len(new) * (number + 1) // passes]
            with self._around_passes():
                if self._waiting:
                    self._run_with_waiting(nodes)
                else:
                    self._decoder.run(nodes)

    def _run_with_waiting(self, nodes: list[KVNode]) -> None:
        with turn():
            carried = []
            for end, waiting in self._waiting.copy().items():
                if end.shares_root(nodes[0]) and len(nodes) + len(waiting) <= CHUNK:
                    nodes += waiting
                    carried.append(end)
            self._decoder.run(nodes)
            for end in carried:
                self._waiting.pop(end, None)


def fetch(resources: Resources, name: str, adaptable: bool) -> Path:
    """The folder of a language model, which is downloaded and converted if the cache lacks it."""

    def convert(checkpoint: "Checkpoint", folder: Path) -> None:
        from engine.models.onnx import llama

        llama.convert(checkpoint, folder, adaptable)

    return converted(resources, name, ADAPTABLE_RECIPE if adaptable else RECIPE, convert)


def _node(state: State) -> KVNode:
    return cast(KVNode, state)
