"""The writer's reading of a tree of texts: a trie of tokens, so that no token is run twice."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from engine.models.language import LanguageModel, State

Floats = NDArray[np.float32]


@dataclass(eq=False)
class Node:
    """The model just after a token. It lives as long as a hypothesis or draft that descends from it."""

    parent: "Node | None"
    token: int
    state: State = field(init=False, repr=False)
    next: Floats = field(init=False, repr=False)
    """The log-probability of each token coming next."""
    children: "WeakValueDictionary[int, Node]" = field(default_factory=WeakValueDictionary, repr=False)

    @property
    def log_prob(self) -> float:
        assert self.parent
        return float(self.parent.next[self.token])

    @cached_property
    def entropy(self) -> float:
        """Of the next token, in nats."""
        return -float(np.exp(self.next) @ self.next)

    def path(self, count: int) -> list["Node"]:
        """The last `count` nodes on the way here, without the root."""
        return [*self.parent.path(count - 1), self] if count and self.parent else []


def root(model: LanguageModel, state: State) -> Node:
    """The top of a new tree."""
    node = Node(None, -1)
    node.state, node.next = state, model.log_probs([state])[0]
    return node


def read(model: LanguageModel, branches: Iterable[tuple[Node, Sequence[int]]]) -> list[Node]:
    """The node at the end of each branch. All the tokens that are new run in one pass."""
    new: dict[Node, tuple[State, tuple[int, ...]]] = {}
    ends = []
    for node, tokens in branches:
        for token in tokens:
            if (child := node.children.get(token)) is None:
                child = node.children[token] = Node(node, token)
                state, unread = new.get(node) or (node.state, ())
                new[child] = state, (*unread, token)
            node = child
        ends.append(node)
    if new:
        states = model.extend(new.values())
        for node, state, row in zip(new, states, model.log_probs(states), strict=True):
            node.state, node.next = state, row.copy()
    return ends
