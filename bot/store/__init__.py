"""SQLite: one file, numbered migrations, and a class for each group of tables.

database/                        connections, migrations and quotas
users, keys, jobs, receipts      the tables that every front uses
telegram, access                 Telegram's; `delta` stores a repeated text once
erasure                          what erasing a user takes
backup, scratch                  backups, and their temporary folders
carry_over                       what a restore keeps from the data that it replaces
"""

from bot.store.database import Database
from bot.store.database.errors import StoreError
from bot.store.database.quota import QuotaError
from bot.store.users import Users

__all__ = ["Database", "QuotaError", "StoreError", "Users"]
