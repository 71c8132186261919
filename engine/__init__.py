"""Frostline's writing engine. It knows nothing of chats, users, SQLite or config files.

api                                `Engine`, one method for each operation
predict/, spin/, poem/, segment/   one job each; `generate` is free writing
english/, models/, ngram/          what the jobs know, and the models that they ask
documents/, corpus/, styles/       files to work on, text to learn from, and what was learnt
resources, cache                   what is built once and loaded once
work                               the request's progress, cancellation and cost
rpc/                               calls between processes
erasure                            forgetting what memory holds of a user's text
machine, disk                      the cores, memory and space that may be used
intent/                            what a chat message asks for
abilities                          what this machine can do
settings, files, errors, problems  the types that every part shares
"""

from engine.abilities import Abilities
from engine.api import Engine
from engine.corpus import TRAINING_FORMATS
from engine.documents import FORMATS, edits
from engine.documents.edits import Change
from engine.documents.formatting import carry
from engine.errors import FrostlineError, InputError, UnavailableError
from engine.files import File
from engine.intent import Intent
from engine.poem import FORMS as POEM_FORMS
from engine.poem import MAX_LINES as MAX_POEM_LINES
from engine.poem import Poem
from engine.predict.personal import PersonalDraft
from engine.predict.prediction import MAX_TOP, Prediction, Suggestion
from engine.segment import Segmentation
from engine.settings import PoemMethod, PredictMethod, SegmentMethod, Settings, SpinMethod
from engine.spin.results import (
    DEFAULT_RATES,
    MAX_INSTRUCTION,
    MAX_RETRIES,
    MAX_VARIANTS,
    Sentence,
    Spun,
    Synonym,
)
from engine.spin.results import Mode as SpinMode
from engine.styles import GramStats, Stats, Style, StyleInfo
from engine.styles import names as style_names
from engine.work import Progress, Work, reserve

__all__ = [
    "DEFAULT_RATES",
    "FORMATS",
    "MAX_INSTRUCTION",
    "MAX_POEM_LINES",
    "MAX_RETRIES",
    "MAX_TOP",
    "MAX_VARIANTS",
    "POEM_FORMS",
    "TRAINING_FORMATS",
    "Abilities",
    "Change",
    "Engine",
    "File",
    "FrostlineError",
    "GramStats",
    "InputError",
    "Intent",
    "PersonalDraft",
    "Poem",
    "PoemMethod",
    "PredictMethod",
    "Prediction",
    "Progress",
    "SegmentMethod",
    "Segmentation",
    "Sentence",
    "Settings",
    "SpinMethod",
    "SpinMode",
    "Spun",
    "Stats",
    "Style",
    "StyleInfo",
    "Suggestion",
    "Synonym",
    "UnavailableError",
    "Work",
    "carry",
    "edits",
    "reserve",
    "style_names",
]
