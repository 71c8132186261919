"""`frostline serve` and `frostline mcp`."""

import asyncio

import click

from bot.fronts.cli.shared import current_config


@click.command()
def serve() -> None:
    """Run the plugin server and its web page, and the Telegram bot if TELEGRAM_BOT_TOKEN is set.

    The address is `server.host` and `server.port` in the config, by default 127.0.0.1:8080.
    """
    from uvicorn.loops.auto import auto_loop_factory

    from bot.fronts.service import run_service

    config = current_config(service=True)
    with asyncio.Runner(loop_factory=auto_loop_factory()) as runner:
        runner.run(run_service(config))


@click.command()
def mcp() -> None:
    """Serve the commands as MCP tools over standard input and output."""
    from bot.fronts.mcp.stdio import run_stdio

    asyncio.run(run_stdio(current_config()))
