"""Third-party plugins, which are imported and run in child processes only.

In the bot's process, `registry` offers their commands, `loader` keeps them current with what `sources` finds,
`turnstile` admits requests, and a `pool` lends each a `process`. At the far end of its `channel`, `child`
serves the request, with the code that `importer` loaded.
"""
