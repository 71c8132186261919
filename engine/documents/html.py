"""HTML pages."""

from collections import Counter

from engine.documents.edits import Change
from engine.documents.layout import TextFile
from engine.documents.markup import MarkupParser
from engine.english.words import word_set
from engine.files import File

UNSHOWN = word_set("script style template svg math textarea iframe noembed noframes xmp")
PROTECTED = word_set("a abbr address blockquote cite code dfn kbd pre q samp time tt var")
PROTECTED |= word_set("button datalist label select")
INLINE = word_set(
    "a abbr b bdi big cite code del dfn em font i img ins kbd mark q s samp small span strong sub"
)
INLINE |= word_set("sup time tt u var wbr")
VOID = word_set("area base br col embed hr img input link meta source track wbr")


class Page(TextFile):
    def __init__(self, file: File) -> None:
        source = file.text()
        self._layout = layout = _Parser(source).read(file.name)
        super().__init__(file, layout.prose(), layout.protect, layout.seams)
        self.original = source

    def locate(self, change: Change) -> Change:
        (located,) = self._layout.in_source(change)  # Every piece is followed by a seam.
        return located


class _Parser(MarkupParser):
    def __init__(self, source: str) -> None:
        super().__init__(source)
        self._open: list[tuple[str, str]] = []
        """Each open element, and whether it makes its text "unshown" or "protected"."""
        self._depths: Counter[str | tuple[str]] = Counter()

    def is_shown(self) -> bool:
        return not self._depths["unshown",]

    def is_protected(self) -> bool:
        return self._depths["protected",] > 0

    def handle_data(self, data: str) -> None:
        super().handle_data(data)
        self.layout.seam()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._separate(tag)
        if tag not in VOID:
            given = dict(attrs)
            verbatim = given.get("translate") == "no" or "notranslate" in (given.get("class") or "")
            language = (given.get("lang") or "en").lower()
            verbatim |= tag in INLINE and not language.startswith("en")
            anchor = tag == "a" and "href" not in given
            effect = "protected" if verbatim or (tag in PROTECTED and not anchor) else ""
            self._open.append((tag, effect := "unshown" if tag in UNSHOWN else effect))
            self._depths.update([tag, (effect,)])

    def handle_endtag(self, tag: str) -> None:
        self._separate(tag)
        depth = self._depths[tag]
        while depth and self._depths[tag] == depth:  # This closes whatever was left open inside it too.
            inner, effect = self._open.pop()
            self._depths.subtract([inner, (effect,)])

    def _separate(self, tag: str) -> None:
        if tag == "br":
            self.layout.add("\n", 0, protect=True)
        elif tag not in INLINE:
            self.layout.paragraph()
