"""Small commands that show how a front treats each kind of request and reply."""

import threading
import time
from typing import Annotated, Literal

from bot.plugin import Button, Context, Field, File, InputError, Mark, Reply, command
from engine import UnavailableError

started, stopped, release = threading.Event(), threading.Event(), threading.Event()


class Shout(Reply):
    length: int


@command(examples={"hello": "HELLO!"})
def shout(
    text: str,
    times: Annotated[int, Field(ge=1, le=5, description="How many marks.")] = 1,
    mark: Literal["!", "?"] = "!",
    twice: bool = False,
    names: list[str] | None = None,
) -> Shout:
    """Say it louder."""
    loud = " ".join([text.upper()] * (1 + twice) + (names or [])) + mark * times
    return Shout(loud, length=len(loud), buttons=[[Button("Louder", options={"times": min(times + 1, 5)})]])


@command(files=[".bin"])
def mirror(text: str = "", file: File | None = None) -> Reply:
    """Send back the text with its last character in bold, and the file backwards."""
    marks = [Mark(start=len(text) - 1, end=len(text), kind="bold")]
    marks.append(Mark(start=0, end=1, kind="link", value="javascript:alert(1)"))
    return Reply(text, marks=marks, files=[File(name="back.bin", data=file.data[::-1])] if file else [])


@command()
def hold(ctx: Context, fail: bool = False) -> Reply:
    """Report progress until the test sets `release`, or nobody waits any more."""
    started.set()
    try:
        ctx.progress("Holding", 1, 2, "so far")
        while not release.wait(0.01):
            ctx.progress("Holding", 1, 2, "so far")
    finally:
        stopped.set()
    if fail:
        raise InputError("It went wrong late.")
    return Reply("Released.")


@command(deadline=0.05)
def dawdle(ctx: Context) -> Reply:
    """Run out of time."""
    while True:
        time.sleep(0.01)
        ctx.progress("Dawdling")


@command()
def crash(text: str) -> Reply:
    """Fail as a bug would, or as a missing model would."""
    raise UnavailableError("No model.") if text == "model" else ValueError(text)
