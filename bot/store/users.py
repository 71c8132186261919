"""What is kept about each user: a style, a history, and plugins' values.

A write that takes a `receipt` commits those statements with its own, and returns whether it changed anything.
"""

import asyncio
import json
import time
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from functools import cache

from pydantic import JsonValue
from pydantic_core import to_json

from bot.contract.context import Export, HistoryEntry
from bot.contract.reply import Reply
from bot.contract.request import Request
from bot.store import erasure
from bot.store.database import Database, Statement
from bot.store.database.errors import StoreError
from bot.store.database.quota import CORE
from bot.store.receipts import ReceiptStore

MAX_FILE_CHARACTERS = 20_000
"""How much history keeps of a file's text, and of the answer to it. The user has the file."""
MAX_SEARCH_WORDS = 8
"""Each costs a pass over the history, so a longer search goes by its longest words."""
STILL_READ = (
    "It is erased, but a backup or another program is still reading the database. "
    "The last copy on disk goes as soon as that ends."
)

LAST_ANSWER = (CORE, "last_answer")
"""The plugin and key under which the terminal keeps it. It goes when the history does."""
_VALUE = "user = ? AND plugin = ? AND key = ?"
_DROP_STALE_QUOTES = """
    DELETE FROM quotes WHERE at < ? AND exchange NOT IN (
        SELECT exchange FROM history WHERE exchange IS NOT NULL
        UNION ALL SELECT exchange FROM telegram_exchanges WHERE exchange IS NOT NULL
    )
"""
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

    async def choose_style(self, user: str, style: str, receipt: Sequence[Statement] = ()) -> bool:
        return await self._change(("INSERT OR REPLACE INTO styles VALUES (?, ?)", (user, style)), *receipt)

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

    async def note_quotes(self, exchange: str, users: Collection[str]) -> None:
        """Have the exchange erased with any of these users, whose words or names it holds."""
        sql = "INSERT OR REPLACE INTO quotes VALUES (?, ?, ?)"
        await self._database.write(*((sql, (user, exchange, time.time())) for user in users))

    def quoted_in(self, exchange: str) -> list[str]:
        return [
            user for (user,) in self._database.lookup("SELECT user FROM quotes WHERE exchange = ?", exchange)
        ]

    async def expire_quotes(self) -> None:
        """A recent one may belong to an exchange that is not stored yet."""
        await self._database.write((_DROP_STALE_QUOTES, (time.time() - 86_400,)))

    def receipts(self, user: str, request: str, command: str) -> ReceiptStore:
        return ReceiptStore(self._database, request, command, user)

    def value(self, user: str, plugin: str, key: str, default: JsonValue) -> JsonValue:
        return json.loads(found[0]) if (found := self.stored_value(user, plugin, key)) else default

    def stored_value(self, user: str, plugin: str, key: str) -> tuple[str, str | None] | None:
        """The value as JSON, and the member whose contribution it is."""
        sql = f"SELECT value, member FROM plugin_storage WHERE {_VALUE}"
        return next(iter(self._database.lookup(sql, user, plugin, key)), None)

    async def set_value(
        self,
        user: str,
        plugin: str,
        key: str,
        value: JsonValue,
        member: str | None = None,
        receipt: Sequence[Statement] = (),
    ) -> bool:
        row = (user, plugin, key, to_json(value).decode(), member)
        return await self._change(
            ("INSERT OR REPLACE INTO plugin_storage VALUES (?, ?, ?, ?, ?)", row), *receipt
        )

    async def swap_value(
        self,
        user: str,
        plugin: str,
        key: str,
        old: JsonValue,
        new: JsonValue,
        member: str | None = None,
        receipt: Sequence[Statement] = (),
    ) -> bool:
        """Compare and swap, safe against other processes too. None stands for no value."""
        name, found = (user, plugin, key), self.stored_value(user, plugin, key)
        if to_json(json.loads(found[0]) if found else None) != to_json(old):
            return False
        stored = (to_json(new).decode(), member)
        if not found:
            sql = "INSERT INTO plugin_storage VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING"
            return new is None or await self._change((sql, (*name, *stored)), *receipt)
        unchanged = f"WHERE {_VALUE} AND value = ?"
        if new is None:
            return await self._change(
                (f"DELETE FROM plugin_storage {unchanged}", (*name, found[0])), *receipt
            )
        sql = f"UPDATE plugin_storage SET value = ?, member = ? {unchanged}"
        return await self._change((sql, (*stored, *name, found[0])), *receipt)

    async def erase_value(self, user: str, plugin: str, key: str, receipt: Sequence[Statement] = ()) -> bool:
        name = (user, plugin, key)
        remember = [erasure.remembering(*name)] if self.stored_value(*name) else []
        changed = await self._change(
            (f"DELETE FROM plugin_storage WHERE {_VALUE}", name), *receipt, *remember
        )
        await self._database.scrub()
        return changed

    async def erase_contributions(self, chat: str) -> None:
        await self._database.write(
            ("DELETE FROM plugin_storage WHERE user = ? AND member IS NOT NULL", (chat,))
        )

    async def export(self, user: str) -> Export:
        storage: dict[str, dict[str, JsonValue]] = {}
        sql = "SELECT user, plugin, key, value FROM plugin_storage WHERE user = ?1 OR member = ?1"
        for owner, plugin, key, value in await self._database.read(sql, user):
            place = plugin if owner == user else f"{plugin} in {owner}"
            storage.setdefault(place, {})[key] = json.loads(value)
        records = {}
        for table, columns in self._database.users_tables().items():
            if table not in ("history", "styles", "plugin_storage", "receipts"):
                fields = ", ".join(f'"{column}"' for column in columns)
                if rows := await self._database.read(f'SELECT {fields} FROM "{table}" WHERE user = ?', user):
                    records[table] = [dict(zip(columns, row, strict=True)) for row in rows]
        return Export(self.style(user), storage, records)

    async def forget(self, user: str) -> None:
        """Erase the user's rows from every table, and from the disk."""
        statements = erasure.erasing(user, self._database.users_tables())
        await self._database.write(*statements, erasure.remembering(user), durable=True)
        await asyncio.to_thread(erasure.erase_set_aside, self._database.path, user)
        await self._scrub()

    async def clear_history(self, user: str) -> None:
        clear = ("DELETE FROM history WHERE user = ?", (user,))
        last = (f"DELETE FROM plugin_storage WHERE {_VALUE}", (user, *LAST_ANSWER))
        await self._database.write(clear, last, erasure.remembering(user, erasure.HISTORY), durable=True)
        await self._scrub()

    def stored_bytes(self, user: str) -> int:
        return int(self._database.lookup("SELECT total(bytes) FROM usage WHERE owner = ?", user)[0][0])

    async def rename(self, old: str, new: str) -> None:
        """Move every row to a new name, as when a Telegram group becomes a supergroup."""
        columns = [("jobs", "chat"), ("plugin_storage", "member")]
        columns += [(table, "user") for table in self._database.users_tables()]
        sql = 'UPDATE OR REPLACE "{0}" SET {1} = ? WHERE {1} = ?'
        await self._database.write(*((sql.format(*column), (new, old)) for column in columns), durable=True)

    async def _change(self, statement: Statement, *others: Statement) -> bool:
        return bool((await self._database.write(statement, *others))[0])

    async def _scrub(self) -> None:
        if not await self._database.scrub():
            raise StoreError(STILL_READ)


def _clipped(text: str) -> str:
    return f"{text[:MAX_FILE_CHARACTERS]}…" if len(text) > MAX_FILE_CHARACTERS else text
