"""`python -m bot` is `frostline`."""

from bot.fronts.cli import main

main(prog_name="frostline")
