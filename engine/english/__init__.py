"""What the jobs know of English, each thing once.

`text` has tokens and sentences, `words` the closed classes, and `obscenity` what is never offered.
"""
