"""What a word processor's styles say about their text: that it is quoted, code, or hidden."""

import re
from dataclasses import dataclass, replace

from engine.documents.layout import HIDDEN, Layout, Role

MAX_ANCESTORS = 32

_QUOTED = re.compile(r"quot|hyperlink|internet.link|bibliogr", re.I)
_CODE = re.compile(r"(?<![a-z])code|source.?(?:code|text)|verbatim|preformatted", re.I)
_MONOSPACED = re.compile(r"courier|consolas|mono\b|menlo|monaco|lucida console", re.I)


@dataclass(frozen=True, slots=True)
class TextStyle:
    """None leaves a property to the style that this one is based on."""

    role: Role | None = None
    hidden: bool | None = None
    monospaced: bool | None = None
    raised: bool | None = None

    def over(self, base: "TextStyle") -> "TextStyle":
        return TextStyle(
            self.role or base.role,
            base.hidden if self.hidden is None else self.hidden,
            base.monospaced if self.monospaced is None else self.monospaced,
            base.raised if self.raised is None else self.raised,
        )

    def named(self, name: str) -> "TextStyle":
        role: Role | None = "code" if _CODE.search(name) else "quoted" if _QUOTED.search(name) else None
        return replace(self, role=role or self.role)

    def in_font(self, font: str) -> "TextStyle":
        return replace(self, monospaced=bool(_MONOSPACED.search(font)))


class StyleSheet:
    def __init__(self) -> None:
        self.styles: dict[str, TextStyle] = {}
        self.parents: dict[str, str] = {}
        self._monospaced: list[tuple[int, int]] = []

    def resolve(self, name: str) -> TextStyle:
        """A style with all that it inherits. One that is not defined is known by its name alone."""
        style = TextStyle()
        for _ in range(MAX_ANCESTORS):
            style = style.over(self.styles.get(name) or TextStyle().named(name))
            if not (name := self.parents.get(name, "")):
                break
        return style

    def add(self, layout: Layout, start: int, end: int, style: TextStyle) -> None:
        """Append styled text to a layout."""
        before = layout.length
        if not style.hidden:
            layout.add_escaped(start, end, style.role or "prose", bool(style.raised))
        elif start < end:
            layout.remark(HIDDEN)
        if style.monospaced:
            self._monospaced.append((before, layout.length))

    def mark_code(self, layout: Layout) -> None:
        """A typewriter font marks code, unless most of the document is set in one, as a screenplay is."""
        if 2 * sum(end - start for start, end in self._monospaced) < layout.length:
            layout.code = sorted(layout.code + self._monospaced)
