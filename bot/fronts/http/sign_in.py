"""A browser's way in and out: it trades a one-time link for a session, and later ends that session."""

import secrets
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Request
from pydantic import BaseModel, ConfigDict, Field

from bot.core.app import App
from bot.fronts.http.errors import Error, KeyRefusedError
from bot.fronts.http.gate import SIGN_IN_PATH, bearer_secret, max_file_bytes
from bot.store.keys import LINK_MINUTES, Keys

_EPOCH = ("(page)", "epoch")
"""Kept as a plugin's value is, under a name that no plugin has, so `/forget` erases it."""


class SignInLink(BaseModel):
    model_config = ConfigDict(extra="forbid")

    link: Annotated[str, Field(max_length=200, description="What follows `#key=` in the link.")]


@dataclass(frozen=True, slots=True)
class SignedIn:
    key: str
    """Use it as any other key. It has the same data as the one that the link was made for."""


@dataclass(frozen=True, slots=True)
class KeyHolder:
    name: str
    user: str
    max_file_bytes: int
    epoch: str
    """Empty until a page asks for one, and again after `/forget`. So a page learns to erase its drafts."""


def sign_in_routes(app: App, keys: Keys) -> APIRouter:
    router = APIRouter()

    @router.post(
        SIGN_IN_PATH,
        responses={401: {"model": Error}, 422: {"model": Error}},
        openapi_extra={"security": []},
    )
    async def sign_in(body: SignInLink) -> SignedIn:
        """Use up a sign-in link."""
        if secret := await keys.sign_in(body.link):
            return SignedIn(secret)
        raise KeyRefusedError(
            f"This link has been used, or is over {LINK_MINUTES} minutes old. "
            "`frostline keys link NAME` makes another."
        )

    @router.get("/v1/session")
    async def read_session(request: Request) -> KeyHolder:
        """Whose key this is, and the largest file that they may send."""
        key = (
            None
            if request.scope["from_telegram"]
            else keys.find(bearer_secret(request.headers["authorization"]))
        )
        name = key.name if key else request.scope["caller"].name
        epoch = str(app.users.value(request.user, *_EPOCH, ""))
        return KeyHolder(name, request.user, max_file_bytes(app.config.server.max_body_mb), epoch)

    @router.put("/v1/session/epoch", include_in_schema=False)
    async def begin_epoch(request: Request) -> KeyHolder:
        """A page asks when it first keeps something. An epoch that has begun stays."""
        await app.users.swap_value(request.user, *_EPOCH, None, secrets.token_hex(8))
        return await read_session(request)

    @router.delete("/v1/session", status_code=204)
    async def sign_out(request: Request) -> None:
        """End a session that came from a link. The key behind it, and its data, stay."""
        await keys.sign_out(bearer_secret(request.headers["authorization"]))

    return router
