"""Frostline's writing engine. It knows nothing of chats, users, SQLite or config files."""

from engine.api import Engine
from engine.errors import FrostlineError, InputError, UnavailableError
from engine.files import File
from engine.settings import Settings
from engine.styles import Style
from engine.work import Progress, Work

__all__ = [
    "Engine",
    "File",
    "FrostlineError",
    "InputError",
    "Progress",
    "Settings",
    "Style",
    "UnavailableError",
    "Work",
]
