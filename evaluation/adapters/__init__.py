"""Trains the writer's LoRA adapters with PyTorch, on the processor: `python -m evaluation.adapters.fit`.

fit       which adapters there are, and the training loop
packing   examples that share a beginning, packed into sequences with a tree mask
model     the writer as the runtime holds it, in 8 bits, with gradients for its adapter

Each job's folder has the examples, in `examples.py`.
"""
