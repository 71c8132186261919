"""Blind reviews: `python -m evaluation.review --help`.

reviews   for each review: its inputs, its rubric, and the figures that its labels give
checkout  runs any release of the program, so that two can be reviewed together
data/     for each review: the results that were shown, and their labels
"""
