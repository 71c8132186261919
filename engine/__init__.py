"""Frostline's writing engine. It knows nothing of chats, users, SQLite or config files."""

from engine.api import Engine
from engine.errors import FrostlineError, InputError, UnavailableError
from engine.files import File
from engine.poem import FORMS as POEM_FORMS
from engine.poem import MAX_LINES as MAX_POEM_LINES
from engine.poem import Poem
from engine.settings import PoemMethod, Settings
from engine.styles import Style
from engine.work import Progress, Work

__all__ = [
    "MAX_POEM_LINES",
    "POEM_FORMS",
    "Engine",
    "File",
    "FrostlineError",
    "InputError",
    "Poem",
    "PoemMethod",
    "Progress",
    "Settings",
    "Style",
    "UnavailableError",
    "Work",
]
