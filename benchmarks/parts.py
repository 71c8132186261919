"""The argument that names which parts of a benchmark to run."""

from collections.abc import Callable

import click


def parts_argument(*names: str) -> Callable:
    """With none named, the command gets them all."""
    return click.argument(
        "parts",
        nargs=-1,
        type=click.Choice(names),
        callback=lambda _context, _argument, given: given or names,
    )
