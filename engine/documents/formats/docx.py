"""Word documents (ECMA-376): the body, footnotes and endnotes."""

import re
from collections import Counter
from dataclasses import replace

from engine.documents.formats import package, xml
from engine.documents.formats.styles import StyleSheet, TextStyle
from engine.documents.formats.xml import XmlTag
from engine.documents.layout import DELETED, Layout
from engine.english.words import word_set
from engine.files import File

TEXT_BOXES = "Text boxes were left as they are."
MAX_FIELDS = 20
"""How deep Word nests them."""

_BODY = re.compile(r"word/document\d*\.xml")
_NOTES = ("word/footnotes.xml", "word/endnotes.xml")
_STYLES = "word/styles.xml"
_SKIPPED = word_set("del moveFrom drawing pict object AlternateContent ruby pPrChange rPrChange oMath")
_INLINE = word_set("hyperlink fldSimple ins moveTo smartTag")
_FILLED_IN = word_set("comboBox dataBinding date dropDownList showingPlcHdr citation bibliography")
"""Content controls whose text Word supplies."""
_BREAKS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n"}
_NOTES_ON = {"txbxContent": TEXT_BOXES, "delText": DELETED}
_UNSEEN_FORMAT = word_set("lang noProof")
_EDGE_SPACE = re.compile(r"<(\w+:(?:t|delText))>(?=\s|[^<]*\s</)")


def read(file: File, layout: Layout) -> None:
    layout.syntax = "word"
    with package.opened(file, "a Word document") as parts:
        body = next(filter(_BODY.fullmatch, parts.names), "word/document.xml")
        sheet = _style_sheet(parts.text(_STYLES)) if _STYLES in parts.names else StyleSheet()
        for part in parts.load([body, *(name for name in _NOTES if name in parts.names)], layout):
            reader = _Reader(layout, sheet)
            for tag in xml.tags(layout.source, part.start, part.end):
                reader.take(tag)
    sheet.mark_code(layout)


def with_spaces_kept(part: str) -> str:
    """Word drops the white space at the ends of a text, unless it is told not to."""
    return _EDGE_SPACE.sub(r'<\1 xml:space="preserve">', part)


def _style_sheet(source: str) -> StyleSheet:
    """Word translates a style's id, so that Quote is Zitat in German, but keeps its name in English."""
    sheet, style = StyleSheet(), ""
    for tag in xml.tags(source):
        if tag.name == "style":
            style = tag.attributes.get("styleId", "")
            sheet.styles[style] = TextStyle()
        elif style and tag.opens and tag.name == "name":
            sheet.styles[style] = sheet.styles[style].named(tag.attributes.get("val", ""))
        elif style and tag.opens and tag.name == "basedOn":
            sheet.parents[style] = tag.attributes.get("val", "")
        elif style and tag.opens:
            sheet.styles[style] = _with_property(sheet.styles[style], tag)
    return sheet


def _with_property(style: TextStyle, tag: XmlTag) -> TextStyle:
    if tag.name == "vanish":
        return replace(style, hidden=tag.attributes.get("val") not in ("0", "false", "off"))
    if tag.name == "vertAlign":
        return replace(style, raised=tag.attributes.get("val") == "superscript")
    if tag.name == "rFonts" and "ascii" in tag.attributes:
        return style.in_font(tag.attributes["ascii"])
    return style


class _Reader:
    def __init__(self, layout: Layout, sheet: StyleSheet) -> None:
        self._layout, self._sheet = layout, sheet
        self._inside: Counter[str] = Counter()
        self._skipping = 0
        """The depth inside an element that holds no prose."""
        self._paragraph_style = self._run_style = TextStyle()
        self._paragraph_start = 0
        self._has_equation = False
        self._run = (0, 0)
        """Where the run in hand begins: in the source, and among the pieces."""
        self._format: list[str] = []
        self._hyphen_start = 0
        self._fields: list[str] = []
        """The latest step of each open field. Until `separate`, what it holds is its instruction."""
        self._field = (0, 0)
        """The same for the outermost field."""
        self._field_step = ""
        self._control_start = self._content_end = 0
        self._filled_in_at = 0
        """The depth of the content control that Word fills in, while inside one."""

    def take(self, tag: XmlTag) -> None:
        step = 1 if tag.opens else -1
        if self._skipping or tag.name in _SKIPPED:
            self._skipping += step
            self._has_equation |= tag.name == "oMath"
            if tag.name in _NOTES_ON:
                self._layout.remark(_NOTES_ON[tag.name])
            return
        self._inside[tag.name] += step
        if tag.name == "p":
            self._end_paragraph(tag)
        elif self._inside["r"] or tag.name == "r":
            self._take_in_run(tag)
        elif tag.name in _INLINE and not self._inside["pPr"]:
            if tag.opens:
                self._layout.open(tag.start, tag.end, tag.name, self._layout.source[tag.start : tag.end])
            else:
                self._layout.close(tag.start, tag.end, tag.name)
        elif tag.name == "pStyle" and tag.opens:
            self._paragraph_style = self._sheet.resolve(tag.attributes.get("val", ""))
        else:
            self._take_in_control(tag)

    def _end_paragraph(self, tag: XmlTag) -> None:
        if self._has_equation:  # The prose lacks the equation, so a rewording could not keep its place.
            self._layout.quoted.append((self._paragraph_start, self._layout.length))
        self._layout.end_paragraph(tag.start)
        self._paragraph_style, self._has_equation = TextStyle(), False
        self._paragraph_start = self._layout.length

    def _take_in_run(self, tag: XmlTag) -> None:
        layout = self._layout
        if tag.name == "r" and tag.opens:
            self._run, self._format, self._run_style = (tag.start, len(layout.pieces)), [], TextStyle()
            layout.open(tag.start, tag.end, "r")
        elif tag.name == "r":
            layout.close(tag.start, tag.end, "r")
            self._enclose_field(tag)
        elif self._inside["rPr"] or tag.name == "rPr":
            self._take_property(tag)
        elif tag.name == "t" and tag.opens:
            layout.open(tag.start, tag.end, "t")
        elif tag.name == "t":
            if "begin" not in self._fields[-MAX_FIELDS:]:
                self._sheet.add(layout, tag.text_start, tag.start, self._style())
            layout.close(tag.start, tag.end, "t")
        elif tag.name == "fldChar" and tag.opens:
            self._field_step = tag.attributes.get("fldCharType", "")
        elif tag.name in _BREAKS and tag.opens and not self._style().hidden:
            layout.add_break(tag.start, tag.end, _BREAKS[tag.name])
        elif tag.name == "noBreakHyphen" and tag.opens:
            self._hyphen_start = tag.start
        elif tag.name == "noBreakHyphen" and not (style := self._style()).hidden:
            layout.add(self._hyphen_start, tag.end, style.role or "prose", "-")

    def _take_property(self, tag: XmlTag) -> None:
        """A run's properties are part of its opening, so that a run can be split or moved."""
        start, index = self._run
        if tag.name == "rPr":
            if not tag.opens and index == len(self._layout.pieces) - 1:
                self._layout.pieces.pop()
                self._layout.open(start, tag.end, "r", "".join(self._format))
        elif tag.opens:
            if tag.name not in _UNSEEN_FORMAT:
                self._format.append(self._layout.source[tag.start : tag.end])
            if tag.name == "rStyle":
                self._run_style = self._run_style.over(self._sheet.resolve(tag.attributes.get("val", "")))
            self._run_style = _with_property(self._run_style, tag)

    def _style(self) -> TextStyle:
        style = self._run_style.over(self._paragraph_style)
        supplied = (
            self._fields or self._filled_in_at or self._inside["hyperlink"] or self._inside["fldSimple"]
        )
        return replace(style, role="quoted") if supplied else style

    def _enclose_field(self, run_end: XmlTag) -> None:
        """The runs that begin and end a field, such as a citation, count as its tags: it then moves whole."""
        step, self._field_step = self._field_step, ""
        if step == "begin":
            self._fields.append(step)
        elif step and self._fields:
            self._fields[-1:] = [] if step == "end" else [step]
        if step == "begin" and len(self._fields) == 1:
            self._field = self._run
        elif step == "separate" and len(self._fields) == 1 and self._drop_runs(self._field[1]):
            self._layout.open(self._field[0], run_end.end, "field", f"field at {self._field[0]}")
        elif step == "end" and not self._fields and self._drop_runs(self._run[1]):
            self._layout.close(self._run[0], run_end.end, "field")

    def _drop_runs(self, first: int) -> bool:
        """Forget the latest pieces, if they are whole runs with no text."""
        pieces = self._layout.pieces
        if any(piece.kind not in ("open", "close") or piece.text != "r" for piece in pieces[first:]):
            return False
        del pieces[first:]
        return True

    def _take_in_control(self, tag: XmlTag) -> None:
        if tag.name == "sdt" and tag.opens:
            self._control_start = tag.start
        elif tag.name == "sdt":
            self._layout.close(self._content_end if self._content_end else tag.start, tag.end, "sdt")
            self._content_end = 0
            if self._inside["sdt"] < self._filled_in_at:
                self._filled_in_at = 0
        elif tag.name == "sdtContent" and tag.opens:
            self._layout.open(self._control_start, tag.end, "sdt", f"control at {tag.start}")
        elif tag.name == "sdtContent":
            self._content_end = tag.start
        elif tag.name in _FILLED_IN:
            self._filled_in_at = self._filled_in_at or self._inside["sdt"]
