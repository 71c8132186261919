"""Small commands whose replies and timing the tests control."""

import os
import re
import signal
import time
from collections import defaultdict
from threading import Event

from bot.plugin import Action, Button, Context, File, InputError, Mark, Reply, command

gates = defaultdict(Event)
running = defaultdict(Event)
stopping = Event()


@command(long_text=True)
def echo(ctx: Context, text: str, times: int = 1, note: str = "") -> Reply:
    """Say it again, formatting and all. Words in capitals are marked as changed."""
    text *= times
    capitals = [Mark(start=at.start(), end=at.end(), kind="changed") for at in re.finditer("[A-Z]{2,}", text)]
    return Reply(text, marks=[*ctx.marks, *capitals], note=note)


@command(inline=True)
def grow(ctx: Context, text: str) -> Reply:
    """Offer words to add. One of them is personal."""
    if text.startswith("slow"):
        hold(ctx, text)
    words = ["on", *[f"secret-{ctx.user}"] * ctx.private]
    return Reply(text, buttons=[[Button(word, text=f"{text} {word}") for word in words]], follow_up=Action())


@command()
def keep(text: str) -> Reply:
    """Offer each kind of button."""
    louder = Button("Louder", command="echo", text=text.upper(), anyone=True)
    return Reply(text, buttons=[[Button("Copy", kind="copy"), Button("Send", kind="send"), louder]])


@command(shortcuts={"Quick": {"quick": True}})
def toil(ctx: Context, text: str, quick: bool = False) -> Reply:
    """Hold, unless told to be quick."""
    return Reply(f"quick {text}") if quick else hold(ctx, text)


@command(deadline=120)
def hold(ctx: Context, text: str) -> Reply:
    """Answer once the test opens the gate of this name."""
    running[text].set()
    while not gates[text].wait(0.02):
        ctx.progress("Holding", 1, 4, preview=f"so far: {text}")
    return Reply(f"released {text}")


@command()
def nap(ctx: Context, text: str) -> Reply:
    """Answer after this many seconds."""
    for _ in range(round(float(text) * 20)):
        ctx.progress("Napping")
        time.sleep(0.05)
    return Reply(f"slept {text}")


@command(deadline=120, category="chat")
def outlast() -> Reply:
    """Answer once the front has begun to stop."""
    stopping.wait()
    return Reply("outlasted")


@command(files=(".csv",), history=False)
def weigh(file: File, unit: int = 1) -> Reply:
    """Measure a file."""
    again = Button("In tens", options={"unit": 10})
    return Reply(
        f"{file.name}: {len(file.data) // unit}", buttons=[[again, Button("Break", options={"unit": "x"})]]
    )


@command()
def draw(text: str) -> Reply:
    """Attach a picture and a document."""
    if text == "nothing":
        raise InputError("There is nothing to draw.")
    files = [File(name="a.png", data=b"\x89PNG" + text.encode()), File(name='ré "a"\n.json', data=b"{}")]
    return Reply(text, files=files)


@command()
def die() -> Reply:
    """Kill this process, as running out of memory would."""
    time.sleep(0.1)
    os.kill(os.getpid(), signal.SIGKILL)
    raise AssertionError
