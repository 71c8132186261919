"""Third-party plugins, which are imported and run in child processes only.

In the bot's process, `loader` keeps the registry in step with what `sources` finds, and a `pool` lends each
request a `process`. At the far end of its `channel`, `child` serves the request with the code that `importer`
loaded. `harness` is behind the pytest fixture.
"""
