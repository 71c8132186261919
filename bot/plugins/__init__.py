"""The built-in commands. Each module is a plugin, written on `bot.plugin` and the engine alone."""
