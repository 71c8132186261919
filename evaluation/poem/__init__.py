"""Behind /poem: `examples` teaches the adapter, `collect` gathers lines, and `fit` fits the judge."""
