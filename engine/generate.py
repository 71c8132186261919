"""Free writing by the writer model, for plugins and programs that have a writing job of their own."""

import random
from collections.abc import Sequence

from engine import work
from engine.errors import InputError, UnavailableError
from engine.resources import Resources

MAX_TOKENS = 500


def generate(
    resources: Resources,
    instruction: str,
    text: str,
    *,
    examples: Sequence[tuple[str, str]] = (),
    lines: int = 1,
    max_tokens: int = 80,
    temperature: float = 0.7,
    seed: int | None = None,
) -> str:
    """The writer's answer to `text`. Nothing checks it. With no writer, the quick model answers.

    Args:
        instruction: What the answers are, as in "Each product has a short, cheerful slogan."
        examples: Pairs of a text and its answer. Three or four make a small model far more reliable.
        lines: The answer ends after this many.
        max_tokens: It is cut there in any case. A token is about three quarters of a word.
        temperature: From 0, for the likeliest answer, to 2.
        seed: The same seed gives the same answer on one machine.
    """
    from engine.models.writer.choice import choose_writer
    from engine.models.writer.loading import get_writer, quick_writer
    from engine.models.writer.types import Example, Prompt, Request

    if lines < 1 or not 1 <= max_tokens <= MAX_TOKENS or not 0 <= temperature <= 2:
        raise InputError(f"`lines` is 1 or more, `max_tokens` 1 to {MAX_TOKENS}, and `temperature` 0 to 2.")
    if not (writer := get_writer(resources)):
        if not resources.settings.models.language:
            raise UnavailableError(f"This needs a writer model, but {choose_writer(resources).reason}.")
        writer = resources.get(quick_writer)
    prompt = Prompt(instruction, tuple(Example(*example) for example in examples))
    seed = random.getrandbits(32) if seed is None else seed
    request = Request(text, max_tokens=max_tokens, lines=lines, temperature=temperature, seed=seed)
    read = Request(" ".join([instruction, *(part for example in examples for part in example)]), max_tokens=0)
    with work.reserve(writer.cost([read, request]), batched=True):
        return writer.write(prompt, [request])[0].text
