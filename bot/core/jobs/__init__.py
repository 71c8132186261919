"""Stored jobs: requests that a plugin leaves to be run later.

`user_jobs` adds, lists and cancels them for a command. A front that can deliver later runs a `runner`.
`calendar` finds the next time of day in a time zone. The rows are in `bot.store.jobs`.
"""
