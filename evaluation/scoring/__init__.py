"""A file of suites for each job. `suite` is what they have in common, and `metrics` the standard measures."""
