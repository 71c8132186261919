"""The writer's perplexity on BBC articles at 8 and 4 bits, against a plain forward pass in float32."""

import numpy as np

from benchmarks.texts import passages
from engine import Engine
from engine.models.language import LanguageModel
from engine.models.runtime.recipes import Recipe
from engine.models.writer.choice import choose_writer
from tests.models import llama_cpp, tiny

RECIPES = {"8 bits": Recipe.LAYERED, "4 bits": Recipe.LAYERED_4_BITS}


def against_float32(engine: Engine, count: int = 400) -> None:
    name, text = choose_writer(engine.resources).name, next(passages(engine, count))
    scores = {}
    for label, recipe in RECIPES.items():
        model = LanguageModel(engine.resources, name, recipe)
        tokens = model.encode(text)[:count]
        (scores[label],) = model.score(model.prefill([]), [tokens])
    exact = tiny.exact_log_probs(llama_cpp.checkpoint(engine.resources, name), [model.end_of_text, *tokens])
    exact = exact[np.arange(count), tokens]
    print(f"| {count} tokens | Perplexity | Against float32 | Its standard error |\n|---|---|---|---|")
    print(f"| float32 | {np.exp(-exact.mean()):.2f} | | |")
    for label, own in scores.items():
        loss = exact - own
        figures = f"{np.exp(-own.mean()):.2f} | {np.expm1(loss.mean()):+.1%} | {loss.std() / count**0.5:.1%}"
        print(f"| {label} | {figures} |")
