"""Messages that answer no command.

courier     delivers stored jobs' replies
listening   hands plain messages to plugins' listeners
"""
