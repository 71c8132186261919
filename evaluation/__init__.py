"""Data sets, scoring, and every script that fits a weight. Nothing here ships in the wheel.

`scoring/` measures each job, and `python -m evaluation` prints its table. `review/` holds the blind reviews.
Each job's folder has the scripts that fit its weights, and under `data/` their model-labelled data and our
own model-written cases.
"""
