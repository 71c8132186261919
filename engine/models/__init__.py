"""Pretrained models: fetched once, converted once, and run in fair turns.

What jobs use:

- `language`: a causal model that scores and extends many branches of one text.
- `writer`: the choice of a model that answers few-shot `prompts`; it is `local` or `remote`.
  A prompt may bring an `adapter` for the default writer, in place of its examples.
- `masked` and `cross_encoder`: encoders that fill a gap, and that judge entailment.

Beneath them, `generation` decodes, `kv_tree` is the KV cache, `scheduler` orders the passes, `store` and
`download` fill the cache with the files in `filenames`, `tokenizer` encodes text, `malloc` keeps memory flat,
and `onnx` writes and runs the graphs.
"""
