"""`frostline plugins`: see what is loaded, or start a new one."""

import asyncio
import logging
import textwrap
from pathlib import Path

import click

from bot.contract.command import PluginError
from bot.contract.spec import title
from bot.core.config import Config
from bot.core.isolation.sources import ENTRY_POINTS, PREFIX, check_command, check_name, plugin_name
from bot.core.registry import BUILT_IN_PREFIX, Registry
from bot.fronts.cli.shared import current_config
from engine import UnavailableError

_MODULE = '''\
"""A Frostline plugin."""

from typing import Annotated

from bot.plugin import Button, Field, Reply, command


@command("{name}", examples={{"hello": "HELLO!", "times=3 hello": "HELLO!!!"}})
def answer(text: str, times: Annotated[int, Field(ge=1, le=5, description="How loud.")] = 1) -> Reply:
    """Say it louder."""
    louder = Button("Louder", options={{"times": times + 1}})
    return Reply(text.upper() + "!" * times, buttons=[[louder]] if times < 5 else [])
'''
_TESTS = """\
from pathlib import Path

PLUGIN = Path(__file__).parent.parent / "{package}"


def test_examples(plugin_chat):
    plugin_chat(PLUGIN).run_examples()


def test_the_button_makes_it_louder(plugin_chat):
    chat = plugin_chat(PLUGIN)
    chat.say("/{name} snow")
    assert chat.press("Louder").text == "SNOW!!"
"""
_PROJECT = """\
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"

[project]
name = "{project}"
version = "0.1.0"
description = "The /{name} command for Frostline."
readme = "README.md"
requires-python = ">=3.11"
dependencies = ["frostline"]

[project.entry-points."{group}"]
{name} = "{package}"

[tool.hatch.build.targets.wheel]
packages = ["{package}"]

[tool.pytest.ini_options]
testpaths = ["tests"]
"""
_README = """\
# {project}

The /{name} command for Frostline. In the environment where Frostline is installed:

```sh
pip install pytest
pytest
pip install .
frostline {name} hello
```

A bot that is running needs a restart to see it. Or, in place of installing it, copy or link `{package}/`
into the folder that `frostline plugins list` names. A running bot then picks up each edit.
"""


async def try_plugins(config: Config) -> Registry:
    """Load every plugin, and end its process. What went wrong is not logged, but left in its `problem`."""
    logging.getLogger("bot.core.isolation.loader").addFilter(lambda record: record.levelno < logging.ERROR)
    registry = Registry.with_built_ins(config.plugins)
    await registry.admit_third_party(config, watch=False)
    try:
        registry.third_party()
    finally:
        await registry.close()
    return registry


@click.group()
def plugins() -> None:
    """List plugins, or start a new one."""


@plugins.command("list")
def list_plugins() -> None:
    """Show each plugin's commands and where it is from, or why it does not load."""
    config = current_config()
    registry = asyncio.run(try_plugins(config))
    others, specs = registry.third_party(), registry.specs()
    offers = {plugin: [spec.name for spec in specs if spec.plugin == plugin] for plugin in registry.built_in}
    rows = sorted((plugin.removeprefix(BUILT_IN_PREFIX), offers[plugin], "built in", "") for plugin in offers)
    rows += [(other.source.name, other.commands, other.source.origin, other.problem) for other in others]
    width = max(len(name) for name, *_ in rows)
    for name, commands, origin, problem in rows:
        offer = "not loaded" if problem else " ".join(map(title, commands))
        click.echo(f"{name:{width}}  {offer}  ({origin})")
        if problem:
            click.echo(textwrap.indent(problem, "    "))
    click.echo(f"\nTo add one, put a .py file in {config.data_dir / 'plugins'}", err=True)


@plugins.command("new")
@click.argument("name")
def new_plugin(name: str) -> None:
    """Write a package with one command and its tests, in the new folder NAME."""
    folder, name = Path(name), plugin_name(name)
    registry = Registry.with_built_ins({})
    check_name(name, registry.plugins)
    check_command(name)
    if name in registry:
        raise PluginError(f"/{name} is a built-in command. Choose another name.")
    package = PREFIX + name
    names = {"name": name, "package": package, "project": package.replace("_", "-").rstrip("-")}
    files = {
        f"{package}/__init__.py": _MODULE,
        f"tests/test_{name}.py": _TESTS,
        "pyproject.toml": _PROJECT,
        "README.md": _README,
    }
    try:
        folder.mkdir()
        for path, template in files.items():
            (folder / path).parent.mkdir(exist_ok=True)
            (folder / path).write_text(template.format(group=ENTRY_POINTS, **names), encoding="utf-8")
    except OSError as error:
        raise UnavailableError(f"Cannot create {error.filename}: {error.strerror}.") from None
    click.echo(
        f"Wrote {folder}/. The command is in {folder / package}/__init__.py, and `pytest {folder}` tests it."
    )
