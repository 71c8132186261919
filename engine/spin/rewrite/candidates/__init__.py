"""Step one, write: where a sentence's candidates come from.

`writing` asks the writer, with the `prompts` of each mode and under the constraint in `steering`; for
`formal`, `shorthand` is spelt out first. By rule, `moves` reorders clauses and `padding` trims them.
"""
