"""Delta encoding for a JSON object in which one long text recurs, as it does in each of a reply's buttons.

A long string becomes `{"$delta": [base, head, tail, middle]}`: the first `head` and last `tail` characters
of the `base`th string that was written out whole, with `middle` between them.
"""

import json
from bisect import bisect
from collections.abc import Callable
from typing import Any

MIN_CHARACTERS = 200
"""A shorter string is always written out."""
MAX_BASES = 8

_MARK = "$delta"
_ENCODED = '{"$bases"'


def encode(document: str) -> str:
    """The JSON object with its repeats taken out, or as it is if that would gain nothing."""
    if len(document) < 2 * MIN_CHARACTERS:
        return document
    bases: list[str] = []

    def shorten(node: Any) -> Any:
        if isinstance(node, dict):  # It only looks like a delta.
            return {_MARK: {"literal": node}}
        if not isinstance(node, str) or len(node) < MIN_CHARACTERS:
            return node
        deltas = [_delta(number, base, node) for number, base in enumerate(bases)]
        best = min(deltas, key=lambda delta: len(delta[-1]), default=None)
        if best is None or (len(best[-1]) > len(node) // 2 and len(bases) < MAX_BASES):
            best = (len(bases), len(node), 0, "")
            bases.append(node)
        return {_MARK: best}

    body = _map(json.loads(document), shorten)
    encoded = json.dumps({"$bases": bases, "body": body}, ensure_ascii=False, separators=(",", ":"))
    return min(document, encoded, key=len)


def decode(stored: str) -> str:
    if not stored.startswith(_ENCODED):
        return stored
    encoded = json.loads(stored)

    def restore(node: Any) -> Any:
        if not (isinstance(node, dict) and _MARK in node):
            return node
        if isinstance(node[_MARK], dict):
            return node[_MARK]["literal"]
        number, head, tail, middle = node[_MARK]
        base = encoded["$bases"][number]
        return base[:head] + middle + base[len(base) - tail :]

    return json.dumps(_map(encoded["body"], restore), ensure_ascii=False)


def _delta(number: int, base: str, text: str) -> tuple[int, int, int, str]:
    shared = min(len(base), len(text))
    head = bisect(range(1, shared + 1), False, key=lambda length: not text.startswith(base[:length]))
    tail = bisect(range(1, shared - head + 1), False, key=lambda length: not text.endswith(base[-length:]))
    return number, head, tail, text[head : len(text) - tail]


def _map(node: Any, change: Callable[[Any], Any]) -> Any:
    """The tree with `change` applied to each leaf. A delta is a leaf."""
    if isinstance(node, list):
        return [_map(item, change) for item in node]
    if isinstance(node, dict) and _MARK not in node:
        return {key: _map(value, change) for key, value in node.items()}
    return change(node)
