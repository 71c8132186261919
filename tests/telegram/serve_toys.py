"""`frostline serve`, with the toy commands among the built-in ones."""

import bot.plugins
from bot.fronts.cli import main
from tests.telegram import plugins

if __name__ == "__main__":
    bot.plugins.__path__.extend(plugins.__path__)
    main(["serve"])
