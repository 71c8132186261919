"""A browser's way in and out: it trades a one-time link for a session, and later ends that session."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Request
from pydantic import BaseModel, ConfigDict, Field

from bot.core.config import Server
from bot.fronts.http.errors import Error, KeyRefusedError
from bot.fronts.http.gate import SIGN_IN_PATH, bearer_secret, max_file_bytes
from bot.store.keys import LINK_MINUTES, Keys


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


def sign_in_routes(keys: Keys, settings: Server) -> APIRouter:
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
        return KeyHolder(name, request.user, max_file_bytes(settings.max_body_mb))

    @router.delete("/v1/session", status_code=204)
    async def sign_out(request: Request) -> None:
        """End a session that came from a link. The key behind it, and its data, stay."""
        await keys.sign_out(bearer_secret(request.headers["authorization"]))

    return router
