"""Short texts that let every command work before any corpus is fetched.

They are model-written and original. The people and events in them are made up.
"""

from pathlib import Path


def text(name: str) -> str:
    """`name` is chat, blogs, news, twitter or verse."""
    return Path(__file__).with_name(f"{name}.txt").read_text(encoding="utf-8")
