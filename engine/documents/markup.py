"""A parser of tags that knows where in the source each piece of text stands."""

import re
from html import unescape
from html.parser import HTMLParser
from itertools import accumulate

from engine.documents.layout import Layout
from engine.errors import InputError

_BAD_REFERENCE = re.compile(r"&#(?!(?:[0-9]+|[xX][0-9a-fA-F]+)[^0-9a-fA-F])")
"""The parser would stop at one."""


class MarkupParser(HTMLParser):
    """Serves HTML and Word's XML alike. It expands no declared entity and fetches nothing."""

    def __init__(self, source: str) -> None:
        super().__init__(convert_charrefs=False)
        self.layout = Layout()
        self._source = source
        self._lines = list(accumulate((len(line) + 1 for line in source.split("\n")), initial=0))

    def read(self, name: str) -> Layout:
        try:
            # Without `close`, a tag that never ends is left as it is, not retried from each later "<".
            self.feed(_BAD_REFERENCE.sub("& ", self._source))
        except AssertionError as error:  # How `html.parser` refuses a declaration.
            raise InputError(f"{name} has markup that I cannot read. Save it again and resend it.") from error
        return self.layout

    def is_shown(self) -> bool:
        """Whether a reader sees text at this point."""
        raise NotImplementedError

    def is_protected(self) -> bool:
        raise NotImplementedError

    def handle_data(self, data: str) -> None:
        if self.is_shown():
            line, column = self.getpos()
            at = self._lines[line - 1] + column
            self.layout.add(data, at, self.is_protected() or not self._source.startswith(data, at))

    def handle_entityref(self, name: str) -> None:
        if self.is_shown():
            self.layout.add(unescape(f"&{name};"), 0, protect=True)

    def handle_charref(self, name: str) -> None:
        self.handle_entityref(f"#{name}")
