"""What the jobs know of English, each thing once.

`text` has tokens and sentences, `words` the closed classes, `frequencies` how common each word is,
`pronunciation` stress and rhyme, and `obscenity` what is never offered.
"""
