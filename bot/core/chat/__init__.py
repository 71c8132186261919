"""What typed lines mean, the same in every chat front.

syntax  options, text and follow-ups
names   everyday names for the built-in commands
intent  plain messages that ask for something
offers  what could be done with those that do not
"""

from bot.core.chat.syntax import error_reply, follow, parse, trailing_option

__all__ = ["error_reply", "follow", "parse", "trailing_option"]
