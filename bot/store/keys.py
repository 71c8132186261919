"""API keys. Only their hashes are kept, and each key is a user of its own."""

import hashlib
import re
import secrets
import sqlite3
import time
from dataclasses import dataclass
from datetime import UTC, datetime

from bot.store.database import Database
from engine import InputError

_NAME = re.compile(r"\w[\w .@-]{0,63}")


@dataclass(frozen=True, slots=True)
class Key:
    name: str
    user: str
    created: datetime
    revoked: bool


class Keys:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def create(self, name: str) -> str:
        """A new key's secret, which cannot be read again."""
        if not _NAME.fullmatch(name):
            raise InputError("Name the key with up to 64 letters, digits, spaces, dots, dashes or @.")
        secret = f"frost_{secrets.token_hex(24)}"
        insert = "INSERT INTO api_keys (hash, name, created) VALUES (?, ?, ?)"
        try:
            await self._database.write((insert, (_hash(secret), name, time.time())), durable=True)
        except sqlite3.IntegrityError:
            raise InputError(
                f"There is already a key named `{name}`. Choose another name, or revoke that key first."
            ) from None
        return secret

    def user(self, secret: str) -> str | None:
        """Whose key this is, or None if it is unknown or revoked."""
        digest = _hash(secret)
        found = self._database.lookup("SELECT 1 FROM api_keys WHERE hash = ? AND revoked IS NULL", digest)
        return _user(digest) if found else None

    async def all(self) -> list[Key]:
        """Every key ever made, oldest first."""
        rows = await self._database.read("SELECT name, hash, created, revoked FROM api_keys ORDER BY created")
        return [
            Key(name, _user(digest), datetime.fromtimestamp(created, UTC), revoked is not None)
            for name, digest, created, revoked in rows
        ]

    async def revoke(self, name: str) -> list[Key]:
        """Turn off the key called `name`, and return all that have had that name."""
        if not (named := [key for key in await self.all() if key.name == name]):
            raise InputError(f"There is no key named `{name[:64]}`. `frostline keys list` shows the names.")
        update = "UPDATE api_keys SET revoked = ? WHERE name = ? AND revoked IS NULL"
        await self._database.write((update, (time.time(), name)), durable=True)
        return named


def _hash(secret: str) -> bytes:
    # A secret has 192 random bits, so a slow or salted hash would add nothing.
    return hashlib.sha256(secret.encode()).digest()


def _user(digest: bytes) -> str:
    return f"key:{digest[:8].hex()}"
