"""`frostline serve`, with the toy commands among the built-in ones."""

import asyncio
from importlib import import_module

import bot.plugins
from bot.fronts.cli import main
from bot.fronts.telegram.inbound.sender_queues import SenderQueues
from tests.telegram import plugins


async def close_and_tell(queues, _grace, close=SenderQueues.close):
    asyncio.get_running_loop().call_soon(import_module("bot.plugins.toys").stopping.set)
    await close(queues, 60)


if __name__ == "__main__":
    bot.plugins.__path__.extend(plugins.__path__)
    SenderQueues.close = close_and_tell
    main(["serve"])
