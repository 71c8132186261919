"""What is kept about each user: a style, a history, and plugins' values."""

import json
import time
import unicodedata
from collections import defaultdict
from datetime import UTC, datetime
from functools import cache

from pydantic import JsonValue
from pydantic_core import to_json

from bot.contract.context import Export, HistoryEntry
from bot.contract.reply import Reply
from bot.contract.request import Request
from bot.store.database import Database
from bot.store.errors import StoreError

MAX_FILE_CHARACTERS = 20_000
"""How much history keeps of a file's text, and of the answer to it. The user has the file."""
MAX_SEARCH_WORDS = 8
"""Each costs a pass over the history, so a longer search goes by its longest words."""
STILL_READ = (
    "It is erased, but a backup or another program is still reading the database. "
    "The last copy on disk goes as soon as that ends."
)

_RECORD = """
    INSERT INTO history (user, exchange, at, command, text, options, reply) VALUES (?, ?, ?, ?, ?, ?, ?)
    ON CONFLICT (user, exchange) WHERE exchange IS NOT NULL DO UPDATE SET
        at = excluded.at, command = excluded.command, text = excluded.text,
        options = excluded.options, reply = excluded.reply
"""


def _bare(character: str) -> str:
    return unicodedata.normalize("NFD", character.lower())[0]


@cache
def _look_alikes() -> dict[str, str]:
    """Each Latin, Greek or Cyrillic letter with any accents, and the marks that keyboards type for others."""
    alike: dict[str, str] = defaultdict(str)
    for letter in filter(str.isalpha, map(chr, (*range(0x500), *range(0x1E00, 0x2000)))):
        alike[_bare(letter)] += letter
    return alike | {mark: marks for marks in ("'‘’", '"“”', "–—-") for mark in marks}


def _in_any_form(character: str) -> str:
    """A GLOB pattern for the character. LIKE would fold the case of ASCII alone, and no accents."""
    cases = {case for case in (character, character.lower(), character.upper()) if len(case) == 1}
    forms = _look_alikes().get(_bare(character), "".join(cases))
    return f"[{forms}]" if len(forms) > 1 or character in "*?[" else character


class Users:
    def __init__(self, database: Database) -> None:
        self._database = database

    def style(self, user: str) -> str:
        rows = self._database.lookup("SELECT style FROM styles WHERE user = ?", user)
        return str(rows[0][0]) if rows else ""

    async def choose_style(self, user: str, style: str) -> None:
        await self._database.write(("INSERT OR REPLACE INTO styles VALUES (?, ?)", (user, style)))

    async def record(self, user: str, exchange: str | None, request: Request, reply: Reply) -> None:
        """Add to the history, or replace the row that has the same `exchange`."""
        text, answer = request.text, reply.gist or reply.text
        if request.file:
            text, answer = _clipped(f"({request.file.name}) {text}".rstrip()), _clipped(answer)
        options = to_json(request.options | reply.replay).decode()
        await self._database.write(
            (_RECORD, (user, exchange, time.time(), request.command, text, options, answer))
        )

    async def history(
        self, user: str, skip: int = 0, limit: int = -1, search: str = ""
    ) -> list[HistoryEntry]:
        """Newest first. Each has every word of `search` in its command, text or reply."""
        words = sorted(unicodedata.normalize("NFC", search).split(), key=len)[-MAX_SEARCH_WORDS:]
        patterns = [f"*{''.join(map(_in_any_form, word))}*" for word in words]
        having = " AND (command || ' ' || text || ' ' || reply) GLOB ?" * len(patterns)
        rows = await self._database.read(
            "SELECT at, command, text, options, reply FROM history"
            f" WHERE user = ?{having} ORDER BY id DESC LIMIT ? OFFSET ?",
            *(user, *patterns, limit, skip),
        )
        return [
            HistoryEntry(datetime.fromtimestamp(at, UTC), command, text, json.loads(options), reply)
            for at, command, text, options, reply in rows
        ]

    async def expire_history(self, days: int) -> None:
        cutoff = time.time() - days * 86_400
        if self._database.lookup("SELECT 1 FROM history WHERE at < ? LIMIT 1", cutoff):
            await self._database.write(("DELETE FROM history WHERE at < ?", (cutoff,)))

    def value(self, user: str, plugin: str, key: str, default: JsonValue) -> JsonValue:
        rows = self._database.lookup(
            "SELECT value FROM plugin_storage WHERE user = ? AND plugin = ? AND key = ?", user, plugin, key
        )
        return json.loads(rows[0][0]) if rows else default

    async def set_value(self, user: str, plugin: str, key: str, value: JsonValue) -> None:
        row = (user, plugin, key, to_json(value).decode())
        await self._database.write(("INSERT OR REPLACE INTO plugin_storage VALUES (?, ?, ?, ?)", row))

    async def swap_value(self, user: str, plugin: str, key: str, old: JsonValue, new: JsonValue) -> bool:
        """Compare and swap, safe against other processes too. None stands for no value."""
        row, name = "user = ? AND plugin = ? AND key = ?", (user, plugin, key)
        found = self._database.lookup(f"SELECT value FROM plugin_storage WHERE {row}", *name)
        if to_json(json.loads(found[0][0]) if found else None) != to_json(old):
            return False
        if new is None and not found:
            return True
        value = to_json(new).decode()
        if new is None:
            statement = f"DELETE FROM plugin_storage WHERE {row} AND value = ?", (*name, *found[0])
        elif found:
            statement = (
                f"UPDATE plugin_storage SET value = ? WHERE {row} AND value = ?",
                (value, *name, *found[0]),
            )
        else:
            statement = (
                "INSERT INTO plugin_storage VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
                (*name, value),
            )
        return any(await self._database.write(statement))

    async def erase_value(self, user: str, plugin: str, key: str) -> None:
        await self._database.write(
            ("DELETE FROM plugin_storage WHERE user = ? AND plugin = ? AND key = ?", (user, plugin, key))
        )
        await self._database.scrub()

    async def export(self, user: str) -> Export:
        storage: dict[str, dict[str, JsonValue]] = {}
        rows = await self._database.read("SELECT plugin, key, value FROM plugin_storage WHERE user = ?", user)
        for plugin, key, value in rows:
            storage.setdefault(plugin, {})[key] = json.loads(value)
        records = {}
        for table, columns in self._database.users_tables().items():
            if table not in ("history", "styles", "plugin_storage"):
                fields = ", ".join(f'"{column}"' for column in columns)
                if rows := await self._database.read(f'SELECT {fields} FROM "{table}" WHERE user = ?', user):
                    records[table] = [dict(zip(columns, row, strict=True)) for row in rows]
        return Export(self.style(user), storage, records)

    async def forget(self, user: str) -> None:
        """Erase the user's rows from every table, and from the disk."""
        await self._for_each_table('DELETE FROM "{}" WHERE user = ?', user)
        await self._database.write(("DELETE FROM usage WHERE owner = ?", (user,)))
        await self._scrub()

    async def clear_history(self, user: str) -> None:
        await self._database.write(("DELETE FROM history WHERE user = ?", (user,)), durable=True)
        await self._scrub()

    def stored_bytes(self, user: str) -> int:
        return int(self._database.lookup("SELECT total(bytes) FROM usage WHERE owner = ?", user)[0][0])

    async def rename(self, old: str, new: str) -> None:
        """Move every row to a new name, as when a Telegram group becomes a supergroup."""
        await self._database.write(("UPDATE OR REPLACE jobs SET chat = ? WHERE chat = ?", (new, old)))
        await self._for_each_table('UPDATE OR REPLACE "{}" SET user = ? WHERE user = ?', new, old)

    async def _scrub(self) -> None:
        if not await self._database.scrub():
            raise StoreError(STILL_READ)

    async def _for_each_table(self, sql: str, *values: str) -> None:
        tables = self._database.users_tables()
        await self._database.write(*((sql.format(table), values) for table in tables), durable=True)


def _clipped(text: str) -> str:
    return f"{text[:MAX_FILE_CHARACTERS]}…" if len(text) > MAX_FILE_CHARACTERS else text
