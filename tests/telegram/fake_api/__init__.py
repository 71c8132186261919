"""A strict stand-in for the Bot API, on loopback: it refuses what Telegram refuses, and fails on demand."""

from tests.telegram.fake_api.people import BOT, Person
from tests.telegram.fake_api.server import TOKEN, FakeTelegram

__all__ = ["BOT", "TOKEN", "FakeTelegram", "Person"]
