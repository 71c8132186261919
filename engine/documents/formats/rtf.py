"""The text that a word processor shows for a Rich Text file (RTF 1.9.1), with its footnotes at the end.

No library for Python leaves out tracked deletions, so the control words are read here.
"""

import codecs
import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, replace

from engine.documents.layout import DELETED, HIDDEN, Layout, raised
from engine.english.words import word_set
from engine.errors import InputError
from engine.files import File

MARGINS = "Headers, footers and comments were left out."
STRUCK = "Text that is struck through was read like any other."

_TOKEN = re.compile(
    r"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?|(?P<text>(?:\\'[0-9a-fA-F]{2}|[^\\{}])++)|\\?.",
    re.S,
)
_BYTE = re.compile(r"\\'(..)|[\r\n\0]")
_CHARACTERS = {
    **dict.fromkeys(["par", "sect", "page", "row", "nestrow", "column", "\\\n", "\\\r"], "\n"),
    **dict.fromkeys(["tab", "cell", "nestcell"], "\t"),
    **dict.fromkeys(["emspace", "enspace", "qmspace"], " "),
    **dict(zip(["lquote", "rquote", "ldblquote", "rdblquote", "emdash", "endash"], "‘’“”—–", strict=True)),
    **dict(zip(["line", "bullet", "\\~", "\\_", "\\\\", "\\{", "\\}"], "\v•\u00a0-\\{}", strict=True)),
}
_MARGINS = word_set("header headerl headerr headerf footer footerl footerr footerf annotation")
_UNSHOWN = _MARGINS | word_set(
    "fonttbl colortbl stylesheet info pict fldinst nonshppict shprslt nonesttables sp xe tc revtbl"
)
_OPTIONAL_BUT_SHOWN = word_set("footnote shpinst do ud nesttableprops")
"""Any other group that opens with `\\*` holds nothing for a reader."""
_SWITCHES = {"v": "hidden", "deleted": "deleted", "mvf": "deleted", "super": "raised", "strike": "struck"}
_CODE_PAGES = {"ansi": "cp1252", "mac": "mac_roman", "pc": "cp437", "pca": "cp850"}
_CHARSETS = {77: 10000, 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258}
_CHARSETS |= {177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250}
"""The code page of a font's `\\fcharset`."""


@dataclass(frozen=True, slots=True)
class _Group:
    """What holds until the closing brace."""

    target: list[str]
    unshown: bool = False
    is_copy: bool = False
    switches: frozenset[str] = frozenset()
    font: int | None = None
    fallback: int = 1
    """How many characters follow each `\\u`, for readers that lack Unicode."""


def read(file: File, layout: Layout) -> None:
    source = file.data.removeprefix(codecs.BOM_UTF8).decode("latin-1").lstrip()
    reader = _Reader(layout)
    if not (source.startswith("{\\rtf") and reader.read(source)):
        raise InputError(f"{file.name} is damaged, or is not Rich Text. Save it again as .rtf or .docx.")
    text = "\n".join(map("".join, reader.flows))
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # An emoji is two surrogates.
    layout.extract("\n\n".join(filter(None, map(str.strip, text.split("\n")))).replace("\v", "\n") + "\n")


class _Reader:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self.flows: list[list[str]] = [[]]
        """The body, and then each footnote and text box."""
        self._group = _Group(self.flows[0])
        self._code_page = "cp1252"
        self._fonts: defaultdict[int | None, str] = defaultdict(str)
        self._default_font: int | None = None
        self._notes = self._to_skip = 0

    def read(self, source: str) -> bool:
        """Returns whether the document came to its end."""
        outer: list[_Group] = []
        at, optional = 0, False
        while token := _TOKEN.match(source, at):
            at, word = token.end(), token["word"] or token[0]
            number = int(token["number"]) if token["number"] else None
            if token["text"]:
                self._take_text(token["text"])
            elif word == "{":
                outer.append(self._group)
            elif word == "}":
                self._group, self._to_skip = outer.pop(), 0
                if not outer:
                    return True
            elif word == "bin":
                at += max(number or 0, 0)
            elif word in _UNSHOWN or (optional and word not in _OPTIONAL_BUT_SHOWN):
                self._group = replace(self._group, unshown=True)
                if word in _MARGINS:
                    self._layout.remark(MARGINS)
            else:
                self._take_word(word, number)
            optional = word == "\\*" or (optional and token[0].isspace())
        return False

    def _take_text(self, written: str) -> None:
        data = _BYTE.sub(lambda found: chr(int(found[1], 16)) if found[1] else "", written).encode("latin-1")
        data, self._to_skip = data[self._to_skip :], max(self._to_skip - len(data), 0)
        if not self._group.unshown:
            font = self._default_font if self._group.font is None else self._group.font
            self._show(data.decode(self._fonts[font] or self._code_page, "replace"))

    def _take_word(self, word: str, number: int | None) -> None:
        group = self._group
        if word in _CHARACTERS:
            self._show("" if self._to_skip else _CHARACTERS[word])
            self._to_skip = max(self._to_skip - 1, 0)
        elif word == "u" and number is not None:
            self._show(chr(number % 0x10000))
            self._to_skip = group.fallback
        elif word in _SWITCHES:
            switch = {_SWITCHES[word]}
            self._group = replace(
                group, switches=group.switches - switch if number == 0 else group.switches | switch
            )
        elif word in ("nosupersub", "sub"):
            self._group = replace(group, switches=group.switches - {"raised"})
        elif word == "plain":
            self._group = replace(group, switches=frozenset(), font=None)
        elif word == "uc":
            self._group = replace(group, fallback=max(number or 0, 0))
        elif word in ("upr", "ud"):  # The same text twice: in the code page, and then in Unicode.
            self._group = replace(group, is_copy=word == "upr")
        elif word == "chftn" and not (group.unshown or group.switches & {"hidden", "deleted"}):
            self._notes += group.target is self.flows[0]
            self._show(raised(str(self._notes)))
        elif word in ("footnote", "shptxt", "dptxbxtext"):
            self.flows.append([])
            unshown = group.unshown or bool(group.switches & {"hidden", "deleted"})
            self._group = replace(group, target=self.flows[-1], unshown=unshown, switches=frozenset())
        else:
            self._take_encoding(word, number)

    def _take_encoding(self, word: str, number: int | None) -> None:
        if word == "f":
            self._group = replace(self._group, font=number)
        elif word == "deff":
            self._default_font = number
        elif word == "fcharset" and number in _CHARSETS:
            self._fonts[self._group.font] = self._codec(_CHARSETS[number])
        elif word == "fcharset" and number == 0:
            self._fonts[self._group.font] = "cp1252"
        elif word == "ansicpg" and number:
            self._code_page = self._codec(number)
        else:
            self._code_page = _CODE_PAGES.get(word, self._code_page)

    def _codec(self, code_page: int) -> str:
        with suppress(LookupError):
            return codecs.lookup("mac_roman" if code_page == 10000 else f"cp{code_page}").name
        raise InputError(f"{self._layout.name} is in the unknown code page {code_page}. Save it as .docx.")

    def _show(self, text: str) -> None:
        switches = self._group.switches
        if self._group.unshown or self._group.is_copy or not text:
            return
        if switches & {"hidden", "deleted"}:
            self._layout.remark(DELETED if "deleted" in switches else HIDDEN)
            return
        if "struck" in switches:
            self._layout.remark(STRUCK)
        self._group.target.append(raised(text) if "raised" in switches else text)
