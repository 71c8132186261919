"""SQLite: one file, numbered migrations, and a class for each group of tables.

database, writer   connections, group commit, scrubbing       schema   migrations
users, keys, jobs, telegram, receipts   the tables            quota    storage limits
access             who may use the bot in Telegram            delta    a repeated text, stored once
erasure            what erasing a user takes                  errors   failures, with remedies
backup, scratch    backups and their temporary folders
carry_over         what a restore keeps from the data that it replaces
"""

from bot.store.database import Database
from bot.store.errors import StoreError
from bot.store.quota import QuotaError
from bot.store.users import Users

__all__ = ["Database", "QuotaError", "StoreError", "Users"]
