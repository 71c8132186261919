"""What typed lines mean, the same in every chat front.

syntax         options, text and follow-ups
names          everyday names for the built-in commands
answer         the last answer, as data that a later message goes on from
intent         what a plain message wants, from the classifier's odds
understanding  the request that it then makes
offers         what could be done with one that makes none
display        errors and the More button, as a chat shows them
"""

from bot.core.chat.display import error_reply
from bot.core.chat.syntax import follow, parse, trailing_option

__all__ = ["error_reply", "follow", "parse", "trailing_option"]
