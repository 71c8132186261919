"""The bot: plugin contract, dispatcher, store and fronts.

plugin     all that a plugin imports; its parts are in contract/
testing    the pytest fixtures for plugin authors
plugins/   the built-in commands
core/      a request's trip, whichever front it came by
store/     SQLite
fronts/    Telegram, HTTP, MCP, the web page, the terminal and the command line
"""
