"""Messages that answer no command.

courier      delivers stored jobs' replies
overhearing  hands plain messages to plugins' listeners
"""
