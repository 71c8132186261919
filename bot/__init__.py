"""The bot: plugin contract, dispatcher, store and fronts."""
