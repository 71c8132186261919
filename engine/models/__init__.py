"""Pretrained models on ONNX Runtime: fetched once, converted once, and run in fair turns.

`store` finds or builds a converted model, with `download`, `checkpoint` and `graph` as its tools. `session`
runs one. `language` is the next-token model that predict, poem and segment share; `llama` writes its graph.
"""
