"""Pydantic's findings as sentences that name the key and the remedy, and never repeat the value."""

from collections.abc import Collection
from difflib import get_close_matches

from pydantic import ValidationError


def explain(error: ValidationError, known: Collection[str], noun: str) -> str:
    """`known` holds the dotted names that exist, and `noun` says what they are: options or keys."""
    sentences = []
    for problem in error.errors(include_url=False, include_input=False):
        name = ".".join(map(str, problem["loc"]))
        if problem["type"] == "extra_forbidden":
            sentences.append(f"There is no {noun} `{name}`. {suggest(name, known)}".rstrip())
        elif problem["type"] == "missing":
            sentences.append(f"The {noun} `{name}` is required.")
        else:
            message = problem["msg"].removeprefix("Value error, ")
            if name and message.startswith(("Input should ", "String should ")):
                sentences.append(f"`{name}` {message.partition(' ')[2]}.")
            else:
                sentences.append(f"`{name}`: {message}." if name else f"{message}.")
    return " ".join(dict.fromkeys(sentences))


def closest(name: str, known: Collection[str]) -> str | None:
    """What a misspelt name most likely means, if any is near enough."""
    return next(iter(get_close_matches(name.lower(), known, n=1, cutoff=0.7)), None)


def suggest(name: str, known: Collection[str]) -> str:
    """The likely meaning of a misspelt name, or else the names beside it."""
    if close := closest(name, known):
        return f"Did you mean `{close}`?"
    section = name.rpartition(".")[0]
    beside = [other for other in known if other.rpartition(".")[0] == section]
    return f"Use one of: {', '.join(beside)}." if beside else ""
