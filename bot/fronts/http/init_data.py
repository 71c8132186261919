"""Checks the `initData` with which Telegram vouches for the user of a Mini App."""

import hmac
import time
from urllib.parse import parse_qsl

from pydantic import BaseModel, Json, PositiveInt, ValidationError

from bot.fronts.http.errors import KeyRefusedError

MAX_AGE_SECONDS = 12 * 3600
"""It works as a key does, and cannot be revoked. Opening the app again gets a fresh one."""

NOT_SIGNED = "Telegram did not sign this for this bot. Open the app from the bot's menu button."
EXPIRED = "This window has been open too long. Close it and open it again; your drafts are kept."


class WebAppUser(BaseModel):
    id: PositiveInt
    first_name: str = ""
    last_name: str = ""

    @property
    def name(self) -> str:
        """With nothing in it that a terminal would act on."""
        return "".join(filter(str.isprintable, f"{self.first_name} {self.last_name}")).strip()


class _Fields(BaseModel):
    auth_date: int
    user: Json[WebAppUser]


def signed_user(init_data: str, token: str) -> WebAppUser:
    """The user, if the fields carry the HMAC that the bot's token gives, and are recent."""
    fields = dict(parse_qsl(init_data, keep_blank_values=True))
    claimed = fields.pop("hash", "")
    checked = "\n".join(f"{name}={value}" for name, value in sorted(fields.items()))
    key = hmac.digest(b"WebAppData", token.encode(), "sha256")
    if not hmac.compare_digest(hmac.digest(key, checked.encode(), "sha256").hex().encode(), claimed.encode()):
        raise KeyRefusedError(NOT_SIGNED)
    try:
        signed = _Fields.model_validate(fields)
    except ValidationError:
        raise KeyRefusedError(NOT_SIGNED) from None
    if time.time() - signed.auth_date > MAX_AGE_SECONDS:
        raise KeyRefusedError(EXPIRED)
    return signed.user
