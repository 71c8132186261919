"""HTML: the text that a reader sees."""

import re
from collections import Counter
from html.parser import HTMLParser
from itertools import accumulate

from engine.documents.layout import DELETED, HIDDEN, Layout, Role
from engine.english.words import word_set
from engine.errors import InputError
from engine.files import File

UNSHOWN = word_set("script style template svg math textarea iframe noembed noframes xmp")
CODE = word_set("code kbd pre samp tt var")
QUOTED = word_set("a abbr address blockquote cite dfn q time button datalist label select")
INLINE = word_set(
    """a abbr b bdi big cite code del dfn em font i img ins kbd mark q s samp small span strike strong sub sup
    time tt u var wbr"""
)
VOID = word_set("area base br col embed hr img input link meta source track wbr")

_ENDED_BY = {
    "p": word_set("p div ul ol dl table pre blockquote section h1 h2 h3 h4 h5 h6 hr li dd dt td th tr"),
    **dict.fromkeys(["td", "th"], word_set("td th tr")),
    **dict.fromkeys(["dd", "dt"], word_set("dd dt")),
    **{tag: word_set(tag) for tag in ("li", "tr", "option")},
}
"""The elements that need no end tag."""
_HIDING_STYLE = re.compile(r"(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.I)
_SPACE = re.compile(r"[ \t\r\n]*")


def read(file: File, layout: Layout) -> None:
    read_part(layout, 0, len(layout.load(file, "markup")))


def read_part(
    layout: Layout, start: int, end: int, unshown: frozenset[str] = UNSHOWN, role: Role = "prose"
) -> None:
    """Append the HTML in a stretch of the source. `role` is that of its ordinary text."""
    try:
        # Without `close`, a tag that never ends is left as it is, not retried from each later "<".
        # The last "<" makes the parser give up the text that it holds back for an unfinished reference.
        _Parser(layout, start, end, unshown, role).feed(f"{layout.source[start:end]}<")
    except (AssertionError, ValueError) as error:  # How `html.parser` refuses a declaration or a reference.
        raise InputError(
            f"{layout.name} has markup that I cannot read. Save it again and resend it."
        ) from error
    layout.end_paragraph(end)


class _Parser(HTMLParser):
    def __init__(self, layout: Layout, start: int, end: int, unshown: frozenset[str], role: Role) -> None:
        super().__init__()
        self._layout, self._end, self._unshown, self._role = layout, end, unshown, role
        self._lines = list(
            accumulate((len(line) + 1 for line in layout.source[start:end].split("\n")), initial=start)
        )
        self._open: list[tuple[str, str]] = []
        """Each open element, and its effect on its text: a role, "unshown" or none."""
        self._tags: Counter[str] = Counter()
        self._effects: Counter[str] = Counter()

    def handle_data(self, data: str) -> None:
        start, source = self._offset(), self._layout.source
        if self._effects["unshown"] or start >= self._end:
            return
        end = start + 1 if data == "<" and source[start] == "<" else source.find("<", start + 1, self._end)
        if not self._layout.in_paragraph and (space := _SPACE.match(source, start, self._end)):
            start = space.end()
        role: Role = "code" if self._effects["code"] else "quoted" if self._effects["quoted"] else self._role
        self._layout.add_escaped(start, self._end if end < 0 else end, role, self._tags["sup"] > 0)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        start, written = self._offset(), self.get_starttag_text() or ""
        while self._open and tag in _ENDED_BY.get(self._open[-1][0], ()):
            self._close(self._open[-1][0])
        if tag == "br" and not self._effects["unshown"]:
            self._layout.add_break(start, start + len(written), "\n")
        elif tag not in INLINE:
            self._layout.end_paragraph(start)
        elif tag not in VOID and not written.endswith("/>"):
            self._layout.open(start, start + len(written), tag, written)
        if tag not in VOID:
            effect = self._effect(tag, dict(attrs))
            self._open.append((tag, effect))
            self._tags[tag] += 1
            self._effects[effect] += 1

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_starttag(tag, attrs)
        self._close(tag)

    def handle_endtag(self, tag: str) -> None:
        start = self._offset()
        if tag in INLINE - VOID:
            self._layout.close(start, self._layout.source.index(">", start) + 1, tag)
        elif tag not in VOID:
            self._layout.end_paragraph(start)
        self._close(tag)

    def _close(self, tag: str) -> None:
        depth = self._tags[tag]
        while depth and self._tags[tag] == depth:  # This closes whatever was left open inside it too.
            inner, effect = self._open.pop()
            self._tags[inner] -= 1
            self._effects[effect] -= 1

    def _effect(self, tag: str, given: dict[str, str | None]) -> str:
        if tag in self._unshown:
            return "unshown"
        if tag == "del" or "hidden" in given or _HIDING_STYLE.search(given.get("style") or ""):
            self._layout.remark(DELETED if tag == "del" else HIDDEN)
            return "unshown"
        if tag in CODE:
            return "code"
        untranslated = given.get("translate") == "no" or "notranslate" in (given.get("class") or "")
        foreign = tag in INLINE and not (given.get("lang") or "en").lower().startswith("en")
        anchor = tag == "a" and "href" not in given
        return "quoted" if untranslated or foreign or (tag in QUOTED and not anchor) else ""

    def _offset(self) -> int:
        line, column = self.getpos()
        return self._lines[line - 1] + column
