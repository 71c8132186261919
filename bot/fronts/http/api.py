"""Puts the routes together behind the gate."""

from importlib.metadata import version

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.routing import iter_route_contexts
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Route
from starlette.types import ASGIApp

from bot.core.app import App
from bot.fronts.http.commands import PREFIX, Commands
from bot.fronts.http.errors import refusal
from bot.fronts.http.gate import Gate
from bot.fronts.http.metrics import Metrics
from bot.fronts.http.mini_app import MiniApp
from bot.fronts.http.openapi import openapi_schema
from bot.fronts.http.page import add_page
from bot.fronts.http.routes import fixed_routes
from bot.fronts.http.sign_in import sign_in_routes
from bot.store.keys import Keys
from engine import FrostlineError, InputError


def create_api(
    app: App, metrics: Metrics, other_fronts: list[BaseRoute], mini_app: MiniApp | None = None
) -> ASGIApp:
    commands, keys = Commands(app, mini_app), Keys(app.database)
    api = FastAPI(
        title="Frostline",
        version=version("frostline"),
        description="Every command of the bot, built in or from a plugin.",
        openapi_url=None,
        redirect_slashes=False,
        strict_content_type=False,  # It guards cookies, and a key is never sent unasked.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers=dict.fromkeys((FrostlineError, RequestValidationError, HTTPException), _explain),
        generate_unique_id_function=lambda route: route.name,
    )
    api.include_router(fixed_routes(app))
    api.include_router(sign_in_routes(app, keys))
    if mini_app:
        api.include_router(mini_app.routes())
    api.router.routes += [Route(PREFIX + "{name:path}", commands, methods=["POST"]), *other_fronts]
    add_page(api, in_telegram=bool(mini_app))

    @api.get("/metrics", response_class=PlainTextResponse)
    async def read_metrics() -> Response:
        """Metrics in Prometheus's text format."""
        return metrics.response()

    @api.get("/openapi.json", include_in_schema=False)
    async def read_schema() -> Response:
        return JSONResponse(openapi_schema(api, app.registry))

    return Gate(api, keys, mini_app, app.config.server, metrics.count_response)


async def _explain(request: Request, error: Exception) -> Response:
    """FastAPI's own refusals, in the form that all others have."""
    match error:
        case FrostlineError():
            return refusal(error)
        case RequestValidationError():
            problems = (f"`{'.'.join(map(str, each['loc']))}`: {each['msg']}." for each in error.errors())
            return refusal(InputError(" ".join(problems).encode(errors="replace").decode()))
        case HTTPException(status_code=400):
            return refusal(InputError("The body is not JSON in UTF-8."))
        case HTTPException(status_code=405) if methods := _methods(request):
            message = f"This path takes {methods}."
            return JSONResponse({"error": message}, 405, {"Allow": methods})
        case HTTPException():
            message = f"{error.detail}. GET /openapi.json lists the paths and their methods."
            return JSONResponse({"error": message}, error.status_code, error.headers)
    raise error


def _methods(request: Request) -> str:
    """All that the path takes. Starlette would name only those of its first route."""
    routes = iter_route_contexts(request.app.routes)
    fitting = (route for route in routes if route.path == request.scope["path"])
    return ", ".join(sorted({method for route in fitting for method in route.methods or ()}))
