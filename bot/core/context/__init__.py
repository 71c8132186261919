"""The core's side of the `Context` that a command runs with. The interfaces are in `bot.contract`.

running   builds the context, and runs a command in it
account   `ctx.account`: the user's history and data
room      `ctx.room`: the chat's admins and listeners
storage   `ctx.storage`, `ctx.chat_storage` and `ctx.contributions`
receipt   makes a request that is run twice act once
"""
