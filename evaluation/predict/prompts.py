"""How well each style's prompt predicts each kind of present-day text, by teacher forcing.

    python -m evaluation.predict.prompts

Prints the cross-entropy, in nats a word token, with a row for each prompt. Lower is better.
"""

import json
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from bot.core.config import load_config
from engine import Engine
from engine.models.language import LanguageModel
from engine.predict.neural.prompts import WRITTEN

DATA = Path(__file__).with_name("data")


def cross_entropy(model: LanguageModel, prompt: str, texts: Sequence[str]) -> float:
    """Over the tokens that are letters. A text's first token is left out, as the user always types it."""
    root = model.prefill(model.encode_before_word(prompt))
    encoded = [model.encode(" " * prompt.endswith(" ") + text) for text in texts]
    log_probs = [
        log_prob
        for tokens, scores in zip(encoded, model.score(root, encoded), strict=True)
        for token, log_prob in zip(tokens[1:], scores[1:], strict=True)
        if re.match(rb" ?'?[A-Za-z]", model.pieces[token])
    ]
    return -float(np.mean(log_probs))


def sample(style: str) -> list[str]:
    if style == "chat":
        return [json.loads(line)["text"] for line in (DATA / "messages.jsonl").read_bytes().splitlines()]
    return (DATA / f"{style}.txt").read_text(encoding="utf-8").splitlines()


def main() -> None:
    model = Engine(load_config()).resources.get(LanguageModel)
    texts = {style: sample(style) for style in WRITTEN}
    print(f"| Prompt | {' | '.join(texts)} |\n{'|---' * (len(texts) + 1)}|")
    for name, prompt in WRITTEN.items():
        figures = (f"{cross_entropy(model, prompt, lines):.2f}" for lines in texts.values())
        print(f"| {name} | {' | '.join(figures)} |", flush=True)


if __name__ == "__main__":
    main()
