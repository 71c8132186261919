"""What a style may be called, and which one a typed name means."""

import unicodedata
from collections.abc import Iterable

from engine.corpus import catalogue
from engine.errors import FrostlineError, InputError
from engine.styles import builtin

MAX_NAME_LENGTH = 32
DEFAULT = "default"
"""What users say to choose no style."""


def normal(name: str) -> str:
    """Names are alike whatever their letter case."""
    return unicodedata.normalize("NFC", name.strip().lower())


def is_name(name: str) -> bool:
    """Whether it is made of any script's letters and digits, with - and _ after the first."""
    return (
        len(name) <= MAX_NAME_LENGTH
        and name[:1].isalnum()
        and all(character in "-_" or unicodedata.category(character)[0] in "LMN" for character in name)
    )


def trainable(name: str) -> str:
    """The name under which a style would be stored."""
    name = normal(name)
    if (name in builtin.STYLES and name != builtin.CHAT) or name == DEFAULT:
        raise InputError(f"“{name}” is a built-in style. Choose another name.")
    if not is_name(name):
        raise InputError(f"Name the style in one word of up to {MAX_NAME_LENGTH} letters, digits, - and _.")
    return name


def chosen_among(typed: str, names: Iterable[str]) -> str:
    """The style that a user means, as their choice is stored: empty for the default."""
    name, known = normal(typed), list(names)
    if name in ("", DEFAULT):
        return ""
    if name not in known:
        raise unknown(name, known)
    return name


def unknown(name: str, names: Iterable[str]) -> FrostlineError:
    """Why a style is not among the `names` that can be used."""
    if source := builtin.STYLES.get(normal(name)):
        return catalogue.missing(source.corpus)
    return InputError(f"There is no style “{name[:MAX_NAME_LENGTH]}”. Use one of: {', '.join(names)}.")
