"""The `frostline` program, which is also `python -m bot`."""

import atexit
import gc

ALLOCATIONS_PER_COLLECTION = 10_000


def main() -> None:
    # Libraries make a great many lasting objects as they load. Looking among those for garbage, all through
    # the start and again at the exit, can take a third of a one-shot call.
    gc.set_threshold(ALLOCATIONS_PER_COLLECTION)
    atexit.register(gc.freeze)
    from bot.fronts import cli

    cli.main(prog_name="frostline")


if __name__ == "__main__":
    main()
