"""The web page: static files that call the HTTP API, and the links that lead to them.

static/main.js   the way in                    static/desk.js   the header and the tabs
static/core/     the session, the API, storage, Telegram's protocol and the view library's hooks
static/parts/    forms, jobs, replies and dialogs, for any command
static/panels/   the tabs, and their parts     static/text/     the editor, its suggestions, checks and diffs
static/css/      the looks                     static/vendor/   Preact, htm and idb-keyval, and their types
"""

from pathlib import Path

from bot.core.config import Server

STATIC = Path(__file__).with_name("static")


def page_address(host: str, port: int) -> str:
    """Where a browser on this machine finds the page."""
    host = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def sign_in_link(settings: Server, port: int, token: str) -> str:
    """The token goes in the fragment, which a browser sends to no server or proxy."""
    return f"{settings.public_url or page_address(settings.host, port)}#key={token}"
