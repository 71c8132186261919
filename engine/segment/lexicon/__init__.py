"""What words and pairs of words cost, as negative log-probabilities.

alphabet     text as small codes, with accents folded
tables       the memory-mapped costs; `trie` holds their words
costs        one word or pair, looked up in them
build        the tables, estimated once from `counts`
vocabulary   the tables plus the operator's words and a style's
"""
