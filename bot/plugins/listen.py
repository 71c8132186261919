"""/listen: which plugins read this chat's plain messages."""

from bot.plugin import Button, Context, InputError, Reply, command

DEAF = (
    "Telegram's privacy mode keeps this group's plain messages from me, so no plugin can hear them. "
    "Make me an admin here. Or my owner can turn it off with /setprivacy in @BotFather, "
    "and then I must be removed and added again."
)


@command(examples={"": "No plugin listens to plain messages."}, category="settings", history=False)
def listen(ctx: Context, text: str = "") -> Reply:
    """Choose which plugins read plain messages here.

    Send /listen NAME on, or /listen NAME off. With no name, it switches them all. In a group each is off
    until an admin turns it on.
    """
    if words := text.lower().split():
        _switch(ctx, words)
    if not (plugins := ctx.room.listeners()):
        return Reply("No plugin listens to plain messages.")
    lines = [
        f"{found.plugin}: {'on' if found.on else 'off'}. {' '.join(found.summaries)}" for found in plugins
    ]
    moves = [(found.plugin, "off" if found.on else "on") for found in plugins]
    return Reply(
        "\n".join(["Plugins that can read plain messages here:", *lines]),
        note=DEAF if ctx.room.is_deaf() else "",
        buttons=[[Button(f"Turn {plugin} {state}", text=f"{plugin} {state}")] for plugin, state in moves],
    )


def _switch(ctx: Context, words: list[str]) -> None:
    states = [word for word in words if word in ("on", "off")]
    if len(states) != 1:
        raise InputError("Say on or off, as in `/listen NAME on`. /listen lists the names.")
    known = [found.plugin for found in ctx.room.listeners()]
    names = [word for word in words if word not in states]
    for name in names:
        if name not in known:
            raise InputError(f"No plugin called `{name[:40]}` listens. /listen lists those that do.")
    for name in names or known:
        ctx.room.set_listening(name, states == ["on"])
