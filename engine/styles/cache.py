"""From a style's name to the open style. Files are checked on each use, so a running server sees changes."""

import gc
import threading
from collections.abc import Callable
from pathlib import Path

from cachetools import LRUCache

from engine.corpus import catalogue
from engine.disk import stamp_of
from engine.errors import InputError
from engine.resources import Resources
from engine.styles import builtin
from engine.styles.names import normal, unknown
from engine.styles.results import Style
from engine.styles.store import StyleStore, list_styles
from engine.styles.stored import OpenStyle, open_archive

MAX_OPEN = 16

NO_FROST = (
    "Frost's books could not be fetched, so the starter verse serves. To retry: frostline corpus get frost"
)


def open_style(
    resources: Resources, style: Style | str | None = None, default: str | None = None
) -> OpenStyle:
    """The style of that name. With no name it is `default`, or else the one in the settings."""
    wanted = style if isinstance(style, Style) else Style(style or "")
    fallback = Style(default or resources.settings.styles.default)
    if not wanted.name:
        wanted = fallback
    cache = resources.get(StyleCache)
    found = cache.find(wanted) or (cache.find(fallback) if wanted.optional else None)
    if found:
        return found
    raise unknown(wanted.name, (info.name for info in list_styles(resources, wanted.owner)))


class StyleCache:
    """An LRU cache of open styles."""

    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._store = StyleStore(resources.settings)
        self._corpora = {name: catalogue.folder(resources, name) for name in catalogue.CATALOGUE}
        self._open: LRUCache[tuple[Path, str, str], OpenStyle] = LRUCache(MAX_OPEN)
        self._lock = threading.Lock()

    def find(self, style: Style) -> OpenStyle | None:
        name = normal(style.name)
        source = builtin.STYLES.get(name)
        if source and not (name == builtin.CHAT and self._store.find(style)):
            return self._built_in(name, source)
        if path := self._store.find(style):
            owner = style.owner if self._store.is_private(path) else None
            return self._kept(
                path,
                name,
                stamp_of(path),
                lambda: OpenStyle(name, open_archive(path), trained=True, owner=owner),
            )
        self.drop_stale()
        return None

    def drop_stale(self) -> None:
        """Close the styles whose files have changed or gone."""
        with self._lock:
            stale = [(path, name, stamp) for path, name, stamp in self._open if stamp != stamp_of(path)]
            for key in stale:
                del self._open[key]
        if stale:
            gc.collect()  # A model's caches refer back to it, and would keep the file mapped.

    def _built_in(self, name: str, source: builtin.CorpusPart) -> OpenStyle | None:
        folder = self._corpora[source.corpus]
        stamp = stamp_of(folder)
        if not stamp and name == "frost":
            catalogue.try_get(self._resources, "frost")
            stamp = stamp_of(folder)
        if not (stamp or source.corpus in builtin.STARTERS):
            return None
        return self._kept(folder, name, stamp, lambda: self._open_built_in(name, source, bool(stamp)))

    def _open_built_in(self, name: str, source: builtin.CorpusPart, fetched: bool) -> OpenStyle:
        archive = open_archive(builtin.tables(self._resources, source.corpus, fetched))
        if source.label not in archive.facts["bytes"] and source.label:
            raise InputError(f"This copy of “{source.corpus}” has no “{source.label}” part.")
        note = NO_FROST if name == "frost" and not fetched else ""
        return OpenStyle(name, archive, source.label, starter=not fetched, note=note)

    def _kept(self, path: Path, name: str, stamp: str, load: Callable[[], OpenStyle]) -> OpenStyle:
        with self._lock:
            if kept := self._open.get((path, name, stamp)):
                return kept
        style = load()
        with self._lock:
            self._open[path, name, stamp] = style
        self.drop_stale()
        return style
