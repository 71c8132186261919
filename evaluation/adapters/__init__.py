"""Trains the poet's LoRA adapter with PyTorch, on the processor: `python -m evaluation.adapters.fit`.

fit       the training loop
packing   examples that share a beginning, packed into sequences with a tree mask
model     the poet as the runtime holds it, in 8 bits, with gradients for its adapter

The examples come from `evaluation.poem.examples`.
"""
