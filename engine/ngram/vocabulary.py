"""Keys and their integer codes.

Code 0 is `EDGE`. The other keys that are not words come next, then the words, each group in
alphabetical order. So the words that share a prefix have consecutive codes.
"""

from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from engine.english.text import EDGE, is_word
from engine.ngram.archive import Archive, ArchiveWriter

EDGE_CODE = 0
UNKNOWN = -1


class Strings:
    """A stored list of strings, read one at a time as UTF-8, which sorts as the code points do."""

    def __init__(self, archive: Archive, name: str) -> None:
        self._bytes = archive[name].data
        self._starts = archive[f"{name}/starts"].data

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, index: int) -> bytes:
        return self._bytes[self._starts[index] : self._starts[index + 1] - 1].tobytes()

    def all(self) -> list[str]:
        return str(self._bytes, "utf-8").split(" ")[:-1]

    @staticmethod
    def write(writer: ArchiveWriter, name: str, strings: Sequence[str]) -> None:
        data = (" ".join(strings) + " ").encode()
        ends = np.flatnonzero(np.frombuffer(data, np.uint8) == ord(" ")) + 1
        writer.append(name, data)
        writer.append(f"{name}/starts", np.append(0, ends).astype(np.uint32))


class Codebook:
    def __init__(self, archive: Archive) -> None:
        self._keys = Strings(archive, "keys")
        self._cased = Strings(archive, "cased")
        size = len(self._keys)
        self.words = range(bisect_left(range(size), True, key=lambda code: is_word(self.key(code))), size)
        """The codes of the words."""
        self.code = lru_cache(1 << 13)(self._code)

    def _code(self, key: str) -> int:
        """The key's code, or `UNKNOWN`."""
        if key == EDGE:
            return EDGE_CODE
        group = self.words if is_word(key) else range(1, self.words.start)
        wanted = _utf8(key)
        code = bisect_left(self._keys, wanted, group.start, group.stop)
        return code if code < group.stop and self._keys[code] == wanted else UNKNOWN

    def key(self, code: int) -> str:
        return self._keys[code].decode()

    def all_keys(self) -> list[str]:
        return self._keys.all()

    def cased(self, code: int) -> str:
        return self._cased[code].decode()

    def starting(self, prefix: str) -> range:
        """The codes of the words that start with `prefix`."""
        if not prefix:
            return self.words
        start = bisect_left(self._keys, _utf8(prefix), self.words.start)
        return range(start, bisect_left(self._keys, _utf8(prefix) + b"\xff", start))


def _utf8(key: str) -> bytes:
    return key.encode(errors="surrogatepass")
