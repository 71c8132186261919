"""Answers in chats that the bot has not joined. These queries expire in seconds, so none is stored.

inline        `@bot some text`, while it is being typed
placeholders  messages that are sent first and filled in later: slow inline results, and guest mode
"""
