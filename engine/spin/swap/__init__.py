"""Lexical substitution: the quick methods, which swap one word or phrase at a time, and `/synonyms`.

drafts         runs a method
neural         the masked model gives `features` for each candidate, which `ranking` turns into a risk
listed         the same with no model
trigram        draws from a corpus
candidates     what the word lists offer, where their `conditions` hold
choices        what a method yields, and drawing a version from that
agreement      capitals, and "a" or "an"
alternatives   ranks the candidates for one word, on a `comparison` of them
"""
