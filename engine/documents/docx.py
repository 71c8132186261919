"""Word documents. Only the text of the body's runs changes; every other part keeps its bytes."""

import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from engine.documents.edits import Change, apply
from engine.documents.layout import Document, encode_like
from engine.documents.markup import MarkupParser
from engine.english.words import word_set
from engine.errors import InputError, TooLargeError
from engine.files import File, decode

MB = 1024 * 1024
MOST_UNPACKED = 100 * MB
MOST_BODY = 16 * MB
MOST_PARTS = 5000

_BODY = re.compile(r"word/document\d*\.xml")
_VERBATIM = re.compile(
    r"code|quot|verbatim|preformatted|hyperlink|bibliogr|courier|consolas|mono\b|menlo|vanish", re.I
)
_STYLES = "word/styles.xml"
_STYLE_NAME = re.compile(r'styleId="([^"<>]*+)"[^<>]*+>\s*+<\w++:name \w++:val="([^"<>]*+)"')
"""Word translates a style's id, so that Quote is Zitat in German, but keeps its name in English."""
_PROTECTED = word_set("hyperlink fldsimple omath alternatecontent txbxcontent")
_DELETED = word_set("del movefrom")
_SEAMS = _DELETED | word_set("ins moveto sdt footnotereference endnotereference drawing")
_FILLED_IN = word_set("combobox databinding date dropdownlist showingplchdr")
"""Content controls whose text Word supplies."""
_BREAKS = {"tab": "\t", "br": "\n", "cr": "\n", "nobreakhyphen": "-", "softhyphen": "\u00ad"}
_UNSEEN_FORMAT = word_set("lang noproof")


class WordFile(Document):
    def __init__(self, file: File) -> None:
        self._file = file
        with _archive(file) as archive:
            parts = archive.infolist()
            self._body = next((part for part in parts if _BODY.fullmatch(part.filename)), None)
            if self._body is None:
                raise _not_word(file)
            sizes = sum(part.file_size for part in parts), self._body.file_size, len(parts)
            if any(
                size > most for size, most in zip(sizes, (MOST_UNPACKED, MOST_BODY, MOST_PARTS), strict=True)
            ):
                raise TooLargeError(
                    f"{file.name} unpacks to more than {MOST_UNPACKED // MB} MB, or its body to more than "
                    f"{MOST_BODY // MB} MB. Split it, or remove its pictures."
                )
            self._data = _unpack(archive, self._body)
            styles = b"".join(_unpack(archive, part) for part in parts if part.filename == _STYLES)
        self._source = decode(self._data, file.name)
        style_names = dict(_STYLE_NAME.findall(decode(styles, file.name)))
        self._layout = layout = _Parser(self._source, style_names).read(file.name)
        super().__init__(layout.prose().rstrip("\n"), layout.protect, layout.seams)

    def save(self, changes: Sequence[Change]) -> File:
        if not changes:
            return self._file
        body = apply(self._source, (part for change in changes for part in self._layout.in_source(change)))
        saved = io.BytesIO()
        with _archive(self._file) as archive, zipfile.ZipFile(saved, "w") as target:
            for part in archive.infolist():
                is_body = self._body and part.filename == self._body.filename
                target.writestr(part, encode_like(self._data, body) if is_body else _unpack(archive, part))
        return File(name=self._file.name, data=saved.getvalue())


@contextmanager
def _archive(file: File) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError) as error:
        raise _not_word(file) from error


def _unpack(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> bytes:
    """No more than the size that the archive declares, whatever the part really holds."""
    if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile("Word uses no other compression")
    with archive.open(part) as stream:
        return stream.read(part.file_size + 1)


def _not_word(file: File) -> InputError:
    return InputError(
        f"{file.name} is damaged, locked, or not a Word document. Save it again as a .docx with no password."
    )


class _Parser(MarkupParser):
    def __init__(self, source: str, style_names: dict[str, str]) -> None:
        super().__init__(source)
        self._style_names = style_names
        self._inside: Counter[str] = Counter()
        self._fields = 0
        self._filled_in_at = 0
        """The depth of the content control that Word fills in, while inside one."""
        self._paragraph_styles: dict[int, str] = {}
        """By depth, since a text box has paragraphs within a paragraph."""
        self._format: list[object] = []
        self._last_format: list[object] = []

    def is_shown(self) -> bool:
        return self._inside["t"] > 0 and not self._within(_DELETED)

    def is_protected(self) -> bool:
        enclosed = self._fields > 0 or self._filled_in_at > 0 or self._within(_PROTECTED)
        return enclosed or bool(
            _VERBATIM.search(f"{self._paragraph_styles.get(self._inside['p'])} {self._format}")
        )

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        name = tag.rpartition(":")[2]
        values = {key.rpartition(":")[2]: value or "" for key, value in attrs}
        if name in ("pstyle", "rstyle"):
            values["name"] = self._style_names.get(values.get("val", ""), "")
        if self._inside["rpr"] and name not in _UNSEEN_FORMAT:
            self._format.append((name, values))
        self._inside[name] += 1
        if name == "p":
            self._paragraph_styles[self._inside["p"]] = ""
            self.layout.paragraph()
        elif name == "pstyle" and not self._inside["pprchange"]:
            self._paragraph_styles[self._inside["p"]] = str(values)
        elif name == "r":
            self._format = []
        elif name == "fldchar":
            self._fields += {"begin": 1, "end": -1}.get(values.get("fldchartype", ""), 0)
        elif name in _FILLED_IN:
            self._filled_in_at = self._filled_in_at or self._inside["sdt"]
        elif name in _BREAKS and self._inside["r"] and not self._within(_DELETED):
            self.layout.add(_BREAKS[name], 0, protect=True)
        elif name in _SEAMS:
            self.layout.seam()
        elif name == "t":
            if self._format != self._last_format:
                self.layout.seam()
            self._last_format = self._format

    def handle_endtag(self, tag: str) -> None:
        name = tag.rpartition(":")[2]
        self._inside[name] -= 1
        if self._inside["sdt"] < self._filled_in_at:
            self._filled_in_at = 0
        if name == "p":
            self.layout.paragraph()
        elif name in _SEAMS:
            self.layout.seam()

    def _within(self, names: frozenset[str]) -> bool:
        return any(self._inside[name] for name in names)
