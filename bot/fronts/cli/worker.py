"""`frostline worker`: engine work for a bot that has `broker.url` set."""

import asyncio
import logging
import signal

import click

from bot.core.config import Config
from bot.fronts.cli.shared import current_config
from engine import Engine
from engine.models.runtime.malloc import share_one_heap
from engine.models.writer.loading import fetching_writer


@click.command()
@click.option(
    "--jobs", type=click.IntRange(1, 256), default=64, show_default=True, help="Jobs to hold at once."
)
def worker(jobs: int) -> None:
    """Do engine work for the bot that has the same `broker.url`. A signal stops it once its jobs are done."""
    config = current_config(service=True)
    logging.getLogger("taskiq").setLevel(logging.ERROR)
    share_one_heap()
    with fetching_writer(Engine(config).resources):
        asyncio.run(_work(config, jobs))


async def _work(config: Config, jobs: int) -> None:
    from bot.core.broker.worker import serve

    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    await serve(config, jobs, stop)
