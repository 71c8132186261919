"""OpenDocument text, as LibreOffice and Google Docs save it."""

import re
from dataclasses import replace

from engine.documents.formats import package, xml
from engine.documents.formats.styles import StyleSheet, TextStyle
from engine.documents.formats.xml import XmlTag
from engine.documents.layout import DELETED, HIDDEN, Layout
from engine.english.words import word_set
from engine.files import File

NOTES = "Footnotes and text boxes were left as they are."

_SKIPPED = word_set("note annotation frame custom-shape g ruby tracked-changes index-body")
_NOTES_ON = {"note-body": NOTES, "text-box": NOTES, "deletion": DELETED}
_HIDING = re.compile(r"is-hidden=|display=.none|visibility=")
_BREAKS = {"tab": "\t", "line-break": "\n", "s": " "}


def read(file: File, layout: Layout) -> None:
    layout.syntax = "markup"
    sheet = StyleSheet()
    with package.opened(file, "an OpenDocument text") as parts:
        if "styles.xml" in parts.names:
            _read_styles(parts.text("styles.xml"), sheet)
        parts.load(["content.xml"], layout)
        _read_styles(layout.source, sheet)
        _read_body(layout, sheet)
    sheet.mark_code(layout)


def _read_styles(source: str, sheet: StyleSheet) -> None:
    style = ""
    for tag in xml.tags(source):
        given = tag.attributes
        if tag.name == "body":
            return
        if tag.name == "style":
            style = given.get("name", "")
            sheet.styles[style] = TextStyle().named(given.get("display-name", style))
            sheet.parents[style] = given.get("parent-style-name", "")
        elif style and "font-name" in given:
            sheet.styles[style] = sheet.styles[style].in_font(given["font-name"])
        if style and "text-position" in given:
            is_raised = not given["text-position"].startswith(("sub", "-", "0"))
            sheet.styles[style] = replace(sheet.styles[style], raised=is_raised)
        if style and "display" in given:
            sheet.styles[style] = replace(sheet.styles[style], hidden=given["display"] == "none")


def _read_body(layout: Layout, sheet: StyleSheet) -> None:
    styles: list[TextStyle] = []  # Those of the open paragraph and of the elements open inside it.
    skipping, hidden = 0, _hidden(layout.source)
    for tag in xml.tags(layout.source):
        if styles and not skipping:
            sheet.add(layout, tag.text_start, tag.start, styles[-1])
        if tag.opens and tag.start in hidden:
            skipping += 1
            layout.remark(HIDDEN)
        elif skipping or tag.name in _SKIPPED:
            skipping += 1 if tag.opens else -1
            if tag.name in _NOTES_ON:
                layout.remark(_NOTES_ON[tag.name])
        elif tag.name in _BREAKS:
            if tag.opens and styles and not styles[-1].hidden:
                layout.add_break(tag.start, tag.end, _BREAKS[tag.name])
        elif tag.name in ("p", "h"):
            layout.end_paragraph(tag.start)
            styles = [sheet.resolve(tag.attributes.get("style-name", ""))] if tag.opens else []
        elif styles and tag.opens:
            styles.append(_inline_style(tag, sheet).over(styles[-1]))
            layout.open(tag.start, tag.end, tag.name, layout.source[tag.start : tag.end])
        elif styles:
            styles.pop()
            layout.close(tag.start, tag.end, tag.name)


def _hidden(source: str) -> set[int]:
    """Where hidden sections, rows, fields and paragraphs start. A paragraph is hidden by a field in it."""
    starts, paragraph = set(), 0
    for tag in xml.tags(source) if _HIDING.search(source) else ():
        given = tag.attributes
        if tag.opens and tag.name in ("p", "h"):
            paragraph = tag.start
        if given.get("is-hidden") == "true":
            starts.add(paragraph if tag.name == "hidden-paragraph" else tag.start)
        elif (tag.name, given.get("display")) == ("section", "none") or given.get("visibility") == "collapse":
            starts.add(tag.start)
    return starts


def _inline_style(tag: XmlTag, sheet: StyleSheet) -> TextStyle:
    """Anything in a paragraph that is not a span is a link or a field."""
    return sheet.resolve(tag.attributes.get("style-name", "")) if tag.name == "span" else TextStyle("quoted")
