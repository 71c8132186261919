"""`frostline serve`, with the toy commands among the built-in ones."""

import asyncio
from importlib import import_module

import bot.plugins
from bot.fronts.cli import main
from bot.fronts.telegram.lanes import Lanes
from tests.telegram import plugins


async def close_and_tell(lanes, _grace, close=Lanes.close):
    asyncio.get_running_loop().call_soon(import_module("bot.plugins.toys").stopping.set)
    await close(lanes, 60)


if __name__ == "__main__":
    bot.plugins.__path__.extend(plugins.__path__)
    Lanes.close = close_and_tell
    main(["serve"])
