"""SQLite: one file, numbered migrations, and a class for each group of tables.

database, writer   connections, group commit, erasing    schema   migrations
users, keys, jobs, telegram   the tables                 quota    storage limits
backup, scratch    backups and their temporary folders   delta    a repeated text, stored once
access             who may use the bot in Telegram       errors   failures, with remedies
"""

from bot.store.database import Database
from bot.store.errors import StoreError
from bot.store.quota import QuotaError
from bot.store.users import Users

__all__ = ["Database", "QuotaError", "StoreError", "Users"]
