"""Finding plugins, and reading their code, without importing any of it."""

import os
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from bot.contract.command import NAME, PluginError
from engine.files import decode

ENTRY_POINTS = "frostline.plugins"
PREFIX = "frostline_"
RESERVED = frozenset(
    "backup batch config corpus doctor evaluate keys mcp plugins restore serve train worker".split()  # noqa: SIM905
)
"""The operator's subcommands, which on the command line would hide a plugin's command of the same name.

It never grows, since an installed plugin may have any other name. `frostline /NAME` always reaches a plugin.
"""


@dataclass(frozen=True, slots=True)
class Code:
    """One version of a plugin: all that a child needs in order to import it."""

    module: str
    files: dict[str, tuple[str, str]]
    """Each module's path and text, by its name after `module`: "", ".util". Empty for an installed plugin."""


@dataclass(frozen=True, slots=True)
class PluginSource:
    """Where a plugin was found. Two are equal until its code changes."""

    name: str
    origin: str
    """Its path, or the package that installed it."""
    module: str
    stamps: tuple[tuple[str, Path, int, int], ...] | None = None
    """For each dropped-in file: its name as in `Code.files`, its path, its time of change and its size."""

    def read(self) -> Code:
        """A copy of the code as it is now, which later edits leave alone."""
        if self.stamps is None:
            return Code(self.module, {})
        try:
            files = {
                name: (str(path), decode(path.read_bytes(), path.name)) for name, path, _, _ in self.stamps
            }
        except OSError as error:
            raise PluginError(f"Cannot read {error.filename}: {error.strerror}.") from None
        if "" not in files:
            raise PluginError(
                "The folder has no __init__.py. Add one, or put a single .py file in its place."
            )
        return Code(self.module, files)


def plugin_name(given: str) -> str:
    """The name of the plugin in a file, folder or entry point: `frostline-Word-Count` is `word_count`."""
    return given.lower().replace("-", "_").removeprefix(PREFIX)


def check_name(name: str, built_in: Collection[str]) -> None:
    if not NAME.fullmatch(name):
        raise PluginError(f"{name!r} cannot name a plugin: use 1 to 32 of a-z, 0-9 and _.")
    if name in built_in:
        raise PluginError(f"`{name}` is the name of a built-in plugin. Choose another.")


def check_command(name: str) -> None:
    if name in RESERVED:
        raise PluginError(f"/{name} would be hidden by `frostline {name}`. Give the command another name.")


def installed() -> list[PluginSource]:
    from importlib.metadata import entry_points

    return [
        PluginSource(
            plugin_name(point.name),
            f"{point.module}, from {point.dist.name} {point.dist.version}",
            point.module,
        )
        for point in sorted(entry_points(group=ENTRY_POINTS), key=lambda point: point.name)
        if point.dist
    ]


def dropped_in(folder: Path) -> list[PluginSource]:
    """The files and packages in `folder`, but for those whose names start with `_` or `.`."""
    sources = []
    for path in sorted(folder.glob("[!._]*")):
        module = path.name.removesuffix(".py")
        if stamps := tuple(_stamps(path)):
            sources.append(PluginSource(plugin_name(module), str(path), module, stamps))
    return sources


def _stamps(path: Path) -> Iterator[tuple[str, Path, int, int]]:
    for name, file in _modules(path):
        try:
            status = file.stat()
        except OSError:  # It was removed just now, or is a link to nothing.
            continue
        yield name, file.resolve(), status.st_ctime_ns, status.st_size


def _modules(path: Path) -> Iterator[tuple[str, Path]]:
    if path.suffix == ".py":
        yield "", path
    for folder, subfolders, files in os.walk(path):
        subfolders[:] = sorted(filter(str.isidentifier, subfolders))
        for file in (Path(folder, name) for name in sorted(files)):
            if file.suffix == ".py" and file.stem.isidentifier():
                parts = file.relative_to(path).with_suffix("").parts
                yield "".join(f".{part}" for part in parts if part != "__init__"), file
