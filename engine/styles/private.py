"""What one owner's styles hold, and whether there is room for another."""

from pathlib import Path

from engine.disk import room_left, size_of
from engine.errors import InputError, TooLargeError
from engine.settings import Settings
from engine.styles.names import normal
from engine.styles.store import StyleStore

MAX_SHARE_OF_FOLDER = 0.8
"""Training stops there, so that a few large uploads cannot end everyone else's history."""


def stored_bytes(settings: Settings, owner: str) -> int:
    store = StyleStore(settings)
    return sum(size_of(store.path(name, owner)) for name in store.names(owner))


def kept_text(settings: Settings, owner: str, name: str) -> str:
    """The text inside one of the owner's styles. All else in the file is counted from what they sent."""
    from engine.styles.stored import OpenStyle, open_archive

    store = StyleStore(settings)
    if normal(name) not in store.names(owner):
        raise InputError("You have no private style of that name. /style lists yours.")
    return OpenStyle(name, open_archive(store.path(name, owner))).text()


def require_room(settings: Settings, size: int, replacing: Path) -> None:
    quota = settings.storage.total_mb * 1e6 * MAX_SHARE_OF_FOLDER
    if size > room_left(settings.data_dir, quota + size_of(replacing)):
        raise TooLargeError(
            "The bot has no room for a style of this size. Send less text, or delete a style. "
            "Its operator can free the disk, or raise `storage.total_mb`."
        )
