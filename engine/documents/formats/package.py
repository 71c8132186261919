"""Documents that are zips of markup. Every member that no change touches keeps its bytes."""

import io
import zipfile
import zlib
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from xml.parsers.expat import ExpatError

from engine.documents import sandbox
from engine.documents.edits import Change, apply
from engine.documents.layout import Layout, Part
from engine.errors import InputError, TooLargeError
from engine.files import MB, File, encoding_of

MAX_UNPACKED_BYTES = 100 * MB
MAX_MARKUP_BYTES = 16 * MB
MAX_MEMBERS = 5000

ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError)
SAFE_COMPRESSION = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
"""With these, `zipfile` unpacks no more than the size that a member declares."""


class Package:
    def __init__(self, file: File, archive: zipfile.ZipFile) -> None:
        self._file, self._archive = file, archive
        self._markup_bytes = 0
        self.names = archive.namelist()

    def text(self, name: str) -> str:
        return self._decoded(name)[0]

    def load(self, names: Iterable[str], layout: Layout) -> list[Part]:
        """Take some members as a layout's source, and say where each lies in it."""
        texts, start = [], 0
        for name in names:
            text, encoding = self._decoded(name)
            texts.append(text)
            layout.parts.append(Part(name, encoding, start, start := start + len(text)))
        sandbox.allow(self._file.name, self._markup_bytes)
        layout.source = "".join(texts)
        return layout.parts

    def _decoded(self, name: str) -> tuple[str, str]:
        self._markup_bytes += self._archive.getinfo(name).file_size
        if self._markup_bytes > MAX_MARKUP_BYTES:
            raise _too_large(self._file)
        data = _unpack(self._archive, self._archive.getinfo(name))
        encoding = encoding_of(data, f"{name} in {self._file.name}")
        return data.decode(encoding), encoding


@contextmanager
def opened(file: File, kind: str) -> Iterator[Package]:
    """A missing member or ill-formed XML inside the block is reported as a file that is not `kind`."""
    try:
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            members = archive.infolist()
            if len(members) > MAX_MEMBERS or sum(each.file_size for each in members) > MAX_UNPACKED_BYTES:
                raise _too_large(file)
            for member in members:  # Damage is better found now than when the finished work is saved.
                _unpack(archive, member)
            yield Package(file, archive)
    except (*ZIP_ERRORS, ExpatError, KeyError, ValueError, OSError, RuntimeError) as error:
        raise InputError(
            f"{file.name} is damaged, locked, or not {kind}. Save it again as {file.suffix} with no password."
        ) from error


def edited_parts(layout: Layout, changes: Sequence[Change]) -> dict[Part, str]:
    """The new text of each member that changes to a layout's source touch."""
    by_part = defaultdict(list)
    for change in changes:
        part = layout.parts[bisect_right(layout.parts, change.start, key=lambda part: part.start) - 1]
        by_part[part].append(replace(change, start=change.start - part.start, end=change.end - part.start))
    return {part: apply(layout.source[part.start : part.end], found) for part, found in by_part.items()}


def repack(file: File, edited: Mapping[Part, str]) -> File:
    """A package that `opened` has accepted, with new text for some members."""
    if not edited:
        return file
    new = {part.name: text.encode(part.encoding, "xmlcharrefreplace") for part, text in edited.items()}
    saved = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(file.data)) as archive, zipfile.ZipFile(saved, "w") as target:
        for member in archive.infolist():
            target.writestr(member, new.get(member.filename) or _unpack(archive, member))
    return File(name=file.name, data=saved.getvalue())


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.compress_type not in SAFE_COMPRESSION:
        raise zipfile.BadZipFile("no office suite uses this compression")
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)


def _too_large(file: File) -> TooLargeError:
    return TooLargeError(
        f"{file.name} unpacks to more than {MAX_UNPACKED_BYTES // MB} MB, or its text to more than "
        f"{MAX_MARKUP_BYTES // MB} MB. Split it, or remove its pictures."
    )
