"""Finding and parsing `config.yaml`."""

import os
from collections.abc import Collection, Hashable
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import platformdirs
import yaml

from engine import FrostlineError


class ConfigError(FrostlineError):
    """The settings cannot be used."""


def find_config(sections: Collection[str]) -> Path | None:
    """`FROSTLINE_CONFIG`, else `config.yaml` here, else the one in the user's config folder."""
    if named := os.environ.get("FROSTLINE_CONFIG"):
        return Path(named)
    here, users = Path("config.yaml"), platformdirs.user_config_path("frostline") / "config.yaml"
    # Many programs use this name. A file with nothing like our keys is another program's.
    if here.is_file() and any(
        get_close_matches(key.lower(), sections, cutoff=0.8) for key in read_config(here)
    ):
        return here
    return users if users.is_file() else None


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
        return {
            str(key): value
            for key, value in super().construct_mapping(node, deep).items()
            if key not in blank
        }

    def construct_scalar(self, node: yaml.ScalarNode | yaml.MappingNode) -> str:
        text = str(super().construct_scalar(node))
        return text[1:-1] if text[:1] + text[-1:] in ("“”", "‘’") else text
