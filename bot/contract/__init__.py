"""The parts of the plugin contract. Plugins import them from `bot.plugin`."""
