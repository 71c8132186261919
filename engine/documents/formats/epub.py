"""EPUB books: the chapters, in reading order."""

import posixpath
from urllib.parse import unquote

from engine.documents.formats import html, package, xml
from engine.documents.layout import Layout
from engine.errors import InputError
from engine.files import File

_ENCRYPTION = "META-INF/encryption.xml"


def read(file: File, layout: Layout) -> None:
    layout.syntax = "markup"
    with package.opened(file, "an EPUB book") as parts:
        chapters = _chapters(parts)
        locked = _values(parts.text(_ENCRYPTION), "URI") if _ENCRYPTION in parts.names else []
        if set(chapters) & set(map(unquote, locked)):
            raise InputError(f"{file.name} is copy-protected (DRM), so its text cannot be read.")
        for part in parts.load(chapters, layout):
            html.read_part(layout, part.start, part.end, unshown=html.UNSHOWN | {"head"})


def _chapters(parts: package.Package) -> list[str]:
    manifest = next(iter(_values(parts.text("META-INF/container.xml"), "full-path")), "")
    pages, spine = {}, []
    for tag in xml.tags(parts.text(manifest)):
        given = tag.attributes
        is_page = "html" in given.get("media-type", "") and "nav" not in given.get("properties", "").split()
        if tag.opens and tag.name == "item" and is_page:
            path = posixpath.join(posixpath.dirname(manifest), unquote(given["href"]))
            pages[given["id"]] = posixpath.normpath(path)
        elif tag.opens and tag.name == "itemref":
            spine.append(given["idref"])
    if not (chapters := [pages[item] for item in spine if item in pages]):
        raise ValueError("it has no chapters")
    return list(dict.fromkeys(chapters))


def _values(source: str, attribute: str) -> list[str]:
    return [tag.attributes[attribute] for tag in xml.tags(source) if attribute in tag.attributes]
