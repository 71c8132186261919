"""The core's side of the `Context` that a command runs with. The interfaces are in `bot.contract`.

running   builds the context, and runs a command in it
account   `ctx.account`: the user's history and data
room      `ctx.room`: the chat's admins and listeners
storage   `ctx.storage` and `ctx.chat_storage`
"""
