"""Punctuation restoration and truecasing, for text that has its spaces.

restore            the steps in order, and whether a text needs them
words              a text as words, with the marks that they already have; the cheapest places to cut them
neural             the two models in turn:
gaps               an encoder's odds of each mark in each gap
punctuate_lm       a beam search in which the language model chooses marks and capitals, given those odds
punctuate_counts   the same from word counts, when there is no model
truecase           the ways a word might be written
paragraphs         breaks for a long transcript
"""
