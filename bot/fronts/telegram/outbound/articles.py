"""Text as an `InlineQueryResult`, which is how the bot answers inline and guest queries."""

from telegram import InlineKeyboardMarkup, InlineQueryResultArticle, InputTextMessageContent

from bot.fronts.telegram.outbound.layout import Piece

MAX_SHOWN = 100


def article(
    result_id: str, title: str, piece: Piece, description: str = "", keys: InlineKeyboardMarkup | None = None
) -> InlineQueryResultArticle:
    """A long description keeps its end, which is where a prediction differs from the others."""
    return InlineQueryResultArticle(
        result_id,
        title.strip()[:MAX_SHOWN] or "…",
        InputTextMessageContent(piece.text, entities=piece.entities),
        reply_markup=keys,
        description=description if len(description) <= MAX_SHOWN else f"…{description[-MAX_SHOWN:]}",
    )
