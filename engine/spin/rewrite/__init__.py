"""The method `rewrite`: write candidates, check them, judge them, and ask once more where none will do.

rewriter       runs those steps over a text, batch by batch, and `attempts` over one batch
sentences      cuts the text into pieces
modes          what each mode asks and checks, with its `prompts`; `corrections`, `instructions` and
               `translation` are modes with more to them
voice          puts the author's dialect and typography back
facts          the hard checks
judge          the risk of a rewrite that passes them, from its `features`
alignment      which words changed
"""
