"""The writer that the config chooses, beside llama.cpp with the same model at Q8_0, on the same threads.

python -m benchmarks.writer [PART...] [--tiny]

\b
sentences   ten sentences read, and 30 tokens written for each
correction  one sentence corrected, with speculation
users       16 users with one sentence each
load        a one-sentence /spin behind 50 long ones, and predictions meanwhile
remote      `correct` through `models.remote`, with thinking on at the server
thinking    the same, with thinking that cannot be turned off
converting  peak memory while converting to 8 and to 4 bits
perplexity  at 8 and 4 bits, against float32
memory      peak memory with every default model in use, as on machines of 8 and 5 GB

Only the first six need an idle machine.
"""

from collections.abc import Sequence

import click

from benchmarks.parts import parts_argument
from benchmarks.writer import load, memory, perplexity, remote, speed
from bot.core.config import load_config
from engine import Engine
from engine.models.writer.choice import choose_writer

PARTS = {
    "sentences": (speed.sentences, {"count": 2}),
    "correction": (speed.correction, {"count": 1}),
    "users": (speed.users, {"count": 3}),
    "load": (load.behind_long_requests, {"users": 3, "count": 1}),
    "remote": (remote.thinking_by_default, {}),
    "thinking": (remote.thinking_regardless, {}),
    "converting": (memory.converting, {}),
    "perplexity": (perplexity.against_float32, {"count": 32}),
    "memory": (memory.serving, {"words": 12}),
}
"""Each part, and its tiny sizes."""


@click.command(help=__doc__)
@parts_argument(*PARTS)
@click.option("--tiny", is_flag=True, help="Sizes that only show that the parts run.")
def main(parts: Sequence[str], tiny: bool) -> None:
    engine = Engine(load_config())
    choice = choose_writer(engine.resources)
    if not choice.recipe:
        raise click.UsageError(f"This needs a writer that runs here. {choice.describe('writer')}")
    print(choice.describe("writer"))
    for name in parts:
        print(flush=True)
        run, sizes = PARTS[name]
        run(engine, **(sizes if tiny else {}))


main()
