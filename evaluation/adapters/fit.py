"""Trains the poet's adapter: `python -m evaluation.adapters.fit`, with the `fit` extra installed.

One epoch of supervised fine-tuning, with the loss on the answers alone. The first few batches are held out.
"""

import random
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import torch
from huggingface_hub import snapshot_download
from torch.nn import functional

from engine.models.runtime.adapter import Adapter
from engine.models.runtime.filenames import CONFIG, TOKENIZER, WEIGHTS
from engine.models.runtime.onnx.checkpoint import Checkpoint
from engine.models.runtime.store import REVISIONS, identity
from engine.models.runtime.tokenizer import Tokenizer
from engine.models.writer.choice import DEFAULT_POET
from evaluation.adapters.model import Llama
from evaluation.adapters.packing import Batch, pack
from evaluation.poem import examples

BATCH_TOKENS = 280
HELD_OUT = 4
"""Batches."""
LEARNING_RATE, WARM_UP = 5e-4, 12
REPORT_EVERY = 20


def loss(model: Llama, batch: Batch) -> torch.Tensor:
    """Cross-entropy, in nats a target token."""
    ancestry = batch.ancestry()
    mask = torch.zeros(len(ancestry), len(ancestry), dtype=torch.bool)
    for place, seen in enumerate(ancestry):
        mask[place, seen] = True
    places, targets = torch.tensor(list(batch.targets)).T
    logits = model(torch.tensor(batch.tokens), mask.sum(dim=1) - 1, mask, places)
    return functional.cross_entropy(logits, targets)


@torch.no_grad()
def validate(model: Llama, batches: Sequence[Batch]) -> None:
    print(f"held-out loss {fmean(loss(model, batch).item() for batch in batches):.3f}", flush=True)


def train(model: Llama, batches: Sequence[Batch]) -> None:
    """AdamW, with a warm-up and then linear decay."""
    optimizer = torch.optim.AdamW(model.parameters(), LEARNING_RATE, (0.9, 0.98), weight_decay=0, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / WARM_UP, 1 - step / len(batches))
    )
    losses, started = [], time.monotonic()
    for step, batch in enumerate(batches, 1):
        (current := loss(model, batch)).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        losses.append(current.item())
        if step % REPORT_EVERY == 0:
            mean, seconds = fmean(losses[-REPORT_EVERY:]), time.monotonic() - started
            print(f"step {step} of {len(batches)}: loss {mean:.3f}, {seconds:.0f} s", flush=True)


def main() -> None:
    source = Path(
        snapshot_download(
            DEFAULT_POET, revision=REVISIONS[DEFAULT_POET], allow_patterns=[CONFIG, TOKENIZER, WEIGHTS]
        )
    )
    checkpoint = Checkpoint(source)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    lessons = list(examples.lessons())
    random.Random(0).shuffle(lessons)
    batches = list(pack(lessons, Tokenizer(source), checkpoint.config["bos_token_id"], BATCH_TOKENS))
    print(f"{sum(len(batch.tokens) for batch in batches):,} tokens", flush=True)
    model = Llama(checkpoint)
    validate(model, batches[:HELD_OUT])
    train(model, batches[HELD_OUT:])
    Adapter(identity(DEFAULT_POET), model.factors()).save(examples.ADAPTER)
    validate(model, batches[:HELD_OUT])


if __name__ == "__main__":
    main()
