"""Third-party plugins, which are imported and run in child processes only.

sources    finds plugins, and reads their code
loader     keeps the registry in step with them
pool       lends each request a `process`, which is a child as the bot sees it
child      serves the request there, with the code that `importer` loaded
members    how the request's `Context` reaches it
harness    what is behind the pytest fixture
"""
