"""Calls to the Bot API.

api        the client: paced, retried, and with no token in its errors
pacing     Telegram's flood limits
transport  HTTP
"""
