"""Sequence packing with a tree mask: what several examples begin with is read once."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from engine.models.runtime.tokenizer import Tokenizer

Lesson = Sequence[tuple[str, str]]
"""Examples that begin alike, each as a context and the target text that should follow it."""


@dataclass
class Batch:
    """A trie of tokens, parents first. The first token starts the document."""

    tokens: list[int]
    parents: list[int] = field(default_factory=lambda: [-1])
    targets: dict[tuple[int, int], None] = field(default_factory=dict)
    """Each place, with a token that should follow it."""
    _children: dict[tuple[int, int], int] = field(default_factory=dict)

    def add(self, context: Sequence[int], target: Sequence[int]) -> None:
        place = 0
        for token in context:
            place = self._child(place, token)
        for token in target[:-1]:
            self.targets[place, token] = None
            place = self._child(place, token)
        self.targets[place, target[-1]] = None

    def ancestry(self) -> list[list[int]]:
        """The places that each token sees, itself last."""
        seen: list[list[int]] = []
        for place, parent in enumerate(self.parents):
            seen.append([*seen[parent], place] if place else [place])
        return seen

    def _child(self, place: int, token: int) -> int:
        if (place, token) not in self._children:
            self._children[place, token] = len(self.tokens)
            self.tokens.append(token)
            self.parents.append(place)
        return self._children[place, token]


def pack(lessons: Iterable[Lesson], tokenizer: Tokenizer, start: int, size: int) -> Iterator[Batch]:
    """Batches of whole lessons, each closed once it has `size` tokens."""
    batch = Batch([start])
    for lesson in lessons:
        for context, target in lesson:
            batch.add(tokenizer.encode(context), tokenizer.encode(target))
        if len(batch.tokens) >= size:
            yield batch
            batch = Batch([start])
    if batch.targets:
        yield batch
