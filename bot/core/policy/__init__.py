"""Whether a request may run.

access         who is served
rate_limit     how often
confirmation   the question before anything is destroyed
"""
