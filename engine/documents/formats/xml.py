"""XML's tags with their offsets, from Expat. No entity is expanded and nothing is fetched."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.parsers import expat

CHUNK_BYTES = 1 << 16

_TAG = re.compile(r"""<(?:[^>"']++|"[^"]*+"|'[^']*+')*+>""")


class XmlTag(NamedTuple):
    """An empty element is given as an opening tag and then a closing one of no length."""

    opens: bool
    name: str
    """Names of elements and attributes lack their prefixes."""
    attributes: dict[str, str]
    start: int
    end: int
    text_start: int
    """Where the text before this tag begins. It is `start` if there is none."""


def tags(source: str, start: int = 0, end: int | None = None) -> Iterator[XmlTag]:
    """The tags of the XML document in `source[start:end]`. Raises `ExpatError` if it is ill-formed."""
    data = source[start:end].encode()
    found: list[tuple[int, str, dict[str, str] | None]] = []
    parser = expat.ParserCreate("utf-8")
    parser.StartElementHandler = lambda name, given: found.append((parser.CurrentByteIndex, name, given))
    parser.EndElementHandler = lambda name: found.append((parser.CurrentByteIndex, name, None))
    parser.EntityDeclHandler = _refuse
    byte, at, last_end, empty = 0, start, start, False
    for chunk in range(0, len(data) + 1, CHUNK_BYTES):
        parser.Parse(data[chunk : chunk + CHUNK_BYTES], chunk + CHUNK_BYTES > len(data))
        for index, name, given in found:
            name = name.rpartition(":")[2]
            if empty:
                empty = False
                yield XmlTag(False, name, {}, last_end, last_end, last_end)
                continue
            byte, at = index, at + len(data[byte:index].decode())
            tag = _TAG.match(source, at)
            assert tag
            attributes = {key.rpartition(":")[2]: value for key, value in given.items()} if given else {}
            has_text = source.find("<", last_end, at) < 0  # Text around a comment or in CDATA is passed over.
            yield XmlTag(given is not None, name, attributes, at, tag.end(), last_end if has_text else at)
            last_end, empty = tag.end(), source[tag.end() - 2] == "/"
        found.clear()


def _refuse(*_: object) -> None:
    raise expat.ExpatError("it declares an entity")
