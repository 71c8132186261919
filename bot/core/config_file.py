"""Finding and parsing `config.yaml`."""

import os
import re
from collections.abc import Collection, Hashable
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import platformdirs
import yaml

from engine import FrostlineError

MISNAMED = ("config.yml", "config.yaml.txt")
ACCESS_KEYS = ("allowed_users", "allowed_groups", "owners")
"""The keys under `telegram` that say who is served. Unset by a slip, they would let everyone in."""
_COMMENT = re.compile(r"#.*")
_KEY = re.compile(r"(\w[\w -]{0,40})[\"']?\s*[:=](?=(\W*\d)?)")
"""A key, and the start of its value if that is a number."""


class ConfigError(FrostlineError):
    """The settings cannot be used."""


def access_key_like(name: str) -> str | None:
    """The access key that was meant, however it is spelt."""
    letters = "".join(filter(str.isalpha, name.lower())).removeprefix("telegram")
    keys = {key.replace("_", ""): key for key in ACCESS_KEYS}
    return next((keys[close] for close in get_close_matches(letters, keys, 1, cutoff=0.82)), None)


def find_config(keys: Collection[str]) -> Path | None:
    """`FROSTLINE_CONFIG`, else `config.yaml` here, else the one in the user's config folder.

    `keys` are the dotted names of all settings.
    """
    if named := os.environ.get("FROSTLINE_CONFIG"):
        return Path(named)
    users = platformdirs.user_config_path("frostline")
    for folder in (Path(), users):
        # Many programs use this name, so one in the working folder may be another's.
        if (path := folder / "config.yaml").is_file() and (folder == users or _is_ours(path, keys)):
            if folder != users and _lists_ids(hidden := users / path.name) and not _lists_ids(path):
                raise ConfigError(
                    f"{hidden} restricts access, but {path.absolute()} would be read in its place. "
                    "Name the one that you mean with --config."
                )
            return path
        for misnamed in (folder / name for name in MISNAMED):
            if misnamed.is_file() and _names_an_access_key(misnamed):
                raise ConfigError(
                    f"{misnamed} would not be read. Rename it config.yaml, or name it with --config."
                )
    return None


def _is_ours(path: Path, keys: Collection[str]) -> bool:
    """Whether it restricts access, however wrongly, or has anything like one of our sections."""
    sections = {key.partition(".")[0] for key in keys}
    return _names_an_access_key(path) or any(
        get_close_matches(key.lower().partition(".")[0], sections, cutoff=0.8) for key in read_config(path)
    )


def _names_an_access_key(path: Path) -> bool:
    """Many programs have an `owner`, so that counts only with an id."""
    return any(
        key.lower() == "telegram" or access_key_like(key) not in (None, "" if has_id else "owners")
        for key, has_id in _KEY.findall(_text_of(path))
    )


def _lists_ids(path: Path) -> bool:
    """Whether it has a list of those allowed that is not `[]`."""
    text = re.sub(r".*\[\s*\].*", "", _text_of(path))
    return any(access_key_like(key) not in (None, "owners") for key, _ in _KEY.findall(text))


def _text_of(path: Path) -> str:
    """Without its comments. It is not parsed, since a slip may well have spoilt its structure."""
    try:
        data = path.read_bytes().replace(b"\0", b"")  # So that UTF-16 is read too.
    except OSError:
        return ""
    return _COMMENT.sub("", data.decode("ascii", "ignore"))


def read_config(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            content = yaml.load(file, _Loader)
    except OSError as error:
        raise ConfigError(f"Cannot read the config file {path}: {error.strerror}.") from None
    except yaml.MarkedYAMLError as error:
        # The library's own message quotes the line, which may hold a secret.
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise ConfigError(
            f"In {path}{line}: {error.problem}. Write `key: value`, indented with spaces."
        ) from None
    except yaml.YAMLError:
        raise ConfigError(
            f"{path} is not UTF-8 text. Save it again with the encoding set to UTF-8."
        ) from None
    if not isinstance(content, dict | None):
        raise ConfigError(f"{path} must hold `key: value` lines. `frostline config` prints an example.")
    return content or {}


class _Loader(yaml.SafeLoader):
    """Refuses a repeated key, which would silently undo the first, and reads what people type."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(problem=f"`{key.value}` is set twice", problem_mark=key.start_mark)
            seen.add(str(key.value))
        # A key with nothing after it, such as a section whose lines are all commented out, is not set.
        blank = {key.value for key, value in node.value if value.value == "" and not value.style}
        blank = {key for key in blank if not access_key_like(str(key))}
        return {
            str(key): value
            for key, value in super().construct_mapping(node, deep).items()
            if key not in blank
        }

    def construct_scalar(self, node: yaml.ScalarNode | yaml.MappingNode) -> str:
        text = str(super().construct_scalar(node))
        return text[1:-1] if text[:1] + text[-1:] in ("“”", "‘’") else text
