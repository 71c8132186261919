"""The parts of the plugin contract. Plugins import them from `bot.plugin`.

command, spec    `@command` and `@listen`, and a command as plain data
request, reply   what goes in, and what comes out
context          what else a command is handed: its `storage`, its `jobs` and its `room`
examples         checks a reply against its command's example
validation       Pydantic's findings as sentences
"""
