"""Word's tracked changes: deleted runs go inside `w:del`, and new ones inside `w:ins`."""

import re
from datetime import UTC, datetime
from itertools import count

from engine.documents.splicing import Element, Item

AUTHOR = "Frostline"

_ID = re.compile(r':id="(\d{1,9})"')
_PREFIX = re.compile(r"<(\w+:)?")


class Revisions:
    def __init__(self, source: str) -> None:
        self._ids = count(max(map(int, _ID.findall(source)), default=0) + 1)
        self._date = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")

    def deleted(self, item: Item) -> Item:
        return self._recorded(item, "del", "delText")

    def inserted(self, item: Item) -> Item:
        """New words are ours, even in the middle of another author's insertion."""
        stack = tuple(element for element in item.stack if element.name not in ("ins", "moveTo"))
        return self._recorded(item._replace(stack=stack), "ins", "t")

    def _recorded(self, item: Item, kind: str, text: str) -> Item:
        if [element.name for element in item.stack[-2:]] != ["r", "t"]:
            return item if kind == "ins" else item._replace(source="")
        *outer, run, _ = item.stack
        w = _PREFIX.findall(run.opening)[0]
        attributes = f'{w}id="{next(self._ids)}" {w}author="{AUTHOR}" {w}date="{self._date}"'
        revision = Element(kind, f"<{w}{kind} {attributes}>", f"</{w}{kind}>")
        holder = Element(text, f'<{w}{text} xml:space="preserve">', f"</{w}{text}>")
        return item._replace(stack=(*outer, revision, run, holder), new=True)
