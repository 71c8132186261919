"""SQLite: one file, numbered migrations, and a class for each group of tables."""

from bot.store.database import Database
from bot.store.errors import StoreError
from bot.store.users import Users

__all__ = ["Database", "StoreError", "Users"]
