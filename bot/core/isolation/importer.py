"""Imports a plugin in a child, from the copy of its code that the bot kept."""

import linecache
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import find_spec, spec_from_file_location
from types import CodeType, ModuleType

from bot.core.isolation.sources import PREFIX, Code


def import_plugin(code: Code) -> ModuleType:
    name = code.module
    if code.files:
        # A plugin called calendar.py must still be able to `import calendar`.
        if name in sys.modules or find_spec(name):
            name = PREFIX + name
        sys.meta_path.insert(0, _Finder({name + rest: file for rest, file in code.files.items()}))
    __import__(name)  # Unlike `import_module`, it adds no frame to the author's traceback.
    return sys.modules[name]


class _Finder:
    def __init__(self, files: dict[str, tuple[str, str]]) -> None:
        self._files = files

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in self._files:
            return None
        file, text = self._files[name]
        return spec_from_file_location(name, file, loader=_Loader(name, file, text))


class _Loader(SourceFileLoader):
    """Runs the kept text under the real path, so that `__file__` finds data files and tracebacks are true."""

    def __init__(self, name: str, path: str, text: str) -> None:
        super().__init__(name, path)
        self._text = text

    def get_code(self, fullname: str) -> CodeType:
        linecache.cache[self.path] = (len(self._text), None, self._text.splitlines(True), self.path)
        return compile(self._text, self.path, "exec", dont_inherit=True)
