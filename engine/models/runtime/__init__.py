"""What runs a model, beneath the interfaces that jobs use.

store, download   fill the cache with the files in `filenames`, converted by one of the `recipes`
tokenizer         text as tokens; `chat_template` lays out a chat
kv_tree           the KV cache
adapter           LoRA adapters
turns             whose time it is
malloc            keeps memory flat
onnx/             writes and runs the graphs
"""
