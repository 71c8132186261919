"""The `neural` method: a language model, primed by the style.

method     puts it together, and mixes in the n-grams and the text's own words
prompts    what the model reads before the text
kv_cache   the KV caches that are kept between requests
position   the model's distributions at one caret
lexicon    estimates every word's probability from its first token's
search     has the model score the uncertain candidates exactly
endings    a beam search for the end of the sentence
replies    short answers to a message
"""
