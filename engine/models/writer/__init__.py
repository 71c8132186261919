"""The writer: it takes chat requests, returns completions, and says what they will cost.

types      what a job asks, and gets back
choice     which model serves as the writer and as the poet, and why
loading    gets them, at once or in the background
layout     a request as chat messages, or as a document for a base model
local      a writer that runs here; `decoding` writes its answers, and `batching` shares its passes
remote     a writer behind an OpenAI-compatible API, which `completions` speaks
"""
