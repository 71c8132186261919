"""The file `frostline.db`, whatever its tables hold.

connections   reading, group commit and scrubbing
writer        the connection that writes, and its lock
schema        runs the numbered files in ../migrations/
quota         storage limits
errors        failures, with remedies
"""

from bot.store.database.connections import Database
from bot.store.database.writer import Statement

__all__ = ["Database", "Statement"]
