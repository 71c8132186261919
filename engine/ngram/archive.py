"""Named arrays and a few facts in one file, which opens by memory mapping.

The layout is: `MAGIC`, the arrays (little-endian, each aligned to 8 bytes), a JSON footer, then the
footer's length, the format's version and a checksum as three 32-bit integers. Since the end is
written last, a file cut short is never mistaken for a whole one.
"""

import json
import mmap
import os
import shutil
import struct
import zlib
from collections.abc import Mapping
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, Any, Self

import numpy as np
from numpy.typing import NDArray

MAGIC = b"FROSTLN\n"
VERSION = 1

_TRAILER = struct.Struct("<III")
_BLOCK = 1 << 16
_CHECKED_BLOCKS = 256
_SPOOL_BYTES = 1 << 23


class DamagedArchiveError(ValueError):
    """The file is not a whole archive."""


class NewerFormatError(ValueError):
    """The file was written by a later release."""


class Archive:
    def __init__(self, file: IO[bytes], data: bytes | mmap.mmap) -> None:
        """`data` is the content of `file`, which is needed only during this call."""
        end = len(data) - _TRAILER.size
        if end < len(MAGIC) or data[: len(MAGIC)] != MAGIC:
            raise DamagedArchiveError
        length, version, checksum = _TRAILER.unpack_from(data, end)
        if length > end or checksum != _checksum(file, end - length, data[end - length : end]):
            raise DamagedArchiveError
        if version > VERSION:
            raise NewerFormatError
        footer = json.loads(data[end - length : end])
        self._data = data
        self._arrays: dict[str, tuple[str, int, int]] = footer["arrays"]
        self.facts: dict[str, Any] = footer["facts"]

    @classmethod
    def open(cls, path: Path) -> Self:
        with path.open("rb") as file:
            if not os.fstat(file.fileno()).st_size:
                raise DamagedArchiveError
            return cls(file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))

    def __getitem__(self, name: str) -> NDArray[Any]:
        dtype, offset, length = self._arrays[name]
        return np.frombuffer(self._data, dtype, length, offset)


class ArchiveWriter:
    """Takes arrays piece by piece, in any order, and keeps few of them in memory."""

    def __init__(self, file: IO[bytes], scratch: Path | None = None) -> None:
        self._file = file
        self._scratch = str(scratch) if scratch else None
        self._open: dict[str, tuple[np.dtype[Any], IO[bytes]]] = {}
        self._arrays: dict[str, tuple[str, int, int]] = {}
        file.write(MAGIC)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for _dtype, spool in self._open.values():
            spool.close()

    def append(self, name: str, piece: NDArray[Any] | bytes) -> None:
        array = np.frombuffer(piece, np.uint8) if isinstance(piece, bytes) else piece
        if name not in self._open:
            spool = SpooledTemporaryFile(_SPOOL_BYTES, dir=self._scratch)  # noqa: SIM115
            self._open[name] = (array.dtype.newbyteorder("<"), spool)
        dtype, file = self._open[name]
        file.write(np.ascontiguousarray(array, dtype).data)

    def finish(self, facts: Mapping[str, Any]) -> None:
        for name, (dtype, spool) in self._open.items():
            self._file.write(bytes(-self._file.tell() % 8))
            self._arrays[name] = (dtype.str, self._file.tell(), spool.tell() // dtype.itemsize)
            with spool:
                spool.seek(0)
                shutil.copyfileobj(spool, self._file, 1 << 20)
        footer = json.dumps({"arrays": self._arrays, "facts": facts}).encode()
        size = self._file.tell()
        checksum = _checksum(self._file, size, footer)
        self._file.seek(size)
        self._file.write(footer + _TRAILER.pack(len(footer), VERSION, checksum))


def _checksum(file: IO[bytes], size: int, footer: bytes) -> int:
    """Covers all of a file up to 16 MB and evenly spaced blocks of a larger one, so opening stays quick."""
    checksum = zlib.crc32(footer)
    for start in range(0, size, max(_BLOCK, size // _CHECKED_BLOCKS)):
        file.seek(start)
        checksum = zlib.crc32(file.read(min(_BLOCK, size - start)), checksum)
    return checksum
