"""Word's tracked changes: deleted runs go inside `w:del`, and new ones inside `w:ins`."""

import re
from datetime import UTC, datetime
from itertools import count

from engine.documents.splicing import Element, Item

AUTHOR = "Frostline"

_ID = re.compile(r':id="(\d{1,9})"')
_REVISION_ID = re.compile(r'(<(?:\w+:)?(?:ins|del|moveTo|rPrChange)\s(?:[^<>]*?\s)??(?:\w+:)?id=")([^"]*)')
_PREFIX = re.compile(r"<(\w+:)?")


class Revisions:
    """Ours all have one id at first, so that neighbours are written as one. `numbered` tells them apart."""

    def __init__(self, source: str) -> None:
        self._ids = count(max(map(int, _ID.findall(source)), default=0) + 1)
        self._seen = {""}
        self._date = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")

    def numbered(self, part: str) -> str:
        """A part with a new id for each of our revisions, and for the copies of one that an edit split."""

        def unique(found: re.Match[str]) -> str:
            is_taken = found[2] in self._seen
            self._seen.add(found[2])
            return f"{found[1]}{next(self._ids)}" if is_taken else found[0]

        return _REVISION_ID.sub(unique, part)

    def deleted(self, item: Item) -> Item:
        return self._recorded(item, "del", "delText")

    def inserted(self, item: Item) -> Item:
        """New words are ours, even in the middle of another author's insertion."""
        stack = tuple(element for element in item.stack if element.name not in ("ins", "moveTo"))
        return self._recorded(item._replace(stack=stack), "ins", "t")

    def _recorded(self, item: Item, kind: str, text: str) -> Item:
        names = [element.name for element in item.stack]
        if "r" not in names:
            return item if kind == "ins" else item._replace(source="")
        *outer, run = item.stack[: names.index("r") + 1]
        w = _PREFIX.findall(run.opening)[0]
        attributes = f'{w}id="" {w}author="{AUTHOR}" {w}date="{self._date}"'
        revision = Element(kind, f"<{w}{kind} {attributes}>", f"</{w}{kind}>")
        holder = [Element(text, f'<{w}{text} xml:space="preserve">', f"</{w}{text}>")] * (names[-1] == "t")
        return item._replace(stack=(*outer, revision, run, *holder), new=True)
