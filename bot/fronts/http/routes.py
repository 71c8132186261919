"""The routes that are the same whatever plugins are loaded."""

import asyncio
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, ConfigDict, Field

from bot.contract.context import HistoryEntry
from bot.contract.spec import CommandSpec
from bot.core.app import App
from bot.core.chat.names import abilities_of
from bot.fronts.http.errors import Error
from engine import Abilities
from engine.styles import StyleInfo
from engine.styles.names import chosen_among


@dataclass(frozen=True, slots=True)
class Health:
    status: str


@dataclass(frozen=True, slots=True)
class Listing:
    commands: list[CommandSpec]
    abilities: Abilities


@dataclass(frozen=True, slots=True)
class HistoryListing:
    entries: list[HistoryEntry]
    more: bool


@dataclass(frozen=True, slots=True)
class StyleListing:
    style: str
    """The chosen one; empty while each command uses its own default."""
    styles: list[StyleInfo]


class StyleChoice(BaseModel):
    model_config = ConfigDict(extra="forbid")

    style: Annotated[str, Field(max_length=200, description="A listed name, or empty for the default.")]


def fixed_routes(app: App) -> APIRouter:
    router = APIRouter()

    @router.get("/healthz", responses={503: {"model": Error}}, openapi_extra={"security": []})
    async def health() -> Health:
        """Whether the server answers and its database works."""
        app.database.check_health()
        return Health("ok")

    @router.get("/v1/commands")
    async def list_commands() -> Listing:
        """The commands that can be used now, each with its request's schema, and what this machine can do."""
        return Listing(app.registry.specs(), await abilities_of(app.engine))

    @router.get("/v1/history")
    async def read_history(
        request: Request,
        skip: Annotated[int, Query(ge=0, le=10**9)] = 0,
        limit: Annotated[int, Query(ge=1, le=100)] = 20,
        search: Annotated[str, Query(max_length=200, description="Words that an entry must all have.")] = "",
    ) -> HistoryListing:
        """This key's past requests, newest first."""
        found = await app.users.history(request.user, skip, limit + 1, search)
        return HistoryListing(found[:limit], more=len(found) > limit)

    @router.get("/v1/style")
    async def read_style(request: Request) -> StyleListing:
        """This key's style, and those that it may choose."""
        found = await asyncio.to_thread(app.engine.styles, request.user)
        return StyleListing(app.users.style(request.user), found)

    @router.put("/v1/style")
    async def choose_style(request: Request, choice: StyleChoice) -> StyleListing:
        """Set the style for this key's requests that name none."""
        offered = (await read_style(request)).styles
        chosen = chosen_among(choice.style, (each.name for each in offered))
        await app.users.choose_style(request.user, chosen)
        return StyleListing(chosen, offered)

    return router
