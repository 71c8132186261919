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
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, cast

import numpy as np
from numpy.typing import NDArray

from engine.errors import UnavailableError
from engine.models.runtime import kv_tree
from engine.models.runtime.adapter import Adapter
from engine.models.runtime.chat_template import Message
from engine.models.runtime.filenames import CONFIG
from engine.models.runtime.kv_tree import KVNode, Prefix
from engine.models.runtime.onnx.decoder import FusedDecoder, LayeredDecoder
from engine.models.runtime.onnx.shape import layer_weights
from engine.models.runtime.recipes import Recipe
from engine.models.runtime.store import converted
from engine.models.runtime.tokenizer import Tokenizer
from engine.models.runtime.turns import turn
from engine.resources import Resources

if TYPE_CHECKING:
    from engine.models.runtime.onnx.checkpoint import Checkpoint

CHUNK = 64
"""The most tokens in one pass, which bounds its memory and how long others wait for their turn."""

Branch = tuple["State", Sequence[int]]
Segment = Sequence[KVNode]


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
    """Get the quick one, `models.language`, with `resources.get(LanguageModel)`. `name` is for any other."""

    def __init__(self, resources: Resources, name: str | None = None, recipe: Recipe = Recipe.FUSED) -> None:
        if not (name := name or resources.settings.models.language):
            raise UnavailableError(
                "This method needs the language model, and `models.language` is none. "
                "Name a model in config.yaml, or choose another method."
            )
        folder = fetch(resources, name, recipe)
        config = json.loads((folder / CONFIG).read_bytes())
        self.identity = folder.name
        """Names this model in whatever is cached for it."""
        self.checkpoint = folder.name.removesuffix(f"-{recipe}")
        """Names its published weights, however they were converted."""
        bos = config["bos_token_id"]
        self.end_of_text: int = config["eos_token_id"] if bos is None else bos
        """The token between documents."""
        self._vocabulary_size: int = config["vocab_size"]
        self.weights: int = layer_weights(config) * config["num_hidden_layers"]
        """How many there are in its body."""
        decoder = FusedDecoder if recipe in (Recipe.FUSED, Recipe.ADAPTABLE) else LayeredDecoder
        self._decoder, self._tokenizer = decoder(resources, folder, config), Tokenizer(folder)
        self.can_chat, self.is_layered = self._tokenizer.can_chat, decoder is LayeredDecoder
        self.shares_passes = recipe == Recipe.LAYERED
        """Whether segments are cheaper together, and still come out as they would alone. At 4 bits they
        do not, since the kernel for one token rounds differently from that for several."""
        self._waiting: dict[KVNode, list[KVNode]] = {}
        """The branches of `turn_after` that have yet to run, by their ends."""

    def encode(self, text: str) -> list[int]:
        """Text that spells a special token stays text."""
        return self._tokenizer.encode(text)

    def encode_before_word(self, text: str) -> list[int]:
        """The tokens that the text has when a word follows: white space at a text's end is cut otherwise."""
        return self.encode(f"{text}A")[:-1]

    def encode_chat(self, messages: Sequence[Message], start: str = "") -> list[int]:
        """For a model that `can_chat`: the messages, and the opening of its answer. They follow `blank`."""
        return self._tokenizer.encode_chat(messages, start)

    def decode(self, tokens: Sequence[int]) -> str:
        return self._tokenizer.decode(tokens)

    @cached_property
    def pieces(self) -> list[bytes]:
        """The UTF-8 bytes of each token. Special tokens have none."""
        return self._tokenizer.pieces(self._vocabulary_size)

    def takes(self, trained_for: str) -> bool:
        """Whether it can be given an adapter for that checkpoint."""
        return self.identity == f"{trained_for}-{Recipe.ADAPTABLE}"

    def blank(self, adapter: Adapter | None = None) -> State:
        """A root with no token at all."""
        return KVNode(Prefix.empty(self._decoder.shape, adapter))

    def prefill(
        self, tokens: Sequence[int], after: State | None = None, adapter: Adapter | None = None
    ) -> State:
        """A new root: the start of a document, or all that led to `after`, and then `tokens`.

        This copies the text's KV cache once. Within one request, `extend` serves as well and copies nothing.
        A new document may be read with an `adapter` that the model `takes`.
        """
        if after is None:
            after, tokens = self.blank(adapter), [self.end_of_text, *tokens]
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

    def plan(self, branches: Iterable[Branch]) -> tuple[list[State], list[Segment]]:
        """`extend` in two halves: the states are ready once each segment has been `run`, in order."""
        new, ends = kv_tree.grow([(_node(state), tokens) for state, tokens in branches])
        return list(ends), list(_segments(new))

    def run(self, segments: Sequence[Segment]) -> None:
        """One pass, with a segment of each of several requests if the model `shares_passes`."""
        self._decoder.run(segments)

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

    def middle_features(self, states: Sequence[State]) -> NDArray[np.float32] | None:
        """The same for the layer two thirds of the way up, not normalised. Only a layered model has them."""
        rows = [row for state in states if (row := _node(state).middle) is not None]
        return np.stack(rows) if rows else None

    def log_probs(self, states: Sequence[State]) -> NDArray[np.float32]:
        """For each state, the log-probability of every token coming next."""
        rows = [
            self._decoder.log_probs(self.features(states[start : start + CHUNK]))
            for start in range(0, len(states), CHUNK)
        ]
        if len(rows) == 1:
            return rows[0]
        return np.vstack([np.empty((0, self._vocabulary_size), np.float32), *rows])

    def score(self, start: State, continuations: Sequence[Sequence[int]]) -> list[NDArray[np.float32]]:
        """The log-probability of each token of each continuation."""
        ends = self.extend((start, tokens[:-1]) for tokens in continuations)
        scores = [np.empty(len(tokens), np.float32) for tokens in continuations]
        asked: dict[State, list[tuple[int, int]]] = {}
        for row, (tokens, end) in enumerate(zip(continuations, ends, strict=True)):
            before = [start, *self.trail(end, end.length - start.length)][: len(tokens)]
            for column, state in enumerate(before):
                asked.setdefault(state, []).append((row, column))
        states = list(asked)
        for first in range(0, len(states), CHUNK):
            chunk = states[first : first + CHUNK]
            for state, log_probs in zip(chunk, self.log_probs(chunk), strict=True):
                for row, column in asked[state]:
                    scores[row][column] = log_probs[continuations[row][column]]
        return scores

    def _fill(self, new: list[KVNode]) -> None:
        for nodes in _segments(new):
            if self._waiting:
                self._run_with_waiting(nodes)
            else:
                self._decoder.run([nodes])

    def _run_with_waiting(self, nodes: list[KVNode]) -> None:
        with turn():
            carried = []
            for end, waiting in self._waiting.copy().items():
                if end.shares_root(nodes[0]) and len(nodes) + len(waiting) <= CHUNK:
                    nodes += waiting
                    carried.append(end)
            self._decoder.run([nodes])
            for end in carried:
                self._waiting.pop(end, None)


def fetch(resources: Resources, name: str, recipe: Recipe) -> Path:
    """The folder of a language model, which is downloaded and converted if the cache lacks it."""

    def convert(checkpoint: "Checkpoint", folder: Path) -> None:
        from engine.models.runtime.onnx import llama

        if recipe in (Recipe.FUSED, Recipe.ADAPTABLE):
            llama.convert_fused(checkpoint, folder, adaptable=recipe == Recipe.ADAPTABLE)
        else:
            llama.convert_layered(checkpoint, folder, bits=4 if recipe == Recipe.LAYERED_4_BITS else 8)

    return converted(resources, name, recipe, convert)


def _segments(new: list[KVNode]) -> Iterator[list[KVNode]]:
    """Passes of about equal size."""
    passes = -(-len(new) // CHUNK)
    return (new[len(new) * at // passes : len(new) * (at + 1) // passes] for at in range(passes))


def _node(state: State) -> KVNode:
    return cast(KVNode, state)
