"""The `frostline` program. Each subcommand is imported only when it is used, to keep start-up short.

one_shot, batch                any command, once or for each line of JSON; `paths` tells words from files
serve, worker                  the long-running processes
styles                         train, evaluate and corpus
upkeep                         backup, restore and config
doctor, keys, plugins, users   the subcommands of those names
shared                         what they have in common
"""

from importlib import import_module
from pathlib import Path
from typing import Any

import click

from bot.fronts.cli.shared import current_config
from engine import FrostlineError

OPERATOR_COMMANDS = {
    "serve": ("serve", "Run the Telegram bot and the plugin server."),
    "batch": ("batch", "Answer one JSON request per line."),
    "mcp": ("serve", "Serve the commands as MCP tools over standard input and output."),
    "train": ("styles", "Make a style from your own text."),
    "evaluate": ("styles", "Measure a style's accuracy on held-out text."),
    "corpus": ("styles", "List and fetch the catalogue's corpora."),
    "keys": ("keys", "Create, list and revoke API keys."),
    "users": ("users", "See who uses the Telegram bot; allow, ban or erase them."),
    "plugins": ("plugins", "List plugins, or start a new one."),
    "worker": ("worker", "Do engine work for a broker."),
    "doctor": ("doctor", "Check the config, token, models, data and plugins."),
    "backup": ("upkeep", "Save the data folder to one file, even while serving."),
    "restore": ("upkeep", "Put a backup in place."),
    "config": ("upkeep", "Print the default config.yaml."),
}
"""Each one's module in this package, which holds a click command of the same name, and its summary."""


class Program(click.Group):
    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in OPERATOR_COMMANDS:
            module, _ = OPERATOR_COMMANDS[cmd_name]
            command: click.Command = getattr(import_module(f"{__name__}.{module}"), cmd_name)
            return command
        from bot.fronts.cli.one_shot import one_shot

        return one_shot(ctx, cmd_name.removeprefix("/"))

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from bot.core.registry import Registry

        specs = Registry.with_built_ins({}).specs()
        with formatter.section("Commands (`frostline plugins list` shows those from plugins)"):
            formatter.write_dl(
                [(spec.name, spec.summary) for spec in specs if spec.name not in OPERATOR_COMMANDS]
            )
        with formatter.section("For the operator"):
            formatter.write_dl([(name, summary) for name, (_, summary) in OPERATOR_COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except FrostlineError as error:
            from bot.core.logs import redact

            raise click.ClickException(redact(str(error))) from None


@click.group(
    cls=Program, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.option("--config", type=click.Path(path_type=Path), help="Read this file in place of config.yaml.")
@click.version_option(package_name="frostline")
@click.pass_context
def main(ctx: click.Context, config: Path | None) -> None:
    """Frostline, a writing bot. With no command, it opens a chat in this terminal."""
    if ctx.invoked_subcommand is None:
        from bot.fronts.terminal import run_terminal

        run_terminal(current_config())
