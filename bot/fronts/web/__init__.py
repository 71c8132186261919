"""The web page: static files that call the HTTP API, and the links that lead to them."""

from pathlib import Path

STATIC = Path(__file__).with_name("static")


def page_address(host: str, port: int) -> str:
    """Where a browser on this machine finds the page."""
    host = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def sign_in_link(host: str, port: int, token: str) -> str:
    """The token goes in the fragment, which a browser sends to no server or proxy."""
    return f"{page_address(host, port)}#key={token}"
