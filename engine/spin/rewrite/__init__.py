"""The method `rewrite`: write several candidates, check them by rules, and choose with a fitted judge.

A candidate is seldom all right or all wrong, so it is cut into edits, which are checked and chosen apart.

drafts        runs the steps below over a text, batch by batch
sources       cuts the text into sentences
candidates/   write: the writer's prompts and constrained decoding, and clauses moved by rule
alignment     cuts a candidate into edits
checks/       check: the rules of each mode
proposals     takes a sentence from its candidates to its judged edits
judge         the risk of an edit, from its `features`
choosing      choose: puts the sentence together
"""
