"""What the writer does with no search: whole poems, sampled and then chosen among.

verse     free verse, and its checks
amending  edits of a poem, as the user's words say
judge     a whole poem's score, fitted to labelled poems
"""
