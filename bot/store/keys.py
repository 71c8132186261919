"""API keys, and the sign-in links and browser sessions that stand for them. Only hashes are kept."""

import hashlib
import re
import secrets
import sqlite3
import time
from dataclasses import dataclass
from datetime import UTC, datetime

from bot.store.database import Database
from engine import InputError

LINK_MINUTES = 15

_NAME = re.compile(r"\w[\w .@-]{0,63}")
_FIND = """
    SELECT name, hash, created, revoked FROM api_keys
    WHERE hash = coalesce((SELECT key FROM browser_sessions WHERE hash = ?), ?) AND revoked IS NULL
"""


@dataclass(frozen=True, slots=True)
class Key:
    """Each key is a user of its own."""

    name: str
    user: str
    created: datetime
    revoked: datetime | None


class Keys:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def create(self, name: str) -> str:
        """A new key's secret, which cannot be read again."""
        if not _NAME.fullmatch(name):
            raise InputError("Name the key with up to 64 letters, digits, spaces, dots, dashes or @.")
        secret = _new_secret("frost")
        insert = "INSERT INTO api_keys (hash, name, created) VALUES (?, ?, ?)"
        try:
            await self._database.write((insert, (_hash(secret), name, time.time())), durable=True)
        except sqlite3.IntegrityError:
            raise InputError(
                f"There is already a key named `{name}`. Choose another name, or revoke that key first. "
                "`frostline keys link NAME` signs another browser in with it."
            ) from None
        return secret

    def find(self, secret: str) -> Key | None:
        """The key in use that has this secret, or that this browser session stands for."""
        digest = _hash(secret)
        return next((_key(*row) for row in self._database.lookup(_FIND, digest, digest)), None)

    async def all(self) -> list[Key]:
        """Every key ever made, oldest first."""
        rows = await self._database.read("SELECT name, hash, created, revoked FROM api_keys ORDER BY created")
        return [_key(*row) for row in rows]

    async def revoke(self, name: str) -> list[Key]:
        """Turn off the key called `name`, and return all that have had that name."""
        if not (named := [key for key in await self.all() if key.name == name]):
            raise _unknown(name)
        update = "UPDATE api_keys SET revoked = ? WHERE name = ? AND revoked IS NULL"
        await self._database.write((update, (time.time(), name)), durable=True)
        return named

    async def create_link(self, name: str) -> str:
        """A token that `sign_in` takes once, within `LINK_MINUTES`."""
        found = self._database.lookup("SELECT hash FROM api_keys WHERE name = ? AND revoked IS NULL", name)
        if not found:
            raise _unknown(name)
        token, now = _new_secret("link"), time.time()
        await self._database.write(
            ("DELETE FROM sign_in_links WHERE expires < ?", (now,)),
            (
                "INSERT INTO sign_in_links VALUES (?, ?, ?)",
                (_hash(token), found[0][0], now + LINK_MINUTES * 60),
            ),
        )
        return token

    async def sign_in(self, token: str) -> str | None:
        """Use up a link, and return the new session's secret; None if the link is no good."""
        link, secret = _hash(token), _new_secret("session")
        if not self._database.lookup("SELECT 1 FROM sign_in_links WHERE hash = ?", link):
            return None  # Anyone may try, so a guess must cost no write.
        await self._database.write(
            (
                "INSERT INTO browser_sessions "
                "SELECT ?, key FROM sign_in_links WHERE hash = ? AND expires > ?",
                (_hash(secret), link, time.time()),
            ),
            ("DELETE FROM sign_in_links WHERE hash = ?", (link,)),
            durable=True,
        )
        return secret if self.find(secret) else None

    async def sign_out(self, secret: str) -> None:
        """End the browser session, if the secret is one. A key is left as it is."""
        await self._database.write(
            ("DELETE FROM browser_sessions WHERE hash = ?", (_hash(secret),)), durable=True
        )


def _new_secret(kind: str) -> str:
    return f"{kind}_{secrets.token_hex(24)}"


def _hash(secret: str) -> bytes:
    # A secret has 192 random bits, so a slow or salted hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).digest()


def _key(name: str, digest: bytes, created: float, revoked: float | None) -> Key:
    return Key(
        name,
        f"key:{digest[:8].hex()}",
        datetime.fromtimestamp(created, UTC),
        None if revoked is None else datetime.fromtimestamp(revoked, UTC),
    )


def _unknown(name: str) -> InputError:
    return InputError(f"There is no key named `{name[:64]}`. `frostline keys list` shows the names.")
